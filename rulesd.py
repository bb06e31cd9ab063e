"""The `rules` command's entry point, under a name that no project is likely to have."""

import gc
import os
import sys


def _prefer_our_packages() -> None:
    # `cli` and `store` are common folder names: ours must win over PYTHONPATH, in workers too.
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))


def main() -> None:
    _prefer_our_packages()
    if len(sys.argv) == 3 and sys.argv[1] == "project-hook":  # committed hook settings run this, so keep it as it is
        from daemon.hook.once import answer_and_exit

        answer_and_exit("", sys.argv[2])
    if "daemon" not in sys.argv[1:2]:
        gc.set_threshold(200_000)  # a command is short, and makes many objects but few cycles
    from cli.main import rules

    try:
        rules(prog_name="rules")
    finally:
        gc.freeze()  # or exiting walks every object once more


def hook() -> None:
    """Installed clients call this with their folder and a host's name. They outlive upgrades, so keep it as it is."""
    _prefer_our_packages()
    from daemon.hook.once import answer_and_exit

    answer_and_exit(*sys.argv[1:3])


if __name__ == "__main__":
    main()
