import json
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from daemon.hook import client
from daemon.service import hooks
from tests.daemon.hook.support import (
    CHECK_FIRST,
    NPM,
    PIP,
    PRINT,
    advice,
    after,
    as_host,
    ask,
    before,
    install,
    live_fires,
    refusal,
    turn_on,
    writing,
)
from tests.support import Home, repository, wait_until


@pytest.fixture
def command(home):
    turn_on(home, NPM, mode="block")
    return install(home)


def test_rules_are_found_from_the_payloads_folder_and_not_the_hooks(home, command, tmp_path):
    (ui := repository(tmp_path / "shop") / "src/ui").mkdir(parents=True)
    turn_on(home, {**PIP, "scope_repos": ["shop"]}, {**PIP, "title": "Elsewhere", "scope_repos": ["blog"]})
    reason = refusal(as_host(command, before("npm install && pip install x", cwd=ui), cwd="/"))
    assert ["No npm" in reason, "No pip" in reason, "Elsewhere" in reason] == [True, True, False]


def test_a_projects_own_modules_are_never_imported(home, command):
    for name in ("rulesd.py", "store/__init__.py", "daemon/__init__.py", "json.py"):
        home.write(f"project/{name}", "raise SystemExit(2)")
    assert refusal(as_host(command, before("npm install"), cwd=home.path / "project", PYTHONPATH="."))


def test_any_folder_name_stays_text(tmp_path):
    odd = Home(tmp_path / "it's 100% $(touch run) `é` ?#")
    turn_on(odd, NPM, mode="block")
    assert refusal(as_host(install(odd), before("npm install"), cwd=tmp_path))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "garbage", [b"", b"\xff\x00{", b"[]", b"[" * 100_000, b"x" * 10_000_000, b" " * 40_000_000], ids=len
)
def test_garbage_is_let_through(command, garbage):
    assert as_host(command, garbage) == {}


def test_ten_megabytes_are_still_judged(home, command):
    turn_on(home, PRINT, mode="block")
    assert refusal(as_host(command, writing("big.py", "x = 1\n" * 1_700_000 + "print(x)")))


def _client_deleted(folder):
    (folder / hooks.CLIENT).unlink()


def _client_with_a_usage_error(folder):
    (folder / hooks.CLIENT).write_text("import argparse; argparse.ArgumentParser().parse_args()")


def _python_deleted(folder):
    (folder / "python").unlink()


def _package_uninstalled(folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "bare"], check=True)
    (folder / "python").unlink()
    (folder / "python").symlink_to(folder / "bare/bin/python")


@pytest.mark.parametrize("harm", [_client_deleted, _client_with_a_usage_error, _python_deleted, _package_uninstalled])
def test_a_broken_installation_blocks_nothing_and_the_doctor_says_so(home, command, harm):
    harm(home.data / "hook")
    assert as_host(command, before("npm install")) == {}
    assert "no rule is enforced" in home.run("doctor", exit_code=1).output
    home.run("setup", "--yes", "--no-service")
    assert refusal(as_host(command, before("npm install")))


def test_a_hook_that_is_stuck_gives_up(home, command):
    copy = home.data / "hook" / hooks.CLIENT
    copy.write_text(copy.read_text().replace("SECONDS = 8", "SECONDS = 1"))
    with subprocess.Popen(command, shell=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as never_fed:
        wait_until(lambda: never_fed.poll() is not None)
        assert (never_fed.returncode, json.load(never_fed.stdout)) == (0, {})


def test_parallel_calls_share_one_session(home, command):
    ordering = {**CHECK_FIRST["ordering"], "min_edits": 3}
    turn_on(home, PIP, {**CHECK_FIRST, "ordering": ordering})
    calls = [call for name in "abc" for call in (before(f"pip install {name}"), after(writing(f"{name}.py", "x")))]
    with ThreadPoolExecutor(len(calls)) as pool:
        answers = list(pool.map(lambda call: as_host(command, call), calls))
    assert sum(bool(advice(answer)) for answer in answers) == 1
    assert advice(ask(home, before("touch shipped")))
    assert len(live_fires(home, "No pip")) == 3


def test_what_the_hook_writes_is_private(home, command):
    as_host(f"umask 0; {command}", before("npm install"))
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in home.data.rglob("*") if not path.is_symlink()} == {0}


def test_with_no_service_a_call_loads_only_what_it_needs(home, command):
    def loaded(payload):
        argv = [sys.executable, "-IX", "importtime", "-c", "import rulesd; rulesd.hook()", home.data / "hook", "claude"]
        done = subprocess.run(argv, input=json.dumps(payload), capture_output=True, text=True, check=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    heavy = {"pydantic", "re2", "sqlite3", "tree_sitter"}
    assert "pydantic" in loaded(writing("a.py", "x"))
    assert not loaded(writing("a.py", "x")) & heavy
    assert "pydantic" not in loaded(before("npm install"))


def test_the_client_answers_alone_until_a_rule_could_care(home, command):
    def is_idle(text):
        return client.is_idle(str(home.data), "claude", json.dumps(before(text)).encode())

    wait_until(lambda: as_host(command, before("ls")) == {} and is_idle("pip install x"))
    assert not is_idle("npm install")
    turn_on(home, PIP, mode="block")
    assert refusal(as_host(command, before("pip install x")))
