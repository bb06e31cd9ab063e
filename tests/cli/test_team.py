import json
import time

import pytest

from tests.cli.rulebooks import command, turned_on
from tests.cli.teams import PRIVATE, TOKEN, force_pushes, team
from tests.daemon.hook.support import ask, before
from tests.daemon.lessons.support import QUOTE, facet, mark, session
from tests.support import run, say

DETAIL = "The agent used floats for money."


def read(mate, id, detail=DETAIL, *steps, **fields):
    session(mate, id, *steps, cwd=str(mate.top))
    mark(mate, facet(mate, id, friction=[{"category": "wrong_approach", "detail": detail}], **fields))


def bundle(mate, *flags, name="bundle.json"):
    mate.run("export", "--team", mate.path / name, "--yes", *flags)
    return mate.path / name


@pytest.fixture
def mates(tmp_path):
    ann, bob = team(tmp_path)
    read(ann, "a1")
    read(ann, "ann-second")
    read(bob, "b1")
    return ann, bob


def test_friction_becomes_a_team_figure(mates):
    ann, bob = mates
    figures = bob.json("report", "--team", bundle(ann))["team"]
    assert (figures["sessions"], figures["yours"], figures["outcomes"]) == (3, 1, {"mostly": 3})
    assert figures["trouble"]["corrections"] == {"total": 3, "sessions": 3}
    output = bob.run("report", "--team", ann.path / "bundle.json").output
    assert "Wrong approach: 3 of 3 read, 1 yours" in output
    assert DETAIL in output
    assert not bob.holds("ann-second")


def test_each_session_counts_once(mates):
    ann, bob = mates
    first = bundle(ann, name="first.json")
    ann.claude("a1", say("Add a price"), run("make", "boom", exit=2), run("ls"), run("ls"), cwd=str(ann.top))
    once = bob.json("report", "--team", latest := bundle(ann))["team"]
    copy = bob.write("copy.json", latest.read_bytes())
    again = bob.json("report", "--team", latest, latest, first, copy, "--team", bundle(bob))["team"]
    assert once["trouble"]["errors"]["total"] == 1
    assert again["repeated"] == 5
    assert again | {"bundles": 1, "repeated": 0} == once


def test_fires_of_the_same_check_add_up(mates):
    for mate, title in zip(mates, ("No npm", "Prefer pnpm"), strict=True):
        turned_on(mate, command(title, "npm install"))
        mate.claude(title, say("Go"), run("npm install a"), run("npm install b"), cwd=str(mate.top))
    ann, bob = mates
    ask(ann, before("npm install a", session="No npm", cwd=str(ann.top)))
    (rule,) = bob.json("report", "--team", bundle(ann))["team"]["rules"]
    assert rule == {"title": "Prefer pnpm", "sessions": 2, "yours": 1, "of_sessions": 5, "fires": 4, "told": 1}


def test_the_baseline_compares_the_whole_team(mates):
    ann, bob = mates
    change = bob.json("report", "--baseline-date", time.strftime("%F"), "--team", bundle(ann))["friction_change"]
    assert change["corrections"]["before"]["sessions"] == 3


def test_the_selection_applies_to_teammates_sessions_too(mates):
    ann, bob = mates
    session(ann, "old", days=-60, cwd=str(ann.top))
    session(ann, "bank", cwd="/home/ann/bank")
    assert "bank" not in bundle(ann).read_text()
    file = bundle(ann, "--all", "--all-repos")
    choices = [(), ("--all",), ("--all-repos",), ("--host", "codex")]
    assert [bob.json("report", *flags, "--team", file)["team"]["sessions"] for flags in choices] == [3, 4, 4, 0]


def test_someone_with_no_sessions_sees_the_team_s(mates, home):
    assert "2 sessions: 0 of yours" in home.run("report", "--team", bundle(mates[0])).output


def test_a_bundle_holds_nothing_private_and_quotes_only_when_asked(mates):
    ann = mates[0]
    force_pushes(ann, str(ann.top))
    detail = (
        f"It mailed bob@corp.io from /Users/bob/x with {TOKEN}. It ran `deploy acme-deal`. Then rm -r acme-old ran."
    )
    standard = {"statement": "Money is whole cents.", "quote": QUOTE}
    fields = {"corrections": [QUOTE], "standards": [standard], "worked_well": [f"They said {QUOTE}"]}
    read(ann, "a3", detail, run("deploy acme-deal --now"), run("rm -r acme-old"), **fields)
    plain, quoted = bundle(ann).read_text(), bundle(ann, "--quotes").read_text()
    assert not [text for text in (*PRIVATE, str(ann.path)) if text in plain + quoted]
    assert not [text for text in ("acme", "tax totals") if text in plain or text not in quoted]
    assert "Money is whole cents." in plain


def changed(data, **fields):
    return json.dumps({**data, "sessions": [data["sessions"][0] | fields]})


def test_a_malformed_bundle_is_named_and_skipped(mates):
    ann, bob = mates
    data = json.loads((good := bundle(ann)).read_text())
    bad = {
        "torn": good.read_text()[:-30],
        "empty": "",
        "list": "[]",
        "binary": b"\xff\x00\xfe\x01",
        "deep": "[" * 100_000,
        "newer": json.dumps(data | {"version": 2}),
        "negative": changed(data, trouble={"errors": -1}),
        "far": changed(data, ended="9999-01-01T00:00:00Z"),
        "category": changed(data, facet={"outcome": "not", "friction": [{"category": "vibes"}]}),
    }
    files = [*(bob.write(f"{name}.json", text) for name, text in bad.items()), bob.path / "gone.json", bob.top]
    figures = bob.json("report", "--team", *files, good)["team"]
    assert figures["sessions"] == 3
    assert all(str(file) in problem for file, problem in zip(files, figures["skipped"], strict=True))
    assert bob.run("report", "--team", *files).output.count("Skipped:") == len(files)


def test_a_bundle_s_text_stays_text(mates):
    ann, bob = mates
    friction = [{"category": "buggy_code", "detail": "<script>x()</script> \x1b]0;owned\x07 \ud800"}]
    data = json.loads(bundle(ann).read_text())
    file = bob.write("b.json", changed(data, facet={"outcome": "not", "friction": friction}))
    output = bob.run("report", "--team", file).output
    assert "<script>" in output
    assert "\x1b" not in output
    bob.run("report", "--team", file, "--html", page := bob.path / "page.html")
    assert "&lt;script&gt;x()" in page.read_text()


def test_export_replaces_only_a_bundle(mates):
    ann = mates[0]
    notes = ann.write("notes.json", "{}")
    ann.run("export", "--team", notes, "--yes", exit_code=1)
    ann.run("export", "--team", ann.path / "new.json", "--dry-run")
    assert notes.read_text() == "{}"
    assert not (ann.path / "new.json").exists()


def test_a_session_with_a_wrong_clock_costs_no_bundle(mates):
    ann, bob = mates
    session(ann, "future", cwd=str(ann.top), days=40 * 365)
    assert bob.json("report", "--team", bundle(ann))["team"]["sessions"] == 4
