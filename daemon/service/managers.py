"""systemd and launchd behind one interface: the file that describes the service, and starting and stopping it."""

import os
import plistlib
import pwd
import re
import shlex
import shutil
import string
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from daemon import paths
from daemon.service import program
from store.errors import RulesError

_SECONDS = 30


def _template(name: str) -> bytes:
    """A wheel carries them inside this package. A checkout has them at its top."""
    packaged = Path(__file__).with_name("templates")
    return ((packaged if packaged.is_dir() else program.TOP) / name).read_bytes()


class Manager(ABC):
    name: str
    file: Path
    link: Path | None = None
    """What makes it start at login, if the file alone does not."""
    restart_command: str

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment

    @abstractmethod
    def render(self, command: list[str], variables: dict[str, str]) -> bytes: ...

    @abstractmethod
    def installed_program(self) -> str: ...

    @abstractmethod
    def answers(self) -> bool:
        """Whether it is running, and for this home: another HOME must not restart the person's real service."""

    @abstractmethod
    def restart(self) -> None: ...

    @abstractmethod
    def stop(self) -> None: ...

    def _ask(self, *command: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                command, env=self._environment, capture_output=True, text=True, errors="replace", timeout=_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return subprocess.CompletedProcess(command, 1, "", str(error))

    def _order(self, *command: str) -> None:
        if (done := self._ask(*command)).returncode:
            why = " ".join(done.stderr.split()) or f"status {done.returncode}"
            remedy = "Mend that and run the command again, or add --no-service and run `rules daemon` yourself."
            raise RulesError(f"`{shlex.join(command)}` failed: {why}", remedy)


class Systemd(Manager):
    name = "systemd"
    restart_command = "systemctl --user restart rules"

    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(environment)
        self.file = paths.xdg("XDG_CONFIG_HOME", ".config") / "systemd/user/rules.service"
        self.link = self.file.parent / "default.target.wants" / self.file.name

    def render(self, command: list[str], variables: dict[str, str]) -> bytes:
        # systemd refuses a program whose path holds a quote or a backslash, but takes any argument.
        if re.search(r"""["'\\\x00-\x1f$]""", command[0]):
            command = ["/bin/sh", "-c", 'exec "$0" "$@"', *command]
        text = string.Template(_template("systemd/rules.service").decode()).substitute(
            command=" ".join(_quoted(word.replace("$", "$$")) for word in command),
            environment="\n".join(f"Environment={_quoted(f'{name}={value}')}" for name, value in variables.items()),
        )
        return text.encode()

    def installed_program(self) -> str:
        line = re.search(r"^ExecStart=(.*)", self.file.read_text(errors="replace"), re.MULTILINE)
        words = re.findall(r'"([^"]*)"', line[1]) if line else []
        return _unquoted(words[-2]).replace("$$", "$") if len(words) > 1 else ""

    def answers(self) -> bool:
        done = self._ask("systemctl", "--user", "show-environment")
        home = re.search("^HOME=(/.*)", done.stdout, re.MULTILINE)
        return not done.returncode and (not home or Path(home[1]).resolve() == Path.home().resolve())

    def restart(self) -> None:
        self._order("systemctl", "--user", "daemon-reload")
        # By its path, since the manager may not share this shell's XDG_CONFIG_HOME.
        self._order("systemctl", "--user", "enable", str(self.file))
        self._order("systemctl", "--user", "restart", self.file.name)

    def stop(self) -> None:
        self._ask("systemctl", "--user", "disable", "--now", self.file.name)


def _quoted(word: str) -> str:
    safe = (chr(byte) if 32 <= byte < 127 and byte not in b"\"'\\" else f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f'"{"".join(safe).replace("%", "%%")}"'


def _unquoted(word: str) -> str:
    data = word.replace("%%", "%").encode()
    return os.fsdecode(re.sub(rb"\\x([0-9a-f]{2})", lambda escape: bytes.fromhex(escape[1].decode()), data))


class Launchd(Manager):
    name = "launchd"

    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(environment)
        self.file = Path.home() / "Library/LaunchAgents/rulesd.plist"
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{self.file.stem}"
        self.restart_command = f"launchctl kickstart -k {self._target}"

    def render(self, command: list[str], variables: dict[str, str]) -> bytes:
        template = plistlib.loads(_template("launchd/rulesd.plist"))
        try:
            return plistlib.dumps(template | {"ProgramArguments": command, "EnvironmentVariables": variables})
        except ValueError as error:
            problem = "A path or variable holds a character that launchd cannot take."
            raise RulesError(problem, "Look for a control character in PATH, or add --no-service.") from error

    def installed_program(self) -> str:
        try:
            return str(plistlib.loads(self.file.read_bytes())["ProgramArguments"][-2])
        except Exception:  # plistlib lets its parsers' errors through
            return ""

    def answers(self) -> bool:
        is_ours = Path(pwd.getpwuid(os.getuid()).pw_dir).resolve() == Path.home().resolve()
        return is_ours and not self._ask("launchctl", "print", self._domain).returncode

    def restart(self) -> None:
        self.stop()
        self._order("launchctl", "bootstrap", self._domain, str(self.file))

    def stop(self) -> None:
        self._ask("launchctl", "bootout", self._target)
        deadline = time.monotonic() + _SECONDS  # it returns before the job has gone, and a bootstrap would then fail
        while not self._ask("launchctl", "print", self._target).returncode and time.monotonic() < deadline:
            time.sleep(0.1)


def here(environment: Mapping[str, str]) -> Manager | None:
    if sys.platform == "darwin":
        return Launchd(environment)
    return Systemd(environment) if shutil.which("systemctl", path=environment.get("PATH")) else None
