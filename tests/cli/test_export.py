import json
import os
import shutil
import subprocess

import pytest

from daemon.findings.exports.markdown import BEGIN, END
from tests.cli.rulebooks import command, propose
from tests.cli.teams import PRIVATE, TOKEN, asked, checkout, commit, contents, force_pushes
from tests.support import SHOP, bash, edit, git, run, say

needs_make = pytest.mark.skipif(not shutil.which("make"), reason="needs make")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def exported(home, out, *arguments):
    home.run("export", "--out", out, "--yes", *arguments)
    return {path: data.decode() for path, data in contents(out).items()}


def repeated(home, *steps, times=5):
    for number in range(times):
        home.claude(f"w{number}", say(f"Task {number}"), *(run(step.replace("NN", str(number))) for step in steps))


def make(out, *arguments):
    arguments = ["make", "-f", "Makefile.suggested", *arguments]
    return subprocess.run(arguments, cwd=out, capture_output=True, text=True, env={"PATH": os.environ["PATH"]})


def test_the_report_s_rows_become_files_that_load_as_they_are(home, out):
    force_pushes(home, SHOP)
    files = exported(home, out)
    assert files.keys() == {"proposals.json", ".rules/do-not-force-push.toml", "CLAUDE.md", ".claude/settings.json"}
    assert "Came up in 3 of 3 sessions" in files["CLAUDE.md"]
    assert (out / "CLAUDE.md").stat().st_mode & 0o777 == 0o644
    for name in ("proposals.json", ".rules/do-not-force-push.toml"):
        home.run("test", out / name, "--fires", "git push -f")
    assert home.json("list") == []
    assert home.json("export", "--out", out, "--yes")["files"] == []


def test_an_export_of_the_report_names_the_filed_rules_that_it_leaves_out(home, out):
    force_pushes(home, SHOP)
    id = propose(home, command("No npm", "npm"))["id"]
    assert f"only an export by id takes: {id}" in home.run("export", "--out", out, "--dry-run").output
    assert "Left out" not in home.run("export", id, "--out", out, "--dry-run").output


def test_nothing_is_written_without_a_yes(home, out):
    force_pushes(home, SHOP)
    assert "CLAUDE.md" in home.run("export", "--out", out, "--dry-run").output
    home.run("export", "--out", out, exit_code=2)
    assert not out.exists()


@pytest.mark.parametrize("arguments", [(), ("--out", "a", "--branch", "b"), ("ffff", "--out", "a"), ("--branch", "b")])
def test_a_wrong_call_is_a_usage_error(home, arguments):
    home.run("export", *arguments, "--yes", exit_code=2)


def test_words_and_real_commands_are_exported_only_when_asked_for(home, out):
    force_pushes(home, SHOP)
    home.claude("n", say("From now on always write the changelog entry in the past tense for Marketing."))
    home.claude(
        "f", say("Go"), edit("db/schema.sql", "x"), say("schema.sql should not be updated ever, Legal froze it.")
    )
    said = ("acme-deal", "why did you", "for Marketing", "Legal froze it")
    plain = "".join(exported(home, out).values())
    quoted = "".join(exported(home, out.with_name("quoted"), "--quotes").values())
    assert [text for text in said if text in plain or text not in quoted] == []
    assert "db/schema.sql" in plain
    assert "--quotes" in home.run("export", "--out", out, "--dry-run").output

    ids = [rule["id"] for rule in home.json("propose", "--yes")["rules"]]
    filed = "".join(exported(home, out.with_name("filed"), *ids).values())
    assert "force-push" in filed
    assert [text for text in said if text in filed] == []


@pytest.mark.parametrize("flags", [(), ("--quotes",)])
def test_nothing_private_is_exported_from_any_part_of_a_rule(home, out, flags):
    leak = f"/home/ann/x /Users/bob/y bob@corp.io {TOKEN}"
    home.claude("s", say("Go"), run(f"npm install {leak}"))
    prose = dict.fromkeys(("statement", "why", "did", "source_ref", "claude_md"), f"{leak} \x1b[2J")
    body = command("Ask bob@corp.io", "npm install", **prose, examples={"fires": [f"npm install {leak}"]})
    ids = [propose(home, body | {"quote_rx": r"bob@corp\.io"})["id"]]
    for number, pattern in enumerate((r"\/home\/ann\/", r"(?:/Users)/bob", r"bob@corp[.]io", TOKEN)):
        ids.append(propose(home, {"title": f"T{number}", "statement": "S", **bash(command_rx=f"cat {pattern}")})["id"])
    answer = home.json("export", *ids, "--out", out, "--yes", *flags)
    assert [row["why"].removeprefix("its check holds ") for row in answer["left_out"]] == [
        *("a home path", "a home path", "an e-mail address", "a secret")
    ]
    everything = repr(contents(out))
    assert "npm install" in everything
    assert [text for text in (*PRIVATE, "corp", "ann/", "u001b") if text in everything] == []


def test_what_holds_only_on_this_machine_becomes_a_memory(home, out):
    for number in range(3):
        home.claude(f"m{number}", say("Go"), run("timeout 5 ls", "zsh:1: command not found: timeout", exit=127))
    files = exported(home, out)
    (memory,) = files.keys() - {"proposals.json", "memory/MEMORY.md"}
    assert files[memory].startswith("---\nname: ")
    assert f"]({memory.removeprefix('memory/')})" in files["memory/MEMORY.md"]


def test_several_repositories_get_a_folder_each(home, out):
    ids = [propose(home, command(f"No {repo}", repo, scope_repos=[repo]))["id"] for repo in ("shop", "../bank")]
    rule_files = {path for path in exported(home, out, *ids) if path.endswith(".toml")}
    assert rule_files == {"shop/.rules/no-shop.toml", "bank/.rules/no-bank.toml"}


@needs_make
def test_a_workflow_needs_five_sessions(home, out):
    repeated(home, "cargo fmt && cargo clippy", times=4)
    assert "Makefile.suggested" not in exported(home, out)
    repeated(home, "cargo fmt && cargo clippy")
    exported(home, out)
    assert make(out, "-n", "fmt-clippy").stdout == "cargo fmt && cargo clippy\n"


@needs_make
@pytest.mark.parametrize(
    "word",
    ["'$(shell touch ran)'", "'$(MAKE)'", "'${MAKE}'", "'$(error x)'", "'a: b # %$@'", '"$HOME"', "'\\'", "'$$(MAKE)'"],
)
def test_make_syntax_from_a_transcript_stays_text(home, out, word):
    repeated(home, chain := f"install /dev/null ran && cargo build {word}")
    exported(home, out)
    done = make(out, "-n")
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{chain}\n", "")
    assert not (out / "ran").exists()


@needs_make
def test_a_target_does_what_the_chain_did(home, out):
    repeated(home, f"cd {SHOP}/web && npm ci && cargo build -j $(nproc)", "terraform show | conftest test && deploy")
    exported(home, out)
    assert make(out, "-n").stdout == "cd web && npm ci && cargo build -j $(nproc)\n"
    assert "terraform" not in (out / "Makefile.suggested").read_text()


@needs_make
def test_arguments_that_are_private_or_vary_must_be_given(home, out):
    repeated(home, "basename /home/ann/shop/x && dirname acme-NN/y", "basename /home/ann/shop/x && dirname acme-0/y ")
    home.claude("w0", say("Go"), run("basename /home/ann/shop/x && dirname acme-1/y"))
    text = exported(home, out)["Makefile.suggested"]
    assert "ann" not in text
    assert "acme" not in text
    assert make(out).returncode
    assert make(out, "-s", "ARGS=a/b", "ARGS2=c/d").stdout == "b\nc\n"


def test_a_recurring_request_becomes_a_skill_with_the_usual_steps(home, out):
    for number in range(4):
        steps = [run("git log v1..HEAD | head"), run(f"git tag acme-{number}"), run(f"tool{number}")]
        home.claude(f"r{number}", say("could you please draft the release notes"), *steps)
    path = ".claude/skills/draft-release-notes/SKILL.md"
    skill = exported(home, out)[path]
    assert skill.startswith('---\nname: draft-release-notes\ndescription: "')
    assert "1. Read the recent commits: `git log`.\n2. Run `git tag`.\n\n" in skill
    assert "could you" not in skill
    (out / path).write_text("Improved by hand")
    assert exported(home, out)[path] == "Improved by hand"


@pytest.fixture
def shop(home, monkeypatch):
    monkeypatch.chdir(top := checkout(home))
    force_pushes(home, str(top))
    return top


@pytest.fixture(params=["--out", "--branch"])
def export(request, home, shop):
    """Either way, the result ends up in the checkout."""

    def run_it(*ids):
        commit(shop, {})
        answer = home.json("export", *ids, request.param, "." if request.param == "--out" else "new", "--yes")
        if answer.get("commit"):
            git(shop, "merge", "--ff-only", "new")
            git(shop, "branch", "-d", "new")
        return answer

    return run_it


@pytest.mark.parametrize("text", [b"# Shop\n", b"\xef\xbb\xbf# Shop\r\n\r\nCaf\xe9 ", f"```\n{BEGIN}\n```\n".encode()])
def test_text_outside_our_block_is_never_changed(home, shop, export, text):
    (file := shop / "CLAUDE.md").write_bytes(text)
    export()
    first = file.read_bytes()
    assert first.startswith(text)
    assert first.count(b"\r\n") in (0, first.count(b"\n"))

    file.write_bytes(first + (tail := b"More\r\n\n\tof mine"))
    export(propose(home, command("No npm", "npm install", statement="Use pnpm."))["id"])
    second = file.read_bytes()
    assert second.startswith(first[: first.rindex(END.encode())])
    assert second.endswith(first[first.rindex(END.encode()) :] + tail)
    assert b"Use pnpm." in second


def test_a_linked_instruction_file_stays_a_link_and_gets_one_block(shop, export):
    (shop / "AGENTS.md").write_text("# Shop\n")
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    export()
    assert (shop / "CLAUDE.md").is_symlink()
    assert (shop / "AGENTS.md").read_text().count("force-with-lease") == 1


def test_no_claude_md_is_made_where_it_would_hide_agents_md(shop, export):
    (shop / "agents.md").write_text("# Shop\n")
    export()
    assert not (shop / "CLAUDE.md").exists()
    assert BEGIN in (shop / "agents.md").read_text()


def test_links_do_not_lead_an_export_elsewhere(home, shop, export):
    profile = home.write(".profile", "true\n")
    (shop / "CLAUDE.md").symlink_to(profile)
    (shop / ".rules").symlink_to("..")
    assert len(export()["left_out"]) == 2
    assert profile.read_text() == "true\n"
    assert not list(home.path.glob("*.toml"))


def test_a_file_that_we_cannot_merge_with_is_named_and_left(shop, export):
    files = {"CLAUDE.md": f"{BEGIN}\nMine\n", ".claude/settings.json": "{oops", ".rules": "Another tool's file"}
    commit(shop, files)
    assert len(export()["left_out"]) == 3
    assert {name: (shop / name).read_text() for name in files} == files


def test_a_project_s_own_settings_are_kept(shop, export):
    own = '{\n\t"model":  "x",\n\t"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}\n}\n'
    commit(shop, {".claude/settings.json": own})
    export()
    text = (shop / ".claude/settings.json").read_text()
    assert text.startswith(own[:30])
    assert [len(group["hooks"]) for group in json.loads(text)["hooks"]["PreToolUse"]] == [1, 1]


def test_what_was_merged_is_not_offered_again(home, export):
    export()
    assert not [row for row in home.proposals().values() if row["decision"] in ("turn_on", "declared_unbroken")]


def test_a_branch_leaves_the_checkout_index_and_current_branch_untouched(home, shop):
    commit(shop, {"CLAUDE.md": "# Shop\n", "cart.py": ""})
    for hook in ("pre-commit", "reference-transaction", "post-index-change"):
        home.write(f"shop/.git/hooks/{hook}", f"#!/bin/sh\ntouch {shop}/hooked\n").chmod(0o755)
    (shop / "cart.py").write_text("staged")
    git(shop, "-c", "core.hooksPath=/dev/null", "add", "cart.py")
    (shop / "CLAUDE.md").write_text("Not committed")
    was = contents(shop)

    output = home.run("export", "--branch", "agent/rules", "--yes").output
    now = contents(shop)
    assert {path: now[path] for path in was} == was
    assert all(path.startswith(".git/objects/") or path.endswith("agent/rules") for path in now.keys() - was.keys())
    changed = asked(shop, "diff", "--name-only", "main", "agent/rules").split()
    assert changed == [".claude/settings.json", ".rules/do-not-force-push.toml", "CLAUDE.md"]
    assert "Came up in 3 of 3" in asked(shop, "log", "-1", "--format=%b", "agent/rules")
    assert "git push -u origin agent/rules && gh pr create --head agent/rules --fill" in output


def test_a_branch_does_not_carry_a_topic_s_commits(home, shop, monkeypatch):
    git(home.path, "clone", shop, clone := home.path / "clone")
    git(clone, "switch", "-c", "topic")
    commit(clone, {"unfinished.py": ""})
    home.write(".gitconfig", "[user]\nname = A\nemail = a@example.com\n")
    monkeypatch.chdir(home.path)
    home.run("export", "--repo", clone, "--branch", "new", "--yes")
    assert asked(clone, "rev-parse", "new^") == asked(clone, "rev-parse", "main")


@pytest.mark.parametrize(
    ("name", "exit_code"), [("main", 1), ("main/x", 1), ("a b", 2), ("-x", 2), ("", 2), ("HEAD", 2)]
)
def test_a_branch_that_cannot_be_made_changes_no_ref(home, shop, name, exit_code):
    refs = asked(shop, "for-each-ref")
    home.run("export", f"--branch={name}", "--yes", exit_code=exit_code)
    assert asked(shop, "for-each-ref") == refs


def test_git_without_a_name_says_how_to_set_one(home, shop):
    git(shop, "config", "user.name", "")
    assert "user.name" in home.run("export", "--branch", "new", "--yes", exit_code=1).output
