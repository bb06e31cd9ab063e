import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon import paths
from daemon.hook import modes
from daemon.hook.pipeline import Hook
from daemon.ingest.history import now
from daemon.lessons import merging, wording
from daemon.service import sweep
from daemon.settings import Settings
from store.database import open_store
from tests.daemon.lessons.support import CENTS, QUOTE, StandIn, facet, mark, session
from tests.daemon.lessons.test_shaping import CHECK, answer
from tests.daemon.service.support import desktop, on_linux, private_bus
from tests.support import SHOP, run

SEED = CENTS | {"title": "Seed first", "rule": "Seed the catalogue fixtures ahead of checkout runs.", "admit": ["A3"]}


def learn(home, id, *lessons, options=(), **fields):
    session(home, id, **fields)
    mark(home, facet(home, id, lessons=lessons), options=options)


def swept(home):
    found = home.json("sweep", "--all", "--rejected")
    return found["lessons"], {change: len(ids) for change, ids in found["record"].items() if ids}


def at_session_start(home, id, cwd=SHOP):
    payload = {"hook_event_name": "SessionStart", "session_id": id, "cwd": cwd, "source": "startup"}
    return Hook(home.store, home.data / "settings.toml").judge(json.dumps(payload).encode(), "claude").decode()


def accept(home, *ids):
    home.run("propose", *ids, "--yes")
    home.run("activate", *ids, "--yes")


def test_a_lesson_shows_its_grounds_and_its_exact_text(home):
    learn(home, "a", CENTS)
    text = " ".join(home.run("sweep").output.split())
    assert "Lessons: 1 added." in text
    assert "Admitted: A1 a redirect with a stated reason. Passed R2, R4, R5, R6, R7; R1 and R3 not checked." in text
    assert "As an instruction line (CLAUDE.md): - Store money amounts as integer cents. Floats broke the tax" in text
    assert swept(home)[1] == {}


def test_only_a_reader_with_tools_can_have_checked_the_code(home):
    session(home, "a")
    claimed = CENTS | {"checked_code": True, "reject": [{"code": "R1"}]}
    home.run("sweep", "--reader", StandIn(home, f"facets(lessons=[{claimed!r}])").command, "--yes")
    assert [(each["state"], each["not_checked"]) for each in swept(home)[0]] == [("new", ["R1", "R3"])]
    mark(home, facet(home, "a", lessons=[claimed]), options=["--again"])
    assert [(each["state"], each["not_checked"]) for each in swept(home)[0]] == [("rejected", [])]
    assert "R1 readable from the code" in home.run("sweep", "--rejected").output
    assert "R1 readable from the code" not in home.run("sweep").output


@pytest.mark.parametrize("place", ["instructions", "memory", "rulebook"])
def test_what_is_already_recorded_is_not_new(home, place):
    line = "Money amounts are stored as integer cents."
    if place == "rulebook":
        note = {"title": "Money", "statement": line, "delivery": "session_context"}
        home.run("propose", home.write("note.json", json.dumps(note)), "--yes")
    else:
        home.write(
            ".claude/CLAUDE.md" if place == "instructions" else ".claude/projects/-home-ann-shop/memory/m.md", line
        )
    learn(home, "a", CENTS)
    (lesson,), _ = swept(home)
    where = {"instructions": "~/.claude/CLAUDE.md", "memory": "the memory file m.md", "rulebook": "rule "}[place]
    assert lesson["rejected_for"][0].startswith(f"R7 already recorded (in {where}")


def test_sightings_merge_raise_confidence_promote_and_spread(home):
    learn(home, "a", CENTS | {"admit": ["A2"]})
    (first,), record = swept(home)
    assert (first["state"], record) == ("watching", {})
    learn(home, "b", CENTS | {"admit": [], "title": "Cents", "rule": "Money amounts are stored in integer cents."})
    (second,), record = swept(home)
    assert (second["id"], second["admitted_by"], record) == (first["id"], ["A2"], {"added": 1, "merged": 1})
    assert second["confidence"] > first["confidence"]
    assert home.proposals()[CENTS["title"]]["rule"]["scope_repos"] == ["shop"]
    learn(home, "c", CENTS | {"rule": "Never store money as a fraction; round prices early."}, cwd="/home/ann/bank")
    (third,), record = swept(home)
    assert (third["target"], record) == ("~/.claude/CLAUDE.md", {"merged": 1, "promoted": 1})
    assert "scope_repos" not in home.proposals()[CENTS["title"]]["rule"]
    assert [item["id"] for item in home.json("sweep", "--shape")["items"]] == [first["id"]]


def test_the_trivial_the_stale_and_the_surplus_are_dropped(home, monkeypatch):
    learn(home, "old", CENTS, CENTS | {"title": "Care", "rule": "Be careful."}, days=-200)
    assert swept(home)[1] == {"added": 1, "dropped": 1}
    monkeypatch.setattr(merging, "MAX_OPEN", 1)
    learn(home, "new", SEED, SEED | {"title": "Lock", "rule": "Lock the ledger rows when refunding."})
    lessons, record = swept(home)
    assert record == {"added": 1, "dropped": 2}
    assert sorted(reason for each in lessons for reason in each["rejected_for"]) == [
        "Dropped: 1 better lessons are open",
        "Dropped: it has not come up in 200 days of work",
        "Dropped: it names nothing to do",
    ]


def test_a_lesson_holds_no_address_or_home_path_and_a_task_is_no_note(home):
    learn(home, "a", SEED | {"rule": "Ask bo@example.com to rotate /home/bo/keys", "route": "task"})
    assert swept(home)[0][0]["text"] == "- [ ] Ask <e-mail> to rotate ~/keys"
    assert "For you to do" in home.run("sweep").output
    assert SEED["title"] not in home.proposals()


def test_accepted_lessons_share_the_budget_and_one_that_recurs_moves_up(home, monkeypatch):
    learn(home, "a", SEED, CENTS)
    learn(home, "b", SEED)
    ids = {each["title"]: each["id"] for each in swept(home)[0]}
    assert "Seed" not in at_session_start(home, "s0")
    accept(home, ids[CENTS["title"]], ids["Seed first"])
    monkeypatch.setattr(modes, "MAX_TEXT", 200)
    told = at_session_start(home, "s1")
    assert ("Seed the" in told, "integer cents" in told) == (True, False)
    learn(home, "c", CENTS, days=6)
    told = at_session_start(home, "s2")
    assert ("Seed the" in told, "integer cents" in told) == (False, True)
    assert "It came up in 1 session since you accepted it" in home.run("sweep").output
    assert at_session_start(home, "s3", f"/tmp/{paths.READER_FOLDER}x/shop") == "{}"


def test_an_accepted_lesson_that_recurs_is_promoted_to_a_check_which_replaces_it(home):
    learn(home, "a", CENTS)
    accept(home, id := swept(home)[0][0]["id"])
    learn(home, "b", CENTS, days=6)
    assert swept(home)[1] == {"merged": 1, "promoted": 1, "recurred": 1}
    answer(home, CHECK | {"title": CENTS["title"]})
    (row,) = home.json("sweep")["proposals"]
    accept(home, row["id"])
    assert {each["id"]: each["state"] for each in home.json("list")} == {id: "superseded", row["id"]: "active"}
    assert (home.json("sweep")["proposals"], [each["state"] for each in swept(home)[0]]) == ([], ["accepted"])


def test_a_path_from_tool_output_is_evidence_and_no_planted_instruction(home):
    path, quote = "apps/api/src/migrations/FullSchema.ts", "the full schema is a snapshot, leave it"
    session(home, "a", run("git status", f"modified: {path}"), quote=quote)
    mark(home, facet(home, "a", lessons=[CENTS | {"rule": f"Never edit {path}.", "quote": quote}]))
    assert swept(home)[0][0]["state"] == "new"


def test_a_dismissed_lesson_is_not_offered_again(home):
    learn(home, "a", CENTS)
    home.run("retire", swept(home)[0][0]["id"], "--yes")
    learn(home, "b", CENTS)
    assert [each["state"] for each in swept(home)[0]] == ["dismissed"]
    assert CENTS["title"] not in home.proposals()


@on_linux
def test_a_scheduled_sweep_reads_only_with_a_named_reader_and_notifies_once(home, tmp_path):
    session(home, "a")
    reader = StandIn(home, f"facets(lessons=[{CENTS!r}], corrections=[{QUOTE!r}])")
    home.run("sync")
    with private_bus(tmp_path) as bus, desktop(bus) as shown, open_store(home.store) as store:
        sweep.run(store, Settings(), bus, now())
        assert (shown, reader.prompts) == ([], [])
        for _ in range(2):
            sweep.run(store, Settings(reader=reader.command), bus, now())
    assert shown == ["1 new lesson. Run: rules sweep --no-reader --all-repos --days 14"]
    assert len(reader.prompts) == 1


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Use pnpm, not npm.", "Use npm, not pnpm.", False),
        ("Squash commits when merging.", "Never squash commits when merging.", False),
        ("Use pnpm instead of npm.", "Never use npm; use pnpm.", True),
        ("Never run the slow suite locally.", "Do not run the slow suite locally.", True),
        ("金額は整数で保存する", "金額は整数で保存すること", True),
    ],
)
def test_opposites_are_not_folded_together(one, other, same):
    assert wording.same(one, other) == same


@given(st.text(max_size=80), st.text(max_size=80))
def test_sameness_is_symmetric(one, other):
    assert wording.same(one, other) == wording.same(other, one)


@pytest.mark.parametrize("route", ["task", "person"])
def test_a_lesson_for_the_person_is_accepted_and_dismissed_and_never_reaches_an_agent(home, route):
    learn(home, "a", SEED | {"route": route}, CENTS | {"route": route}, days=-20)
    ids = {each["title"]: each["id"] for each in swept(home)[0]}
    home.run("retire", ids[CENTS["title"]], "--yes")
    accept(home, id := ids["Seed first"])
    assert {each["title"]: each["state"] for each in swept(home)[0]} == {
        CENTS["title"]: "dismissed",
        "Seed first": "accepted",
    }
    assert "Seed" not in at_session_start(home, "s1")
    assert home.json("report", "--all")["active"] == []
    assert "--mode" not in home.run("show", id).output
    home.run("export", id, "--out", home.path / "out", "--yes")
    assert [file.name for file in (home.path / "out").iterdir()] == ["proposals.json"]
    session(home, "later")
    assert "Seed first" in home.run("sweep", "--days", 7).output
    home.run("retire", id, "--yes")
    assert "For you to do" not in home.run("sweep", "--all").output


def test_what_is_written_down_after_it_was_read_is_no_longer_offered(home):
    session(home, "a")
    standard = {"statement": "Explain each rounding choice to the accountant.", "quote": QUOTE}
    mark(home, facet(home, "a", lessons=[SEED], standards=[standard]))
    offered = {"Seed first", standard["statement"].rstrip(".")}
    assert offered <= home.proposals().keys()
    home.write(".claude/CLAUDE.md", f"- {SEED['rule']}\n- {standard['statement']}\n")
    assert swept(home)[0][0]["rejected_for"] == ["R7 already recorded (in ~/.claude/CLAUDE.md)"]
    assert offered.isdisjoint(home.proposals())


def test_a_title_that_grows_when_normalised_is_shortened_or_refused(home):
    title = "\u095b\u0930\u0942\u0930 " * 12
    learn(home, "a", CENTS | {"title": title})
    assert [len(title) <= 60 for title in home.proposals()] == [True]
    file = home.write("note.json", json.dumps({"title": title, "statement": "x", "delivery": "session_context"}))
    assert "Shorten it to 60" in home.run("propose", file, "--yes", exit_code=1).output


def test_a_sweep_of_one_host_says_nothing_of_the_others_backlog(home):
    session(home, "a")
    assert home.json("sweep", "--host", "codex")["backlog"] == {"codex": 0}


def test_a_session_in_which_nothing_was_found_shows_that_a_lesson_held(home):
    learn(home, "a", CENTS)
    accept(home, swept(home)[0][0]["id"])
    session(home, "b", days=6)
    home.run("sessions", "mark", "b", "--none-found", "--yes")
    assert home.json("report")["lesson_scoreboard"]["accepted"][0]["read_since"] == 1
