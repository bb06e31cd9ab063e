import sys

import pytest

from cli import layout, text
from cli.blocks import Record

SENTENCE = "It is off for now, and will stay off until `rules activate 7f3a 91c0 --mode pause` turns it on again."


@pytest.fixture
def narrow(monkeypatch, capsys):
    """Gives the lines that a call prints on a terminal of 60 columns."""

    def printed(show, *arguments):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        show(*arguments)
        return capsys.readouterr().out.splitlines()

    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("NO_COLOR", "1")
    return printed


def test_a_terminal_gets_whole_words_and_commands_under_their_label(narrow):
    assert narrow(text.say, SENTENCE, "State   ") == [
        "State   It is off for now, and will stay off until",
        "        `rules activate 7f3a 91c0 --mode pause` turns it on",
        "        again.",
    ]
    assert narrow(text.verbatim, SENTENCE) == [SENTENCE]


def test_a_pipe_gets_whole_lines(capsys):
    text.say(SENTENCE * 2)
    text.table(("ID", "TITLE"), [("7f3a", SENTENCE * 2)])
    assert capsys.readouterr().out.count(SENTENCE * 2) == 2


def test_a_table_is_cut_to_the_terminal_but_keeps_its_ids(narrow):
    _, row = narrow(text.table, ("ID", "TITLE", "REPOS"), [("a" * 36, SENTENCE, "shop")])
    assert row == f"{'a' * 36}  It is off for …  shop"


def test_a_tag_that_does_not_fit_beside_its_title_goes_below_it(narrow):
    lines = narrow(
        layout.draw, Record("7f3a", "Run the linter before each push to main", "too early to tell", "plain", [])
    )
    assert lines[1:] == ["    7f3a  Run the linter before each push to main", "too early to tell".rjust(60)]


def test_only_paths_that_start_at_home_are_shortened(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    assert text.short_paths("/home/ann/a, /mnt/home/ann/b, /home/anna/c") == "~/a, /mnt/home/ann/b, /home/anna/c"


def test_the_next_step_starts_its_own_line_when_both_do_not_fit(narrow):
    done, then = "Filed 1 rule as proposed, and turned nothing on.", "Next: `rules activate 7f3a`."
    assert narrow(text.say, f"{done} {then}") == [done, then]
