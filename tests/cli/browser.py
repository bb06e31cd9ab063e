"""Headless Chromium, driven over the DevTools protocol's pipe."""

import itertools
import json
import os
import select
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support import wait_until

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--remote-debugging-pipe"),
    *["--no-sandbox"] * (os.geteuid() == 0),
]
_PATIENCE = 120


class Tab:
    def __init__(self, process):
        self._process, self._ids, self._unread, self._session = process, itertools.count(1), b"", {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        id = next(self._ids)
        self._process.stdin.write(
            json.dumps({"id": id, "method": method, "params": params, **self._session}).encode() + b"\0"
        )
        while (message := self._next()).get("id") != id:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def _next(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _PATIENCE)[0], "Chromium does not answer"
            data = self._process.stdout.read(65536)
            assert data, "Chromium has ended"
            self._unread += data
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def open(self, path, width=1200, height=800, scheme="light"):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        wait_until(lambda: self.value("location.protocol + document.readyState") == "file:complete", _PATIENCE)

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def click(self, selector):
        find = f"document.querySelector({json.dumps(selector)})"
        box = self.value(f"{find}.scrollIntoView({{block: 'center'}}), {find}.getBoundingClientRect().toJSON()")
        for kind in ("mousePressed", "mouseReleased"):
            self.call(
                "Input.dispatchMouseEvent", type=kind, x=box["x"] + 9, y=box["y"] + 9, button="left", clickCount=1
            )

    def heard(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]


@contextmanager
def chromium(folder):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium")
    # It takes its orders on descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *_FLAGS, f"--user-data-dir={folder}"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
    with subprocess.Popen(command, env=environment, start_new_session=True, **pipes) as process:
        try:
            yield Tab(process)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
