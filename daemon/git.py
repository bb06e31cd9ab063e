"""Finding a folder's checkout, and asking git about it. Any failure is an empty answer."""

import os


def top_of(folder: str) -> str:
    """The nearest folder at or above this one that has a `.git`. The folder itself need not exist."""
    while os.path.isabs(folder) and folder.strip("/"):
        if os.path.lexists(f"{folder}/.git"):
            return folder
        folder = os.path.dirname(folder)
    return ""


def ask(folder: str, *arguments: str) -> str:
    import subprocess  # the hook needs only `top_of`

    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(
            ["git", "-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=10,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()
