import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.ingest import signals
from daemon.ingest.signals import features, model, own_words, states_standard
from daemon.ingest.signals.scenes import scenes_of
from store.sessions import Entry
from store.steps import Edit, Interrupt, Reply, Result, Run, Say
from tests.support import run, say


def entries(*steps):
    return [step if type(step) is Entry else Entry(step, key, key * 1000, True) for key, step in enumerate(steps)]


def flags(text):
    steps = entries(Say("a", "Add a cart."), Edit("b", "cart.py", ""), Reply("c", "Here it is."), Say("d", text))
    return list(signals.turns(steps))[-1][1]


@pytest.mark.parametrize(
    ("text", "correction", "standard"),
    [
        ("No, use pnpm instead of npm.", True, False),
        ("never use npm here", True, True),
        ("From now on, run the linter first.", False, True),
        ("Add a tax helper.", False, False),
    ],
)
def test_turns_are_shown_with_their_flags(home, text, correction, standard):
    home.claude("s", say("Set up the shop."), run("npm install"), say(text))
    step = home.sessions()["s"][-1]
    assert (step["correction"], step["standard"]) == (correction, standard)


def test_a_polite_no_and_a_plain_question_are_no_corrections(home):
    home.claude("s", run("npm install"), say("不要用 npm，用 pnpm"), say("No worries, carry on"), say("これは何？"))
    assert [step["correction"] for step in home.sessions()["s"] if "say" in step] == [True, False, False]


@pytest.mark.parametrize(
    "text",
    [
        "shouldn't this be in the cart module?",
        "THAT’S WRONG\r\nTHE TOTAL IS STILL OFF",
        "不对",
        "你把购物车弄坏了，还是报错",
        "違います、元に戻して",
        "Nein, das ist falsch",
        "Non, ça ne marche pas",
        "No, sigue fallando",
        "Нет, верни как было",
    ],
)
def test_corrections_are_found_in_many_languages(text):
    assert flags(text).correction


def test_a_long_turn_without_spaces_is_read_at_both_ends():
    filler = "请给购物车页面加上优惠券输入框和结算按钮。" * 200
    assert not flags(filler).correction
    assert flags(f"不对，你搞错了。{filler}").correction
    assert flags(f"{filler}记住，以后每次都要先跑测试。").standard


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([Interrupt("i")], []),
        ([Entry(Run("r", "npm test"), 9, 0, True, Result("r", "rejected"))], []),
        ([], [Reply("s", "You're right, sorry.")]),
        ([], [Reply("s", "抱歉，你说得对。")]),
    ],
)
def test_what_happened_around_a_turn_counts(before, after):
    def score(before, after):
        steps = entries(Say("a", "Add a cart."), Run("b", "ls"), *before, Say("c", "the other folder"), *after)
        return model.load().correction.score(features.of_turn(list(scenes_of(steps))[-1]))

    assert score(before, after) > score([], [])


def test_an_opening_request_is_no_correction():
    [(_, found)] = signals.turns(entries(Say("a", "The login page fails on Safari. Can you fix it?")))
    assert not found.correction


@pytest.mark.parametrize(
    "sentence",
    [
        "Always use pnpm.",
        "Never push to main.",
        "we should not write to the home folder in tests",
        "can we use our logger everywhere?",
        "以后都用 uv",
        "今後は必ず型を付けてください",
        "Ab jetzt immer mit uv installieren",
    ],
)
def test_standards_are_told_by_their_words(sentence):
    assert states_standard(sentence)


@pytest.mark.parametrize(
    "sentence", ["", "Never mind.", "It always crashes.", "I have never seen that.", "Use the second one.", "这是什么"]
)
def test_look_alikes_are_no_standards(sentence):
    assert not states_standard(sentence)


@pytest.mark.parametrize(
    "pasted",
    [
        "```\nAlways use npm.\n```",
        "> Always use npm.",
        "<review>\nAlways use npm.\n</review>",
        'Traceback (most recent call last):\n  File "a.py", line 1\nValueError: never pass None',
        "$ npm test\n2026-01-02 10:00:00 must not be empty\nsrc/a.ts:3:1: never reassigned",
        "## Review\n\nAlways use npm.\n\nNever use yarn.",
        "[Image #1]",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pasted_text_is_not_the_persons(pasted, newline):
    text = f"look at this:\n{pasted}\n\nwhat now?".replace("\n", newline)
    assert own_words(text) == "look at this:\nwhat now?"
    assert not flags(text).standard


@pytest.mark.parametrize(
    "text",
    [
        "never run `git push -f`, ok?",
        "two things:\n- use uv\n1. keep it short",
        "two things:\n  - use uv\n  - keep it short",
        "@src/cart.py should not import the views",
        "#12 is wrong",
        "+1, always do that",
        "  use uv",
        "不要用 npm，用 pnpm",
    ],
)
def test_typed_text_is_kept(text):
    assert own_words(text).split() == text.split()


PIECES = ["```", "\n", "\r\n", "  ", "> ", "## ", "<a>", "</a>", "[Image #1]", "never", "不要", "`", "?", "é"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_any_text_gets_flags_and_own_words_are_exact(text):
    assert all(line in text for line in own_words(text).split("\n"))
    assert {type(flag) for flag in flags(text)} == {bool}
