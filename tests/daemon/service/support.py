"""A real service process with short timers, and a desktop on a private bus to receive its notifications."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial

import pytest

from daemon.hook.calling import is_running
from daemon.service import health
from store.format import SUMMARY, peek_note
from tests.support import PROJECT, claude_lines
from tests.support import wait_until as wait_briefly

NEVER = 3600
QUICK = {"glance": 0.05, "tick": 0.1, "quiet": 0.05, "retry": 0.1, "patience": 0.2}
ONLY_EVENTS = {"glance": NEVER, "tick": NEVER, "quiet": NEVER}
NO_EVENTS = "from daemon.service import watcher; watcher._Handler.on_any_event = lambda *_: None"

wait_until = partial(wait_briefly, seconds=120)  # workers yield to whatever else is running
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


class Service:
    def __init__(self, home, process):
        self.home, self.process = home, process

    def summary(self):
        return peek_note(self.home.store, SUMMARY) or {}

    def health(self):
        return health.read(self.home.data / "service.json")

    def problems(self):
        return " ".join(problem for problem, _ in health.problems(self.health()))

    def wait_for_steps(self, steps):
        wait_until(lambda: self.summary().get("steps") == steps)

    def wait_until_idle(self):
        wait_until(lambda: self.summary().get("mined_at") and self.health().get("work", True) is None)

    def workers(self):
        listed = subprocess.run(["ps", "-A", "-o", "ppid=,pid="], capture_output=True, text=True).stdout.splitlines()
        return [int(pid) for parent, pid in map(str.split, listed) if int(parent) == self.process.pid]

    def signal(self, number):
        """To its workers too."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    @contextmanager
    def frozen(self):
        self.signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal(signal.SIGCONT)


@contextmanager
def running(home, *, fault="", idle=True, hurry=True, command=None, env=None, **pace):
    """`fault` is code that runs in the process first."""
    code = f"""
import os, sys
sys.path.insert(0, {str(PROJECT)!r})
from daemon.service import agenda, resident, worker
if {hurry}:  # on a busy machine, low priority only makes a test slow
    worker._NICENESS = 0
{fault}
resident.run(os.environ, agenda.Pace(**{QUICK | pace!r}))
"""
    environment = {"PATH": os.environ["PATH"], **home.environment, **(env or {})}
    arguments = command or [sys.executable, "-c", code]
    with subprocess.Popen(arguments, env=environment, start_new_session=True, stdout=subprocess.DEVNULL) as process:
        service = Service(home, process)
        try:
            wait_until(lambda: process.poll() is not None or is_running(home.store))
            assert process.poll() is None
            if idle:
                service.wait_until_idle()
            yield service
        finally:
            service.signal(signal.SIGKILL)


def append(path, *records):
    with path.open("ab") as file:
        file.write(claude_lines(path.stem, *records))


_BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


@contextmanager
def private_bus(folder):
    """The environment that names it. It starts no programs, as a desktop's own would."""
    if not shutil.which("dbus-run-session"):
        pytest.skip("needs dbus-run-session")
    (config := folder / "bus.conf").write_text(_BUS)
    command = ["dbus-run-session", f"--config-file={config}", "--", "sh", "-c", "echo $DBUS_SESSION_BUS_ADDRESS; cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield {"DBUS_SESSION_BUS_ADDRESS": process.stdout.readline().strip()}


@contextmanager
def desktop(bus):
    """Yields the list of the bodies that it is asked to show."""
    from jeepney import HeaderFields, message_bus, new_method_return
    from jeepney.io.blocking import open_dbus_connection

    shown, stop = [], threading.Event()

    def serve():
        while not stop.is_set():
            with suppress(TimeoutError):
                call = connection.receive(timeout=0.05)
                if call.header.fields.get(HeaderFields.member) == "Notify":
                    assert call.header.fields[HeaderFields.signature] == "susssasa{sv}i"
                    shown.append(call.body[4])
                    connection.send(new_method_return(call, "u", (len(shown),)))

    with open_dbus_connection(bus["DBUS_SESSION_BUS_ADDRESS"]) as connection:
        connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))
        (thread := threading.Thread(target=serve)).start()
        try:
            yield shown
        finally:
            stop.set()
            thread.join()
