"""From readings and instruction sentences to checks."""

import json

from daemon.lessons import questions
from tests.daemon.lessons.support import QUOTE, StandIn, facet, mark, session
from tests.daemon.lessons.test_sweep import sweep
from tests.support import edit

STANDARD = {"statement": "Keep amounts in integer cents.", "quote": QUOTE}
FLOAT = {"edit": "cart.py", "added": "price: float"}
CHECK = {
    "title": "No float prices",
    "statement": "Keep amounts in integer cents.",
    "matcher": {"event": "edit", "content_rx": "price: float", "path_rx": None, "command": [], "code_only": False},
    "ordering": None,
    "examples": {"fires": [[FLOAT | {"run": None}]], "silent": [[{"edit": "cart.py", "added": "price: int"}]]},
}
TOO_WIDE = CHECK | {"matcher": {"event": "edit", "content_rx": "price"}}


def shaper(home, first, second=None):
    return StandIn(
        home,
        f"if sessions: facets(standards=[{STANDARD!r}])\n"
        f"else: print(json.dumps([dict({second!r} if 'failed:' in prompt else {first!r}, id=id) for id in items]))",
    )


def answer(home, check, *options, exit_code=0):
    checks = [check | {"id": item["id"]} for item in home.json("sweep", "--shape", *options)["items"]]
    file = home.write("checks.json", json.dumps(checks))
    return home.run("sweep", "--checks", file, *options, exit_code=exit_code).output


def test_a_shaped_standard_is_replayed_reported_and_filed_like_a_mined_rule(home):
    session(home, "a", edit("cart.py", "price: float  # amounts with tax"))
    reader = shaper(home, TOO_WIDE, CHECK)
    assert sweep(home, reader)["calls"] == 3
    assert "before: edit cart.py: price: float" in reader.prompts[1]
    assert 'failed: it should stay silent on [{"edit":"cart.py","added":"price: int"}]' in reader.prompts[2]
    row = home.proposals()["No float prices"]
    assert (row["decision"], row["origin"], row["fires"], row["quotes"][0]["quote"]) == (
        "turn_on",
        "asserted",
        1,
        QUOTE,
    )
    assert row["rule"]["scope_repos"] == ["shop"]
    home.run("propose", row["id"], "--yes")
    assert [(each["title"], each["state"]) for each in home.json("list")] == [("No float prices", "proposed")]
    assert sweep(home, reader)["calls"] == 0


def test_a_check_that_fails_twice_leaves_the_standard_as_a_note(home):
    session(home, "a")
    reader = shaper(home, TOO_WIDE, TOO_WIDE)
    assert "No check was kept" in sweep(home, reader, exit_code=1)["problems"][0]
    assert home.proposals()["Keep amounts in integer cents"]["decision"] == "note"
    assert sweep(home, reader)["calls"] == 0


def test_what_the_compiler_can_say_is_not_sent_for_shaping(home):
    session(home, "a", quote="why npm? this is a pnpm shop")
    mark(home, facet(home, "a", standards=[{"statement": "Use `pnpm`, not `npm`.", "quote": "this is a pnpm shop"}]))
    assert home.json("sweep", "--shape")["items"] == []
    assert [row["rule"]["matcher"]["event"] for row in home.json("sweep")["proposals"]] == ["bash"]


def test_the_latest_standard_wins(home):
    for day, (id, liked, other) in enumerate([("a", "British", "American"), ("b", "American", "British")]):
        session(home, id, quote=f"hm, {liked} please", days=day)
        standard = {"statement": f"Spell in {liked} English, not {other}.", "quote": f"{liked} please"}
        mark(home, facet(home, id, standards=[standard]))
    (row,) = [row for row in home.proposals().values() if row["found_by"] == "reader"]
    assert (row["quotes"][0]["quote"], row["overruled"][0]["quote"]) == ("American please", "British please")


def test_a_sentence_keeps_its_check_only_while_it_is_written(home):
    for id in "abc":
        session(home, id, edit("cart.py", "price: float"), quote="thanks")
    file = home.write("CLAUDE.md", "# Money\nNever represent money inexactly.\n")
    given = ("--instructions", file)
    assert "should stay silent" in answer(home, TOO_WIDE, *given, exit_code=1)
    assert "give at least one" in answer(home, CHECK | {"examples": None}, *given, exit_code=1)
    assert "Kept 1 check" in answer(home, CHECK, *given)
    row = home.proposals(*given)["No float prices"]
    assert (row["decision"], row["origin"], row["sessions"]) == ("turn_on", "declared", 3)
    assert home.json("report", *given)["uncompiled"] == []
    file.write_text("# Money\n")
    assert "No float prices" not in home.proposals(*given)


def test_sentences_that_did_not_fit_in_one_call_are_no_reason_for_another(home, monkeypatch):
    monkeypatch.setattr(questions, "MAX_SHAPING_BYTES", 100)
    file = home.write("CLAUDE.md", "# Money\nNever represent money inexactly.\n\nNever round before the end.\n")
    reader = shaper(home, {})
    assert [sweep(home, reader, "--instructions", file)["calls"] for _ in range(2)] == [1, 0]
    assert len(home.json("sweep", "--shape", "--instructions", file)["items"]) == 1


def test_friction_in_three_sessions_is_clustered_shaped_and_covered(home):
    details = [
        "It stored the price as a float.",
        "The agent stored a price as float again.",
        "Price stored as a float.",
    ]
    for id, detail in zip("abc", details, strict=True):
        session(home, id, edit("cart.py", "price: float"), quote="hm")
        assert home.json("sweep", "--shape")["items"] == []
        friction = [{"category": "buggy_code", "detail": detail, "evidence_turn": 2}]
        friction += [{"category": "wrong_source", "detail": "It read outdated docs."}] * (id == "a")
        mark(home, facet(home, id, friction=friction, worked_well="It ran the tests unasked."))
    answer(home, CHECK)
    report = home.json("report")
    assert home.proposals()["No float prices"]["origin"] == "observed"
    assert [(each["category"], each["sessions"]) for each in report["went_wrong"]] == [
        ("buggy_code", 3),
        ("wrong_source", 1),
    ]
    text = " ".join(home.run("report", "--full").output.split())
    assert (
        "What worked A reader's view of 3 sessions: 3 mostly achieved. - It ran the tests unasked. (3 sessions" in text
    )
    assert "address 3 of the 4 points of friction that readers found. Left over: - It read outdated docs." in text


def test_a_facets_own_rule_needs_a_quote_or_three_sessions(home):
    body = {
        "title": "No float prices",
        "statement": "Use Decimal.",
        "matcher": {"event": "edit", "content_rx": "float"},
    }
    session(home, "a", edit("cart.py", "price: float"))
    failing = body | {"examples": {"silent": [[FLOAT]]}}
    assert "should stay silent" in mark(home, facet(home, "a", candidates=[failing]), exit_code=1)[0]["reason"]
    mark(home, facet(home, "a", candidates=[body | {"mode": "block"}]))
    assert home.proposals()["No float prices"]["reason"] == "it is too rare"
    for id in "bc":
        session(home, id, edit("cart.py", "price: float"))
    row = home.proposals()["No float prices"]
    assert (row["decision"], row["origin"], row["rule"].get("mode")) == ("turn_on", "observed", None)


def test_forgetting_erases_readings_and_all_that_came_of_them(home):
    session(home, "a", edit("cart.py", "price: float"))
    session(home, "b", quote="thanks")
    lesson = {"title": "Zebra", "rule": "Count zebra stripes twice.", "why": "zebra", "applies_when": "zebra counts"}
    mark(home, facet(home, "a", underlying_goal="zebra", standards=[STANDARD], lessons=[lesson | {"admit": "A3"}]))
    answer(home, CHECK | {"title": "No zebra prices"})
    before = home.json("sweep")["lessons"], home.tables(), home.query("SELECT * FROM mined ORDER BY source")
    home.run("sync", "--rebuild")
    assert (home.json("sweep")["lessons"], home.tables(), home.query("SELECT * FROM mined ORDER BY source")) == before
    assert home.holds("zebra")
    home.run("sessions", "forget", "a", "--yes")
    assert not any(map(home.holds, ("zebra", "Zebra", "integer cents")))
    assert home.json("sweep", "--rejected")["lessons"] == []


def test_shaping_sends_nothing_from_a_repository_that_was_not_chosen(home):
    session(home, "a")
    secret = "amounts in cents for the Acme takeover"
    session(
        home, "b", edit("/home/ann/bank/acme.py", "acme_amounts_cents = 1"), quote=secret, cwd="/home/ann/bank", days=1
    )
    everywhere = STANDARD | {"scope": "org"}
    mark(home, facet(home, "a", standards=[everywhere]), facet(home, "b", standards=[everywhere | {"quote": secret}]))
    (prompt,) = home.json("sweep", "--repo", "shop", "--dry-run")["prompts"]
    assert QUOTE in prompt
    assert "acme" not in prompt.lower()
