import pytest

from tests.cli.rulebooks import propose
from tests.cli.teams import contents
from tests.daemon.lessons.support import CENTS, QUOTE, facet, mark, session

STEPS = "1. Add the column as an integer.\n2. Mail ann@corp.io !`touch ran` <b>\n```!\nmake migrate\n```"


def exported(home, *ids, **lesson):
    session(home, "s")
    mark(home, facet(home, "s", lessons=[CENTS | lesson]))
    if ids:
        ids = [rule["id"] for rule in home.json("propose", "--yes")["rules"]]
    output = home.run("export", *ids, "--out", out := home.path / "out", "--yes").output
    files = {path: data.decode() for path, data in contents(out).items()}
    assert "amounts go in" not in "".join(files.values())
    return files, output


@pytest.mark.parametrize("ids", [(), ("once filed",)])
@pytest.mark.parametrize(
    ("route", "path"),
    [
        ("instruction", "CLAUDE.md"),
        ("path_rule", ".claude/rules/keep-money-in-integer-cents.md"),
        ("skill", ".claude/skills/keep-money-in-integer-cents/SKILL.md"),
        ("memory", "memory/keep-money-in-integer-cents.md"),
    ],
)
def test_a_lesson_goes_where_it_was_routed(home, route, path, ids):
    files, _ = exported(home, *ids, route=route, target="billing/**" if route == "path_rule" else None)
    assert files.keys() - {"proposals.json", "memory/MEMORY.md"} == {path}
    assert CENTS["rule"] in files[path]
    assert ('paths: ["billing/**"]' in files[path]) == (route == "path_rule")


def test_a_reader_s_skill_keeps_its_steps_and_runs_nothing(home):
    files, _ = exported(home, route="skill", text=f"---\nname: x\n---\n{STEPS}\n{QUOTE}")
    skill = files[".claude/skills/keep-money-in-integer-cents/SKILL.md"]
    assert "Applies when: adding a price field" in skill
    assert "1. Add the column as an integer.\n2. Mail &lt;e-mail> ! `touch ran` &lt;b>\n```\nmake migrate\n```" in skill
    assert skill.count("name:") == 1


def test_a_lesson_that_no_file_can_hold_is_named(home):
    files, output = exported(home, route="lint")
    assert list(files) == ["proposals.json"]
    assert "Left out" in output


@pytest.mark.parametrize("route", ["path_rule", "skill", "memory"])
def test_lessons_whose_file_names_would_clash_each_get_a_file(home, route):
    rules = {"C++ tests": "Link gtest statically.", "C# tests": "Give xunit a fresh fixture."}
    lessons = [
        CENTS | {"title": title, "rule": rule, "route": route, "target": "src/**"} for title, rule in rules.items()
    ]
    session(home, "s")
    mark(home, facet(home, "s", lessons=lessons))
    ids = [lesson["id"] for lesson in home.json("sweep")["lessons"]]
    home.run("export", *ids, "--out", out := home.path / "out", "--yes")
    written = b"".join(data for path, data in contents(out).items() if path != "proposals.json").decode()
    assert all(rule in written for rule in rules.values())


def test_repositories_whose_folder_names_would_clash_stay_apart(home):
    notes = {"商店": "Seed the catalogue.", "博客": "Resize each picture."}
    ids = [
        propose(home, {"title": text, "statement": text, "delivery": "session_context", "scope_repos": [repo]})["id"]
        for repo, text in notes.items()
    ]
    home.run("export", *ids, "--out", out := home.path / "out", "--yes")
    files = [data.decode() for path, data in contents(out).items() if path.endswith("CLAUDE.md")]
    assert sorted([text in file for text in notes.values()] for file in files) == [[False, True], [True, False]]


def test_a_filed_lesson_that_quotes_a_forgotten_session_is_not_exported(home):
    session(home, "s")
    mark(home, facet(home, "s", lessons=[CENTS | {"rule": QUOTE, "admit": ["A3"]}]))
    (id,) = [rule["id"] for rule in home.json("propose", "--yes")["rules"]]
    home.run("sessions", "forget", "s", "--yes")
    assert "--quotes" in home.run("export", id, "--out", out := home.path / "out", "--yes").output
    assert b"amounts go in" not in b"".join(contents(out).values())
