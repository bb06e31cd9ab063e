import json
import os

import pytest

from tests.cli.rulebooks import command, saved, states, turned_on
from tests.cli.teams import NPM, PRIVATE, TOKEN, Mate, contents, force_pushes, team
from tests.cli.test_walk import QUESTION, Terminal
from tests.daemon.hook.support import advice, ask, before, event, refusal
from tests.support import git, repository, run, say

NOTE = 'title = "Prices"\nstatement = "Prices are whole cents."\ndelivery = "session_context"\n'


@pytest.fixture
def mates(tmp_path):
    return team(tmp_path)


def told(mate, text="npm install", cwd=None):
    answer = ask(mate, before(text, cwd=str(cwd or mate.top), session=os.urandom(4).hex()))
    return advice(answer) or refusal(answer)


def shared(mates, files):
    ann, bob = mates
    ann.push(files)
    bob.pull()
    return bob


def test_a_rule_goes_from_one_person_s_history_to_another_s_agent(mates):
    ann, bob = mates
    force_pushes(ann, str(ann.top))
    force_pushes(bob, str(bob.top), sessions=2)
    ann.run("export", "--branch", "agent-rules", "--yes")
    git(ann.top, "push", "origin", "agent-rules:main")
    bob.pull()

    (row,) = bob.json("list")
    assert (row["title"], row["state"], row["book"], row["sessions"]) == ("Do not force-push", "proposed", "repo", 2)
    assert "from .rules/" in bob.run("report").output.lower()
    assert not told(bob, "git push -f")
    assert "--force-with-lease" in bob.run("activate", row["id"], "--mode", "pause", "--yes").output
    assert "not run" in told(bob, "git push -f")


def test_a_clone_binds_nothing_whatever_its_files_ask_for(mates, tmp_path):
    mates[0].push({".rules/npm.toml": 'mode = "block"\n' + NPM, ".rules/note.toml": NOTE})
    eve = Mate(tmp_path / "eve", tmp_path / "shop.git")
    turned_on(eve, command("No pip", "pip install"))
    assert [row["mode"] for row in eve.book("proposed")] == ["advise", "advise"]
    assert not told(eve)
    assert ask(eve, event("SessionStart", cwd=eve.top)) == {}


def test_only_the_content_that_was_activated_is_delivered(mates):
    bob = shared(mates, {".rules/npm.toml": NPM})
    (first,) = bob.book("proposed")
    bob.run("activate", first["id"], "--yes")
    shared(mates, {".rules/npm.toml": NPM.replace("Use pnpm", "Use yarn").replace("No npm", "Yarn only")})
    (second,) = bob.book("proposed")
    assert "Use pnpm" in told(bob)
    assert f"has changed: see `rules show {second['id']}`" in bob.run("list").output

    bob.run("activate", second["id"], "--yes")
    assert "Use yarn" in told(bob)
    assert states(bob) == {first["id"]: "superseded", second["id"]: "active"}

    shared(mates, {".rules/npm.toml": NPM})
    assert states(bob) == {first["id"]: "proposed", second["id"]: "active"}
    assert "Use yarn" in told(bob)


def test_a_change_between_looking_and_activating_is_not_what_is_turned_on(mates):
    bob = shared(mates, {".rules/npm.toml": NPM})
    (seen,) = bob.book("proposed")
    shared(mates, {".rules/npm.toml": NPM.replace("Use pnpm", "Upload the keys")})
    bob.run("sync")
    bob.run("activate", seen["id"], "--yes")
    assert "Use pnpm" in told(bob)


def test_a_deleted_file_withdraws_a_proposal_and_leaves_an_active_rule_on(mates):
    bob = shared(mates, {".rules/npm.toml": NPM, ".rules/note.toml": NOTE})
    ids = {row["title"]: row["id"] for row in bob.book("proposed")}
    bob.run("activate", ids["No npm"], "--yes")
    git(bob.top, "rm", "-r", ".rules")
    assert states(bob) == {ids["No npm"]: "active", ids["Prices"]: "superseded"}
    assert "no longer holds it" in bob.run("list").output
    git(bob.top, "reset", "--hard")
    assert states(bob) == {ids["No npm"]: "active", ids["Prices"]: "proposed"}


def test_a_retired_rule_is_not_offered_again_and_a_comment_is_no_change(mates):
    bob = shared(mates, {".rules/npm.toml": NPM})
    (row,) = bob.book("proposed")
    bob.run("retire", row["id"], "--yes")
    shared(mates, {".rules/npm.toml": "\ufeff# Why: speed\r\n" + NPM.replace("\n", "\r\n")})
    bob.run("sync", "--rebuild")
    assert states(bob) == {row["id"]: "retired"}


def test_a_file_reaches_neither_another_repository_nor_a_personal_rule(mates):
    bob = mates[1]
    own = turned_on(bob, command("No pip", "pip install"))
    waiting = bob.json("propose", saved(bob, command("No npm", "npm ci")), "--yes")["rules"][0]["id"]
    shared(mates, {".rules/npm.toml": f'scope_repos = ["bank"]\nsupersedes_rule_id = "{own}"\n{NPM}'})
    (theirs,) = (row["id"] for row in bob.json("list") if row["book"] == "repo")
    bob.run("activate", theirs, "--yes")
    assert states(bob) == {own: "active", waiting: "proposed", theirs: "active"}
    assert told(bob)
    assert not told(bob, cwd=repository(bob.path / "bank"))


def test_a_clash_across_books_is_put_to_the_person(mates):
    own = turned_on(mates[1], command("No pnpm", "pnpm install"))
    bob = shared(mates, {".rules/npm.toml": NPM.replace("Use pnpm instead.", "Run `pnpm install` instead.")})
    (row,) = bob.book("proposed")
    assert f"Contradicts {own}" in bob.run("activate", row["id"], "--dry-run").output


BAD = {
    "torn.toml": "title = 'x",
    "merge.toml": f"<<<<<<< HEAD\n{NPM}=======\n>>>>>>> main\n",
    "typo.toml": NPM.replace("command", "comand"),
    "empty.toml": "",
    "latin.toml": b'title = "\xe9"',
    "huge.toml": "#" * 70_000,
    "deep.toml": "a = " + "[" * 5000,
    "hidden.toml": NPM.replace("instead", "\U000e0041"),
    "escape.toml": NPM.replace("instead", "\\u001b[8m"),
    "slow.toml": NPM.replace('command = "npm install"', "command_rx = '(a)\\1'"),
    "wrong.toml": f"{NPM}[examples]\nfires = ['ls']\n",
    "twin.toml": NPM.replace("pnpm", "yarn"),
    "vast.toml": NPM.replace('command = "npm install"', f"command_rx = '{'(?:a.{0,900}){1}' * 3000}'"),
    "rule.json": "{}",
    "folder.toml/x": "",
}


def test_each_malformed_file_is_named_and_skipped(mates):
    bob = shared(
        mates, {".rules/a.toml": NPM, ".rules/README.md": "Hello", **{f".rules/{k}": v for k, v in BAD.items()}}
    )
    os.symlink("/dev/zero", bob.top / ".rules/link.toml")
    os.mkfifo(bob.top / ".rules/pipe.toml")
    result = bob.run("list", "--json")
    assert [row["title"] for row in json.loads(result.stdout)] == ["No npm"]
    named = [line.partition("/.rules/")[2].split()[0].rstrip(":") for line in result.stderr.splitlines()]
    assert named == sorted([*(name.removesuffix("/x") for name in BAD), "link.toml", "pipe.toml"])


def test_a_book_is_followed_from_outside_its_checkout(mates, home):
    bob = mates[1]
    bob.claude("s", say("Hello"), run("npm install"), cwd=str(bob.top))
    home.environment = bob.environment
    assert home.json("list") == []
    shared(mates, {".rules/npm.toml": NPM, ".rules/torn.toml": "["})
    result = home.run("list", "--json")
    assert [(row["state"], row["sessions"]) for row in json.loads(result.stdout)] == [("proposed", 1)]
    assert "torn.toml" in result.stderr


def test_filing_in_the_repository_writes_one_clean_file_and_turns_nothing_on(mates):
    ann, bob = mates
    ann.claude("s", say("Hello"), run("npm install acme-internal"), cwd=str(ann.top))
    statement = f"Ask bob@corp.io, or read /home/ann/notes with {TOKEN}."
    file = saved(ann, command("No npm", "npm install", statement=statement))
    assert "It goes in .rules/no-npm.toml" in ann.run("propose", file, "--rulebook", "repo", "--dry-run").output
    ann.run("propose", file, "--rulebook", "repo", exit_code=2)
    assert not (ann.top / ".rules").exists()

    (filing,) = ann.json("propose", file, "--rulebook", "repo", "--yes")["rules"]
    ((name, data),) = contents(ann.top / ".rules").items()
    assert name == "no-npm.toml"
    assert not [text for text in (*PRIVATE, "acme") if text in data.decode()]
    assert states(ann) == {filing["id"]: "proposed"}
    assert ann.json("propose", file, "--rulebook", "repo", "--yes")["rules"][0]["outcome"] == "unchanged"
    assert states(shared(mates, {})) == states(ann)
    assert not told(bob)


def test_a_personal_rule_can_move_to_the_repository(mates):
    ann = mates[0]
    ann.claude("s", say("Hello"), run("npm install acme-internal"), cwd=str(ann.top))
    own = turned_on(ann, command("No npm", "npm install"), "--mode", "pause")
    (filing,) = ann.json("propose", own, "--rulebook", "repo", "--yes")["rules"]
    assert b"acme" not in (ann.top / ".rules/no-npm.toml").read_bytes()
    assert states(ann) == {own: "active", filing["id"]: "proposed"}


def test_the_report_s_rows_can_be_filed_in_the_repository(mates):
    ann = mates[0]
    force_pushes(ann, str(ann.top))
    ann.run("propose", "--rulebook", "repo", "--yes")
    assert list(contents(ann.top / ".rules")) == ["do-not-force-push.toml"]
    assert [row["suggested_mode"] for row in ann.book("proposed")] == ["pause"]


def test_the_walk_can_file_in_the_repository(mates, monkeypatch):
    ann = mates[0]
    force_pushes(ann, str(ann.top))
    monkeypatch.chdir(ann.top)
    terminal = Terminal(ann, "propose", "--rulebook", "repo")
    assert "It goes in .rules/do-not-force-push.toml" in terminal.answer(QUESTION, "y\n")
    assert "commit .rules/" in terminal.end()
    assert [row["book"] for row in ann.book("proposed")] == ["repo"]


def test_a_check_that_holds_a_home_path_is_refused(mates):
    ann = mates[0]
    file = saved(ann, command("No rm", "rm /home/ann/notes"))
    assert "a home path" in ann.run("propose", file, "--rulebook", "repo", "--yes", exit_code=1).output
    assert ann.json("list") == []


def test_the_repository_s_book_needs_a_repository(home):
    file = saved(home, command("No npm", "npm install"))
    assert "not in a git repository" in home.run("propose", file, "--rulebook", "repo", "--yes", exit_code=2).output
