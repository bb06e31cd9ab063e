import json
import stat
import sys

import pytest

from daemon.service import install
from store.errors import RulesError
from tests.daemon.hook.support import NPM, turn_on

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "their-hook"}]}
SETTINGS = {"permissions": {"deny": ["Bash(rm *)", "é"]}, "hooks": {"PreToolUse": [THEIRS]}, "model": "opus"}
FILES = [".claude/settings.json", ".codex/hooks.json"]


def contents(home):
    return {path: path.read_bytes() for path in home.path.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", FILES)
def test_a_link_its_mode_and_other_hooks_survive(home, name):
    real = home.write("dotfiles/settings.json", original := json.dumps(SETTINGS, indent=4))
    real.chmod(0o640)
    (link := home.path / name).parent.mkdir()
    link.symlink_to(real)
    home.run("setup", "--yes")
    assert "nothing to change" in home.run("setup", "--yes").output
    theirs, ours = json.loads(real.read_text())["hooks"]["PreToolUse"]
    assert theirs == THEIRS
    assert "rules-hook.py" in ours["hooks"][0]["command"]
    assert real.read_text() == json.dumps(json.loads(real.read_text()), indent=4)
    home.run("setup", "--remove", "--yes")
    assert (link.is_symlink(), stat.S_IMODE(real.stat().st_mode), real.read_text()) == (True, 0o640, original)
    assert list(real.parent.iterdir()) == [real]


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "{}\n",
        '{"hooks": {}}',
        '{"hooks": {"PreToolUse": [], "Stop": []}, "a": 1e3}\n',
        '{\n\t"allow": ["a", "\\u00e9"],\n\n\t"env": { "A" : "1" }\n}\n',
        "\ufeff" + json.dumps(SETTINGS, indent=2).replace("\n", "\r\n") + "\r\n",
    ],
)
def test_removing_leaves_each_byte_as_it_was(home, text):
    (home.path / ".claude").mkdir()
    if text is not None:
        home.write(FILES[0], text)
    before = contents(home)
    home.run("setup", "--yes")
    assert len(json.loads((home.path / FILES[0]).read_bytes())["hooks"]["PreToolUse"]) in (1, 2)
    home.run("setup", "--remove", "--yes")
    assert contents(home) == before


def test_what_was_added_since_outlives_our_removal(home):
    path = home.write(FILES[0], "{}")
    home.run("setup", "--yes")
    settings = json.loads(path.read_text()) | {"model": "opus"}
    settings["hooks"]["PreToolUse"][0]["hooks"] += THEIRS["hooks"]
    path.write_text(json.dumps(settings))
    home.run("setup", "--remove", "--yes")
    left = json.loads(path.read_text())
    assert (left["model"], list(left["hooks"])) == ("opus", ["PreToolUse"])
    assert [group["hooks"] for group in left["hooks"]["PreToolUse"]] == [THEIRS["hooks"]]


@pytest.mark.parametrize("options", [(), ("--remove",)])
@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"permissions": {"deny": ["Bash(rm *)"],}}', "line 1 column"),
        ('{"a": 1, "a": 2}', "appears twice"),
        ("[]", "JSON object"),
        ("{}".encode("utf-16"), "not UTF-8"),
        ('{"a":' * 500 + "1" + "}" * 500, "nested"),
    ],
    ids=range(5),
)
def test_settings_that_do_not_parse_stop_everything(home, text, problem, options):
    home.write(FILES[0], "{}")
    path = home.write(FILES[1], text)
    before = contents(home)
    output = home.run("setup", "--yes", *options, exit_code=1).output
    assert str(path) in output
    assert problem in output
    assert contents(home) == before


def test_hooks_of_another_shape_are_not_overwritten(home):
    home.write(FILES[0], '{"hooks": {"PreToolUse": "mine"}}')
    assert "hooks.PreToolUse is not a JSON list" in home.run("setup", "--yes", exit_code=1).output


@pytest.mark.parametrize(("options", "exit_code"), [(["--dry-run"], 0), ([], 2)])
def test_the_change_is_shown_and_not_made_without_a_yes(home, options, exit_code):
    home.write(FILES[0], '{"env": {"TOKEN": "hunter2"}}')
    before = contents(home)
    output = home.run("setup", *options, exit_code=exit_code).output
    assert ["~/.claude/settings.json" in output, "rules-hook.py" in output, "hunter2" in output] == [True, True, False]
    assert contents(home) == before


def test_only_hosts_that_are_there_get_hooks(home):
    assert "No agent was found" in home.run("setup", "--yes", "--no-service").output
    (home.path / ".codex").mkdir()
    home.run("setup", "--yes", "--no-hooks", "--no-service", "--no-skill")
    assert contents(home) == {}
    assert home.json("setup", "--yes", "--no-skill")["changes"][-1]["path"] == str(home.path / FILES[1])
    assert not (home.path / ".claude").exists()


def test_codex_needs_one_approval_which_upgrades_and_new_rules_keep(home, monkeypatch, tmp_path):
    config = home.write(".codex/config.toml", "# mine\n")
    assert "approve" in home.run("setup", "--yes").output
    settings = json.loads((home.path / FILES[1]).read_text())
    settings["hooks"]["PreToolUse"].append(THEIRS)
    installed = home.write(FILES[1], json.dumps(settings)).read_text()
    turn_on(home, NPM)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "upgraded/bin/python"))
    home.run("setup", "--yes")
    assert (home.data / "hook/python").readlink() == tmp_path / "upgraded/bin/python"
    assert ((home.path / FILES[1]).read_text(), config.read_text()) == (installed, "# mine\n")


def test_entries_for_another_data_folder_are_replaced(home):
    path = home.write(FILES[0], "{}")
    home.run("setup", "--yes")
    home.environment["RULES_HOME"] = str(home.path / "moved")
    home.run("setup", "--yes")
    assert (path.read_text().count("moved/hook/python"), path.read_text().count("hook/python")) == (5, 5)


def test_a_file_edited_while_we_asked_is_not_overwritten(home):
    path = home.write(FILES[0], "{}")
    *_, change = install.plan(home.environment, remove=False, skipped=["skill"])
    path.write_text('{"model": "opus"}')
    with pytest.raises(RulesError, match="changed meanwhile"):
        change.apply()
    assert path.read_text() == '{"model": "opus"}'
