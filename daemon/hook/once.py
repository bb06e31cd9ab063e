"""Answering one payload in a process of its own, as the client does when no service is there."""

import gc
import os
import sys


def answer_and_exit(folder: str, host: str) -> None:
    """`folder` is the client's. A project's hook has none, and finds our files as any command does."""
    gc.disable()  # collecting during imports is a tenth of the run
    from pathlib import Path

    from daemon import paths
    from daemon.hook.pipeline import MAX_PAYLOAD, Hook

    payload = sys.stdin.buffer.read(MAX_PAYLOAD + 1)
    hook = Hook(*paths.beside_the_client(Path(folder)) if folder else (paths.store_file(), paths.settings_file()))
    sys.stdout.buffer.write(hook.answer(payload, host) + b"\n")
    sys.stdout.flush()
    if hook.failure:
        print(f"{type(hook.failure).__name__}: {hook.failure}", file=sys.stderr, flush=True)
    os._exit(0)  # everything is closed, and tearing down the modules is slow
