import json

import pytest

from daemon.rulebook import files
from store.errors import RulesError

RULE = {"title": "No force", "statement": "Lease.", "matcher": {"event": "bash", "command": "git push -f"}}
TOML = 'title = "No force"\nstatement = "Lease."\n[{}matcher]\nevent = "bash"\ncommand = ["git push -f"]\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps([RULE])),
        ("a.json", json.dumps({"rules": [{**RULE, "ordering": None, "anchors": [], "delivery": "Agent_Hook"}]})),
        ("a.json", "\ufeff" + json.dumps(RULE, indent=2).replace("\n", "\r\n")),
        ("a.json", json.dumps(RULE).encode("utf-16")),
        ("a.toml", TOML.format("")),
        ("A.TOML", "\ufeff" + TOML.format("").replace("\n", "\r\n").replace("bash", "Bash")),
        ("a.toml", "[[rules]]\n" + TOML.format("rules.")),
    ],
)
def test_a_rule_is_the_same_however_it_is_saved(home, name, content):
    assert [rule.body() for rule in files.load(home.write(name, content))] == [files.parse(RULE, "").body()]


def test_memhubs_shape_loads_and_a_missing_statement_is_composed():
    body = {
        "title": "dotenv",
        "delivery": "agent_hook",
        "scope_repos": ["shop"],
        "supersedes_rule_id": "abc",
        "matcher": {"event": "bash", "command_rx": r"source \S*\.env", "warn_once_per": "session"},
        "claude_md": {"heading": "Setup", "text": "Never source `.env`."},
        "did": "Sourced it",
        "what": "The agent is warned",
        "quote_rx": "env",
        "source": "claude_md_import",
        "source_ref": "CLAUDE.md@abc#setup",
    }
    assert files.parse(body, "").statement == "The agent is warned. Never source `.env`."


def matching(**matcher):
    return {**RULE, "matcher": {"event": "bash", **matcher}}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (matching(comand="x"), "matcher.comand: unknown key. Did you mean command?"),
        ({**RULE, "title": "x" * 61}, "title: has 61 characters. Shorten it to 60."),
        ({**RULE, "statement": "x" * 401}, "statement: has 401 characters. Shorten it to 400."),
        ({**RULE, "statement": None}, "statement: is required. Add it."),
        (matching(command="git push –force"), "has a typographic dash or quote"),
        (matching(command_rx="a(?!b)"), "matcher.command_rx: lookaround cannot run in linear time"),
        (matching(command_rx=r"(a)\1"), "backreference cannot run in linear time"),
        (matching(command_rx="a("), "matcher.command_rx: not a valid pattern (missing )"),
        (matching(command_rx="a{,2}"), "write {0,N}"),
        (matching(command_rx=r"\bcafé\b"), "knows only ASCII"),
        (matching(command_rx="\bgit"), "it holds a backspace"),
        (matching(command_rx="a" * 2001), "1 to 2000 characters"),
        (matching(command="a | b"), "must be one command"),
        (matching(command=3), "matcher.command: should be a text, or a list of texts."),
        (matching(command="a", path_rx="b"), "path_rx has no meaning with event 'bash'"),
        (matching(), "event 'bash' needs"),
        (matching(event="read"), "matcher.event: should be 'bash', 'edit' or 'output'."),
        ({**RULE, "matcher": None}, "needs exactly one of matcher and ordering"),
        ({**matching(event="output", content_rx="x"), "mode": "block"}, "only command, edit and ordering rules"),
        ({**RULE, "examples": {"fires": [[{"run": "a", "say": "b"}]]}}, "examples.fires[1][1]: a step has exactly one"),
        ({**RULE, "min_hook_version": "0.0.1", "novel": 1}, "novel: unknown key"),
        ("text", "should be a table"),
    ],
)
def test_a_bad_rule_is_refused_with_its_file_field_and_remedy(home, body, message):
    path = home.write("bad.json", json.dumps([RULE, body]))
    assert f"Error: {path}, rule 2: " in (output := home.run("test", path, exit_code=1).output)
    assert message in output


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"title": "a",}', "line 1 column"),
        ("a.json", '{"title": "a", "title": "b"}', "appears twice"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", " " * 16_000_001, "over 16 MB"),
        ("a.toml", 'title = "\\d"', "single quotes"),
        ("a.toml", b"title = '\xe9'", "Save it as UTF-8"),
    ],
    ids=range(6),
)
def test_a_file_that_does_not_parse_is_named(home, name, content, message):
    with pytest.raises(RulesError, match=f"(?s){name}.*{message}"):
        files.load(home.write(name, content))


def test_a_rule_from_a_newer_version_is_advice_that_names_the_version():
    newer = {**matching(command="git push", novel=True), "mode": "block", "min_hook_version": "99.1", "more": 1}
    rule = files.parse(newer, "")
    assert (rule.mode, rule.lane, "needs rules 99.1" in rule.statement) == ("advise", "command", True)
    assert files.parse({**newer, "matcher": {"event": "novel"}}, "").lane == "note"
