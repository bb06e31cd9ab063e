"""The `rules` command's entry point, under a name that no project is likely to have."""

import os
import sys


def main() -> None:
    # `cli` and `store` are common folder names: ours must win over PYTHONPATH, in workers too.
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from cli.main import rules

    rules(prog_name="rules")


if __name__ == "__main__":
    main()
