import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from daemon.service import autostart, managers
from tests.daemon.service.support import on_linux

UNIT = ".config/systemd/user/rules.service"
PLIST = "Library/LaunchAgents/rulesd.plist"
FOLDERS = ["plain", "a b 100%h", 'it\'s "$HOME" \\ é <&>']


def installed(home, monkeypatch, folder="opt"):
    """As a package manager does it: a stable link into a versioned folder."""
    real = home.write(f"{folder}/1.2.0/bin/rules", "#!/bin/sh\n")
    real.chmod(0o700)
    (link := home.path / folder / "bin/rules").parent.mkdir()
    link.symlink_to(real)
    monkeypatch.setattr(sys, "argv", [str(real)])
    home.environment["PATH"] = f"{link.parent}:.:{home.path}/.local/bin:{home.path}/tools"
    return link


@pytest.fixture
def systemctl(home, monkeypatch):
    """Stands in for a user's manager, which a test must not touch. Returns what it has been told."""
    monkeypatch.setattr(autostart, "_SECONDS_TO_ANSWER", 0)
    script = f'#!/bin/sh\n[ $2 = show-environment ] && echo "HOME=${{THEIRS:-$HOME}}" || echo "$*" >> {home.path}/told'
    home.write("tools/systemctl", script).chmod(0o700)
    home.environment["PATH"] = str(home.path / "tools")
    told = home.write("told", "")
    return lambda: [line.split()[1] for line in told.read_text().splitlines()]


@on_linux
@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
@pytest.mark.parametrize("folder", FOLDERS)
def test_systemd_reads_the_unit_as_it_was_meant(home, monkeypatch, systemctl, folder, tmp_path):
    link = installed(home, monkeypatch, folder)
    home.environment |= {"CODEX_HOME": f"{home.path}/{folder}/codex", "OPENAI_API_KEY": "hunter2"}
    home.run("setup", "--yes")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home.path), "XDG_RUNTIME_DIR": str(tmp_path)}

    def verify(**more):
        command = ["systemd-analyze", "--user", "verify", home.path / UNIT]
        return subprocess.run(command, env=environment | more, capture_output=True, text=True)

    assert ((done := verify()).returncode, done.stderr) == (0, "")
    parsed = verify(SYSTEMD_LOG_LEVEL="debug").stdout
    assert f"Environment: CODEX_HOME={home.path}/{folder}/codex\n" in parsed
    assert f"Environment: PATH={link.parent}:{home.path}/.local/bin:{home.path}/tools\n" in parsed
    assert {"Restart: on-failure", "Nice: 5"} <= {line.strip() for line in parsed.splitlines()}
    assert managers.Systemd({}).installed_program() == str(link)
    assert not any(word in (home.path / UNIT).read_text() for word in ("1.2.0", "hunter2"))


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_plist_holds_the_stable_path_and_the_variables(home, monkeypatch, folder):
    monkeypatch.setattr(sys, "platform", "darwin")
    link = installed(home, monkeypatch, folder)
    home.run("setup", "--yes")
    agent = plistlib.loads((home.path / PLIST).read_bytes())
    assert agent["ProgramArguments"] == [str(link), "daemon"]
    assert agent["EnvironmentVariables"]["RULES_HOME"] == str(home.data)
    assert f"{home.path}/.local/bin" in agent["EnvironmentVariables"]["PATH"].split(":")
    assert (agent["KeepAlive"], agent["ProcessType"]) == ({"SuccessfulExit": False}, "Background")
    assert agent["Label"] == Path(PLIST).stem
    home.run("setup", "--remove", "--yes")
    assert not (home.path / PLIST).exists()


@on_linux
def test_it_is_started_and_then_stopped_and_removed(home, systemctl):
    home.run("setup", "--dry-run")
    assert (systemctl(), (home.path / ".config").exists()) == ([], False)
    home.run("setup", "--yes")
    assert systemctl() == ["daemon-reload", "enable", "restart"]
    assert "systemctl --user restart rules" in home.run("doctor", exit_code=1).output
    home.run("setup", "--remove", "--yes")
    assert systemctl()[3:] == ["disable"]
    assert not list((home.path / ".config").rglob("rules.service"))


@on_linux
def test_the_manager_of_another_home_is_left_alone(home, systemctl):
    home.environment["THEIRS"] = "/home/ann"
    assert "`rules daemon` runs it" in home.run("setup", "--yes").output
    home.run("setup", "--remove", "--yes")
    assert systemctl() == []


@on_linux
def test_with_no_manager_it_says_how_to_run_by_hand(home):
    home.environment["PATH"] = str(home.path)
    assert "`rules daemon` runs it" in home.run("setup", "--yes").output
    assert not (home.path / ".config").exists()


@on_linux
def test_doctor_reports_a_dead_path(home, monkeypatch, systemctl):
    link = installed(home, monkeypatch)
    home.run("setup", "--yes")
    shutil.rmtree(home.path / "opt/1.2.0")
    assert (
        f"names a program that is not there: ~/{link.relative_to(home.path)}" in home.run("doctor", exit_code=1).output
    )
