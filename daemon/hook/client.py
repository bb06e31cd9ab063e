"""The command that hosts run for each hook event. `rules setup` copies this file into the data folder.

It runs under `python -IS`, and imports only what is built in. The shell command around it answers `{}` if it fails.
"""

import _signal  # type: ignore[import-not-found]
import posix
import sys

SECONDS = 8  # less than the timeout that the host is given


def main() -> None:
    _signal.alarm(SECONDS)  # it ends the process wherever it is stuck, and outlasts exec
    folder, host = __file__.rpartition("/")[0], "".join(sys.argv[1:2])
    in_process(folder, host)


def in_process(folder: str, host: str) -> None:
    """Become the engine, with standard input still unread. The link names the Python that rules is installed in."""
    python = posix.readlink(f"{folder}/python")
    posix.execv(python, [python, "-I", "-c", "import rulesd; rulesd.hook()", folder, host])


if __name__ == "__main__":
    main()
