import subprocess
import sys
from pathlib import Path

import pytest

from cli.main import GROUPS
from tests.support import run


def test_help_groups_the_commands_and_shows_an_example_of_each(home):
    output = home.run("--help").output
    for title, names in GROUPS.items():
        assert f"{title}:" in output
        assert all(f"$ rules {name}" in output for name in names)


def test_a_projects_own_cli_and_store_folders_are_never_imported(home, tmp_path):
    for package in ("cli", "daemon", "store"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise SystemExit('the wrong package')")
    for n in range(30):
        home.claude(f"s{n}", run("ls"))
    # With a second thread, workers are started afresh, as on macOS.
    (tmp_path / "sitecustomize.py").write_text(
        "import threading as t; t.Thread(target=t.Event().wait, daemon=True).start()"
    )
    installed = Path(sys.executable).with_name("rules")
    done = subprocess.run(
        [installed, "sync"], env={**home.environment, "PYTHONPATH": "."}, capture_output=True, text=True
    )
    assert (done.stderr, done.returncode) == ("", 0)
    assert "30 sessions" in done.stdout


def test_a_store_folder_that_cannot_be_made_is_an_error_without_a_traceback(home):
    home.write("data", "a file in the way")
    assert "Check the path" in home.run("sync", exit_code=1).output


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        (["reprot"], "'report'"),
        (["uninstall"], "`rules setup --remove`"),
        (["help", "report"], "`rules --help`"),
        (["report", "shop"], "use --repo"),
        (["report", "--days", "7d"], "not a whole number from 1 to 100,000"),
        (["report", "--days", "0"], "not a whole number from 1 to 100,000"),
        (["show", "1"], "A row's number is not its id"),
    ],
)
def test_a_slip_is_answered_with_what_was_meant(home, typed, hint):
    assert hint in home.run(*typed, exit_code=2).output
