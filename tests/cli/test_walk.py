"""The interactive walk, on a real pseudo-terminal."""

import os
import pty
import re
import select
import sys

import pytest

from tests.cli.rulebooks import command, propose, states
from tests.support import run, wait_until

QUESTION = "(q)uit"


class Terminal:
    def __init__(self, home, *args, **environment):
        self._ours, theirs = pty.openpty()
        self._process = home.spawn(*args, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        self._theirs, self._seen, self._read = theirs, b"", 0

    def _has(self, text):
        while select.select([self._ours], [], [], 0)[0]:
            self._seen += os.read(self._ours, 65536)
        return text.encode() in self._seen[self._read :]

    def answer(self, question, typed):
        """Returns what was shown since the last answer."""
        wait_until(lambda: self._has(question) or self._process.poll() is not None)
        assert self._has(question), self._seen.decode()
        shown, self._read = self._seen[self._read :].decode(), len(self._seen)
        os.write(self._ours, typed.encode())
        return shown

    def end(self, exit_code=0):
        wait_until(lambda: self._has("") and self._process.poll() is not None)
        self._has("")
        os.close(self._ours)
        os.close(self._theirs)
        assert self._process.returncode == exit_code, self._seen.decode()
        return self._seen[self._read :].decode()


@pytest.fixture
def offered(home):
    home.claude("s", run("git reset --hard"), run("git push --force"), run("git clean -fd"))
    return [filing["id"] for filing in home.json("propose", "--dry-run")["rules"]]


def editor(home, *replacements):
    """An editor that makes the next replacement each time it is opened."""
    script = home.write(
        "editor.py",
        f"""
import pathlib, sys
count, file = pathlib.Path(__file__).with_suffix(".count"), pathlib.Path(sys.argv[1])
count.open("a").write("x")
file.write_text(file.read_text().replace(*{replacements!r}[len(count.read_text()) - 1], 1))
""",
    )
    return f"{sys.executable} {script}"


def test_yes_files_no_dismisses_and_later_comes_back(home, offered):
    terminal = Terminal(home, "propose")
    assert "personal rulebook" in terminal.answer(QUESTION, "Y\n")
    terminal.answer(QUESTION, "what\n")
    assert "answer y, n, e, l or q" in terminal.answer(QUESTION, "no\n")
    terminal.answer(QUESTION, "\n")
    assert "turned nothing on" in terminal.end()
    assert states(home) == {offered[0]: "proposed", offered[1]: "retired"}
    again = Terminal(home, "propose")
    assert offered[2] in again.answer(QUESTION, "q\n")
    again.end()


def test_answers_given_before_leaving_are_kept(home, offered):
    terminal = Terminal(home, "propose")
    terminal.answer(QUESTION, "y\n")
    terminal.answer(QUESTION, "\x04")
    assert "Traceback" not in terminal.end(exit_code=1)
    assert home.json("status")["proposals"] == 2
    assert states(home) == {offered[0]: "proposed"}


def test_a_broken_edit_is_explained_and_kept_until_it_is_fixed(home, offered):
    edits = editor(home, ('title = "', 'titel = "Mine: '), ("titel", "title"))
    terminal = Terminal(home, "propose", EDITOR=edits)
    terminal.answer(QUESTION, "e\n")
    assert "Did you mean title?" in terminal.answer(QUESTION, "y\n")
    assert "cannot be filed" in terminal.answer(QUESTION, "e\n")
    terminal.answer(QUESTION, "y\n")
    terminal.answer(QUESTION, "q\n")
    terminal.end()
    (row,) = home.json("list")
    assert (row["id"], row["title"][:6]) == (offered[0], "Mine: ")
    assert home.json("propose", offered[0], "--yes")["rules"][0]["outcome"] == "unchanged"


def test_with_no_terminal_the_walk_needs_a_yes(home, offered):
    assert "--yes" in home.run("propose", exit_code=2).output
    assert states(home) == {}


@pytest.mark.parametrize(("typed", "exit_code", "state"), [("y\n", 0, "active"), ("\n", 1, "proposed")])
def test_activating_asks_first(home, typed, exit_code, state):
    id = propose(home, command("No npm", "npm"))["id"]
    terminal = Terminal(home, "activate", id)
    terminal.answer("Turn on 1 rule?", typed)
    terminal.end(exit_code)
    assert states(home) == {id: state}


def test_the_walk_takes_the_rows_in_the_report_s_order(home):
    for n in range(6):
        home.claude(f"s{n}", run("timeout 5 make", "zsh: command not found: timeout", 127))
    home.claude("r", run('git commit -m "Use `main`"', "zsh:1: command not found: main"))
    shown = re.findall(r"Turn on +rules propose (\w+)", home.run("report").output)
    terminal = Terminal(home, "propose")
    asked = "".join(terminal.answer(QUESTION, "\n") for _ in shown)
    terminal.end()
    assert len(shown) > 1
    assert re.findall(r"Turn on +rules propose (\w+)", asked) == shown
