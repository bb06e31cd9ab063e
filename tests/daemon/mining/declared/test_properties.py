import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from daemon.mining import declared
from daemon.mining.declared import outline
from tests.daemon.mining.declared.support import TABLES, compiled, entries, firing

TEXTS = [entry.text for table in sorted(TABLES.glob("*.txt")) for entry in entries(table)]
WORDS = sorted({word for text in TEXTS for word in text.split(" ")})
ODD = ["`", "``", "` `", "§c9", "\\", "\x00", "(", "`'`", "`{a,`", "`*`", "`/`", "`&&`", "`A=1`", "`-`", "\n|", "`[`"]


@given(st.text() | st.lists(st.sampled_from(WORDS) | st.sampled_from(ODD)).map(" ".join))
def test_any_text_compiles(text):
    assert all(check.declaration.text for check in compiled(text).checks)


@given(
    st.sampled_from(TEXTS),
    st.lists(st.tuples(st.integers(0, 30), st.sampled_from(WORDS) | st.sampled_from(ODD)), max_size=3),
)
def test_a_damaged_sentence_compiles(text, swaps):
    words = text.split(" ")
    for at, word in swaps:
        words[at % len(words)] = word
    assert all(rule.examples.fires and rule.examples.silent for rule in declared.shape(" ".join(words)))


BANS = ["Never {}.", "Do not {}", "- **DON'T** {}!", "You must not {}.", "## Never\n- {}", "Please don't ever {}."]
# What is forbidden, a case of it, and the neighbours that stay allowed.
ACTS = [
    ("run `git commit --amend`", "git commit --amend", ["git commit -m a", "echo git commit --amend", "git log"]),
    ("use `npm install -g`", "npm i -g a", ["npm install a", "npm ls -g"]),
    ("run `make db-reset`", "make db-reset", ["make", "make db-reset-docs", "grep db-reset Makefile"]),
    ("edit `src/gen/`", "@src/gen/a.ts", ["@src/general.ts", "@src/a.ts", "cat src/gen/a.ts"]),
    ("commit `.env`", "git add .env", ["git add .envrc", "git commit -m a", "@.env"]),
    ("call `os.system`", "@a.py os.system(a)", ["@a.py os.systems", "@a.py # os.system(a)", "@a.md os.system(a)"]),
]
CONDITIONS = [
    " on Fridays", " while the server is up", " if the cache is cold", " in a hurry", " unless it is urgent", " twice",
    " for small changes", " without a reason", " during a release", " when offline", ", except on request from QA",
    " until the freeze ends", " after lunch", " where it hurts", " (only on Windows)", ", if you can help it",
    "; it is fine if nobody else is online", " that someone else made", " as root", " before noon",
]  # fmt: skip


@given(st.sampled_from(BANS), st.sampled_from(ACTS))
def test_a_ban_fires_on_its_act_and_on_no_neighbour(ban, act):
    words, case, neighbours = act
    assert firing(ban.format(words), [case, *neighbours]) == [case]


@given(st.sampled_from(BANS), st.sampled_from(ACTS), st.sampled_from(CONDITIONS))
@example(BANS[0], ACTS[0], CONDITIONS[0])
def test_a_condition_is_never_dropped(ban, act, condition):
    assert firing(ban.format(act[0] + condition), [act[1], *act[2]]) == []


def calls(text):
    """A measure of work that does not depend on the machine."""
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        compiled(text)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "piece",
    [
        "- Never run `tool{} --wipe`.\n",
        "Never use `old{}()`. ",
        "Exception: it is fine in `a{}/`.\n\nNever use `eval`.\n\n",
        "Never use `old{}()`:\n```\nnew()\n```\n",
        "## Part {}\nRun `make lint` before committing.\n",
        "`a{}`, ",
    ],
)
def test_work_grows_in_step_with_the_file(piece):
    compiled("".join(map(piece.format, range(48))))  # patterns are compiled on first use
    small, large = (calls("".join(map(piece.format, range(times)))) for times in (12, 48))
    assert large < 4.6 * small


def test_a_sentence_past_the_limit_is_refused_and_not_cut():
    text = "Never run `make wipe` " + "ever " * 150 + "on Fridays."
    assert not compiled(text).checks
    assert "longer than 600" in compiled(text).left[0].why_not
    assert len(outline.sentences(text)) == 1
