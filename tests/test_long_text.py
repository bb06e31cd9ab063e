"""Text on which a pattern once took quadratic or exponential time. A return to that hangs these tests."""

import pytest

from daemon.hosts.codex import scripts
from tests.daemon.mining.declared.support import compiled, firing
from tests.support import bash, call, fires, say


@pytest.mark.parametrize("item", ["the `d{}/`", "the `d{}/` files"])
def test_a_long_list_in_a_sentence_is_read(item):
    listed = ", ".join(map(item.format, range(22)))
    assert not compiled(f"{listed} are where we keep things, mostly `x`.").checks
    assert len(compiled(f"Never edit {listed}.").checks) == 1


@pytest.mark.parametrize("code", ["`python`3", "`argv`[12]", "`n`**27"])
def test_a_digit_after_code_does_not_name_another_term(code):
    assert firing(f"Never run `git clean`. Never read {code}.", ["git clean -f"])


def test_blank_code_is_no_term():
    assert firing("Never run `git clean`.\n\nAlways `` `pnpm build` before running tests.", ["git clean -f"])


def test_a_fault_of_the_compiler_is_shown_and_the_report_goes_on(home, monkeypatch):
    monkeypatch.setattr("daemon.mining.declared.compile", lambda document: [][0])
    home.claude("a", say("push"), call("Bash", {"command": "git push --force"}))
    output = home.run("report", "--full", "--instructions", home.write("CLAUDE.md", "Never run `make`.")).output
    assert "Do not force-push" in output
    assert "IndexError" in output


def test_front_matter_past_the_limits_of_a_rule_costs_only_its_file():
    found = compiled(f"---\nglobs: {'a' * 3000}\n---\nNever use `console.log`.")
    assert (found.checks, "front matter" in found.left[0].why_not) == ([], True)


def test_a_refused_command_of_many_parts_is_mined(home):
    refusal = "The user doesn't want to proceed with this tool use."
    home.claude("a", say("go"), call("Bash", {"command": "make " + "a-b:" * 9 + "a-" * 30 + "z"}, refusal, True))
    assert not [row for row in home.proposals().values() if row["decision"] == "turn_on"]


@pytest.mark.parametrize("tail", ["`\n\\", '"*** Begin Patch" '])
def test_a_long_codex_script_is_scanned_once(tail):
    script = 'tools.exec_command({cmd: "ls"});\n' + tail * 100_000
    assert list(scripts.calls(script)) == [("exec_command", {"cmd": "ls"})]


def test_a_message_of_blanks_is_read():
    assert fires(bash(command="git commit", body_rx="wip"), "git commit -m '$(<" + " " * 90_000 + "wip'")


def test_a_long_list_of_plain_words_after_a_ban_is_read():
    assert firing("Never run `make clean` or " + "tidy or " * 60 + "x(1).", ["make clean", "make"]) == ["make clean"]
