import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.hosts.cursor import words
from daemon.hosts.cursor.transcripts import TranscriptParser
from daemon.hosts.lines import milliseconds
from store.codec import decode_step, encode_step
from store.events import slug_of
from store.steps import Edit, Interrupt, Prompt, Reply, Run, Say
from tests.daemon.hosts.cursor.support import IDE, NOON, asked, entries, line, outcomes, transcript, used
from tests.support import SHOP, say

ENDED = {"type": "turn_ended", "status": "success"}
DONE = line("assistant", "Done.")


def test_a_run_is_unknown_and_a_rewrite_adds_only_what_is_new(home):
    first = [asked("go"), used("Shell", command="make"), used("Shell", command="make"), DONE]
    transcript(home, "c", first, ENDED)
    assert outcomes(home) == [("make", "unknown", None, "")] * 2
    path = transcript(home, "c", first, asked("go", 1), used("Shell", command="make"), ENDED)
    assert [type(entry.step) for entry in entries(home)["c"]] == [Say, Run, Run, Reply, Say, Run]
    path.write_bytes(b"")
    assert len(entries(home)["c"]) == 6
    assert home.json("status")["damaged"] == 0


def test_a_prompt_that_is_sent_again_in_mid_turn_counts_once(home):
    reading = used("Read", path="x")
    transcript(home, "resent", asked("go"), reading, asked("go"), reading, DONE)
    transcript(home, "retyped", asked("go"), reading, ENDED, asked("go"), DONE, asked("go"))
    assert home.said() == {"resent": ["go"], "retyped": ["go"] * 3}


def test_only_the_persons_words_are_theirs(home):
    follow_up = "GATE: check your work. " * 20
    records = [
        line("user", "<user_info>\nThe prompt is in the <user_query> tag.\n</user_info>"),
        line("user", "<rules>\nNever push.\n</rules>\n<user_query>\nuse <b>pnpm</b>\n</user_query>"),
        line("user", "Some notice without a wrapper."),
        asked("use <b>pnpm</b>"),
        asked("Briefly inform the user about the task result and go on."),
        asked("A plan\n\nImplement the plan as specified, it is attached for your reference."),
        *(asked(f"{follow_up} file {n}") for n in range(3)),
        {"type": "turn_ended", "status": "error", "error": "User aborted request"},
    ]
    transcript(home, "c", records)
    transcript(home, "old", {"role": "user", "message": {"content": "plain words"}}, name="old")
    transcript(home, "c", asked("the parent's brief"), used("Shell", command="ls"), name="c/subagents/child")
    assert home.said() == {"c": ["use <b>pnpm</b>"], "old": ["plain words"]}
    steps = [entry.step for entry in entries(home)["c"]]
    assert [type(step) for step in steps] == [Say, *[Prompt] * 4, Interrupt, Run]
    assert steps[-1].subagent


def test_a_long_opening_that_returns_is_a_hooks_unless_it_was_only_edited(home):
    first, second = ("Check your work. " * 30 + ending for ending in ("a.py", "b.py"))
    transcript(home, "hook", asked(first), asked("go on"), asked(second))
    transcript(home, "edited", asked(first), asked(second))
    assert home.said() == {"hook": ["go on"], "edited": [first, second]}


def test_a_time_that_the_host_did_not_record_is_approximate(home):
    transcript(home, "tagged", asked("a", None), asked("b", 5), used("Read", path="x"), asked("c", None))
    os.utime(transcript(home, "bare", asked("a", None)), (1_790_000_000, 1_790_000_000))
    times = {id: [(entry.at, entry.approximate) for entry in found] for id, found in entries(home).items()}
    assert times["tagged"] == [(NOON + 300_000, guess) for guess in (True, False, False, True)]
    assert times["bare"] == [(1_790_000_000_000, True)]
    assert home.json("sessions", "show", "bare")[0]["steps"][0]["approximate"]
    assert ["· about " in home.run("sessions", "show", id).output for id in ("bare", "tagged")] == [True, False]


@pytest.mark.parametrize("clock", ["12:00 PM (UTC)", "7:00 AM (UTC-5)", "5:30 PM (UTC+5:30)", "12:00 AM (UTC-12)"])
def test_time_tags(clock):
    assert milliseconds(words.timestamp(f"<timestamp>Tuesday, Sep 8, 2026, {clock}</timestamp>")) == NOON


def test_an_edit_holds_what_was_added(home):
    patch = {"type": "tool_use", "name": "ApplyPatch", "input": "*** Update File: /a\n x\n+y\n*** Add File: /b\n+z"}
    changes = used("StrReplace", path="/c", old_string="p", new_string="p\nq"), used("Write", path="/d", contents="r")
    transcript(home, "c", line("assistant", patch), *changes)
    edits = [(entry.step.path, entry.step.added) for entry in entries(home)["c"] if type(entry.step) is Edit]
    assert edits == [("/a", "y"), ("/b", "z"), ("/c", "q"), ("/d", "r")]


def test_the_folder_is_a_known_path_and_never_a_guess(home):
    transcript(home, "guess", asked("a"), slug="home-ann-my-app")
    transcript(home, "touched", used("Read", path="/home/ann/my.tool/src/a.py"), slug="home-ann-my-tool")
    transcript(home, "twins", used("Read", path="/x/a_b/f"), used("Read", path="/x/a/b/f"), slug="x-a-b")
    transcript(home, "trusted", asked("a"), slug="srv-web-ui")
    home.write(".cursor/projects/srv-web-ui/.workspace-trusted", json.dumps({"workspacePath": "/srv/web_ui"}))
    transcript(home, "opened", asked("a"), slug="srv-my-docs")
    home.write(f"{IDE.rsplit('/', 2)[0]}/workspaceStorage/1/workspace.json", '{"folder": "file:///srv/my%20docs"}')
    known = {"touched": "my.tool", "trusted": "web_ui", "opened": "my docs"}
    assert home.repos() == {"guess": "(unknown)", "twins": "(unknown)", **known}


@pytest.mark.parametrize("order", [1, -1])
def test_another_hosts_session_makes_a_path_known_in_either_order(home, order):
    for write in [lambda: transcript(home, "c", asked("a")), lambda: home.claude("k", say("b"), cwd=SHOP)][::order]:
        write()
        home.run("sync")
    assert home.repos() == {"c": "shop", "k": "shop"}
    home.claude("twin", say("c"), cwd="/home/ann-shop")
    assert home.repos()["c"] == "(unknown)"


@pytest.mark.parametrize("pattern", ["secret_plan", "~/work"])
def test_a_transcript_that_may_be_from_an_excluded_folder_is_not_stored(home, pattern):
    home.settings(f'exclude = ["{pattern}"]')
    transcript(home, "hidden", asked("the merger"), slug=slug_of(f"{home.path}/work/secret_plan/src"))
    transcript(home, "shown", asked("a"), slug=slug_of(f"{home.path}/play/plan"))
    assert home.said() == {"shown": ["a"]}
    assert not home.holds("the merger")


def test_a_doubted_transcript_is_stored_once_it_shows_that_its_folder_is_not_excluded(home):
    home.settings('exclude = ["client"]')
    transcript(home, "c", first := asked("a"), slug="srv-client-tools")
    assert home.repos() == {}
    transcript(home, "c", first, used("Write", path="/srv/client-tools/a.py", contents="x"), slug="srv-client-tools")
    assert home.repos() == {"c": "client-tools"}


_KEYS = st.sampled_from(["role", "type", "text", "name", "input", "command", "path", "edits", "content", "error"])
_WORDS = st.sampled_from(["text", "tool_use", "Shell", "Write", "MultiEdit", "ApplyPatch", "<user_query>", "x"])
_JSON = st.recursive(st.none() | st.integers() | _WORDS, lambda v: st.lists(v) | st.dictionaries(_KEYS, v))


@given(st.sampled_from(["user", "assistant"]), _JSON)
def test_a_message_of_any_shape_gives_storable_steps(role, content):
    for step in TranscriptParser("transcript/c").feed({"role": role, "message": {"content": content}}):
        assert decode_step(encode_step(step)[1]) == step
