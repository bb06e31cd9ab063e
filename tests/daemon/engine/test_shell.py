"""Which commands a call would run."""

import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.engine import programs, shell, syntax
from tests.support import bash, fires

FORCE = [bash(command=["git push --force", "git push -f"]), bash(command_rx=r"git\s+push\b.*\s(--force|-f)(\s|$)")]
both_ways = pytest.mark.parametrize("rule", FORCE, ids=["command", "command_rx"])


@both_ways
@pytest.mark.parametrize(
    "command",
    [
        # Global options.
        "git -C ../api push --force",
        "git -c core.pager=cat push -f",
        "git --no-pager --git-dir=.git --work-tree . push -f",
        # Paths and quoting.
        "/usr/bin/git push -f",
        "'git' \"push\" '-f'",
        "g\\it pu''sh -f",
        "git push \\\n  --force",
        # Structure.
        "(git push -q --force)",
        "{ git push -f; } >log",
        "if true; then git push -f; else :; fi",
        "for r in a b; do git push $r -f; done",
        "while false; do :; done; git push -f &",
        "case $x in a) git push -f;; esac",
        "! git push -f",
        "time (git push -f)",
        "out=$(git push -f)",
        'echo "pushed: $(git push -f)"',
        "echo ${x:-$(git push -f)}",
        '[ -n "$(git push -f)" ]',
        "diff <(git push -f) x",
        "export OUT=`git push -f`",
        # Text handed to a shell.
        "sh -ec 'git push -f'",
        "bash -o pipefail -lc \"sh -c 'git push -f'\"",
        "eval 'git push' -f",
        "watch -n 5 'git status; git push -f'",
        "env -S 'git push -f'",
        "trap 'git push -f' EXIT",
        "echo 'git push -f' | bash",
        "cat <<'E' | sudo sh -s\ngit push -f\nE",
        "bash <<< 'git push -f'",
        "bash -c \"$(cat <<'E'\ngit push -f\nE\n)\"",
        "find . -name .git -execdir git push -f \\;",
        "ls | xargs -I{} sh -c 'git -C {} push -f'",
        # What the grammar loses by itself.
        "a | b | c\ngit push -f 2>&1",
        "a | b | c # why\ngit push -f && d",
        "a | b | c >out\nx | y | z\ngit push -f 2>&1",
        "ls\n\\git push -f",
        "git push >log --force",
        "cat <<E; git push -f\nbody\nE",
        "cat <<'E' 2>&1 | tail\nbody\nE\ngit push -f",
        "cat <<E\n  $(git push -f)\nE",
        "cat <<E\nit's `git push -f`\nE",
        "cat <<-E <<F\n\tE\nF\ngit push -f",
        "echo `ls` `git push -f`",
        "echo $((1 << 2))\ngit push -f",
        "echo ==; git push -f",
        "echo it\\'s # don't <<E\ngit push -f",
        "TOKEN=ghp_" + "a" * 36 + " git push -f",
        "git push https://ann:hunter2@example.com/x -f",
        "cd a\r\ngit push -f\r\n",
    ],
)
def test_a_command_is_found_wherever_it_would_run(rule, command):
    assert fires(rule, command)


@both_ways
@pytest.mark.parametrize(
    "command",
    [
        "git push --force-with-lease",
        "git push && rm -f a.log",
        "git push; ls -f",
        "git push | grep -f patterns",
        "git push\nrm -f a",
        "git fetch --force",
        "git log push -f",
        "echo git push -f",
        "echo '$(git push -f)'",
        'echo "\\`git push -f\\`"',
        "ls # git push -f",
        "cat <<'E'\n$(git push -f)\nE",
        "cat <<E\nE2\ngit push -f\nE",
        "cat <<E\n  E\ngit push -f\nE",
        "cat > run.sh <<E\ngit push -f",
        "python3 - <<E\ngit push -f\nE",
        "bash script.sh <<E\ngit push -f\nE",
        'git commit -m "$(cat <<\'E\'\nit\'s (not) "git push -f"\ngit push -f\nE\n)"',
        "echo 'git push -f' | wc",
        "find . -name 'git push -f'",
    ],
)
def test_a_mention_or_a_neighbour_is_not_the_command(rule, command):
    assert not fires(rule, command)


@pytest.mark.parametrize("rule", [bash(command="git reset --hard"), bash(command_rx=r"git reset --hard")])
def test_of_five_places_for_the_same_text_only_a_shell_runs_it(rule):
    places = ["git commit -m '{}'", "git commit -F - <<EOF\n{}\nEOF", "cat > a.md <<EOF\n{}\nEOF", "grep '{}' ."]
    assert not any(fires(rule, place.format("git reset --hard")) for place in places)
    assert fires(rule, "bash <<EOF\ngit reset --hard\nEOF")


@pytest.mark.parametrize("rule", [bash(command="git rebase"), bash(command_rx=r"\bgit\s+rebase\b")])
def test_words_inside_paths_do_not_match(rule):
    assert fires(rule, "git rebase main")
    assert not fires(rule, "ls .git/rebase-apply")
    assert not fires(rule, "git add rebase")


@pytest.mark.parametrize("rule", [bash(command="npm install"), bash(command_rx=r"npm install\b")])
@pytest.mark.parametrize(
    "wrapper",
    [
        *(
            "rtk",
            "sudo -u ann",
            "env CI=1",
            "env -u X -- A=1",
            "timeout 30s",
            "timeout -k 5 30",
            "xargs -n1",
            "xargs -n 1",
        ),
        *("nohup", "nice -n 5", "time", "uv run --with x", "npx -y", "python3 -m", "mise exec node@20 --", "command"),
        "sudo -E env CI=1 timeout 5 nice",
    ],
)
def test_wrappers_do_not_hide_a_command(rule, wrapper):
    assert fires(rule, f"{wrapper} npm install")
    assert fires(rule, f"{wrapper} bash -c 'npm install'")
    assert not fires(rule, f"{wrapper} echo npm install")


def test_asking_where_a_program_is_does_not_run_it():
    assert not fires(bash(command="npm"), "command -v npm")


def test_people_can_add_wrappers():
    rule, command = bash(command="npm install"), "docker compose exec web npm install"
    assert not fires(rule, command)
    assert fires(rule, command, wrappers=["docker compose exec web"])
    assert fires(rule, "mine --quiet npm install", wrappers=["mine"])


@pytest.mark.parametrize(
    "before",
    [
        "echo " + "word " * 4000 + "; ",
        "true && " * 2000,
        "cat <<E\nx\nE\n" * 500,
        "cat <<E\n" + "$x " * 20_000 + "\nE\n",
    ],
    ids=["words", "chain", "heredocs", "variables"],
)
def test_a_long_call_is_still_seen_through(before):
    assert fires(FORCE[0], before + "(git push -q --force)")


@pytest.mark.parametrize(
    "text", ["( " * 3000 + "x" + " )" * 3000, "$(" * 500 + ")" * 500, ")" * 90_000, "eval " * 500 + "x"], ids=range(4)
)
def test_a_call_past_the_limits_is_given_up_and_the_next_is_parsed_afresh(text):
    assert shell.parse(text, programs.wrappers()).too_complex
    assert fires(FORCE[0], "echo " + "x" * 3000 + "; git push -f")


@pytest.mark.parametrize(
    "text",
    [
        'eval "$(' * 18 + "x" + ')"' * 18,
        "".join(f"sh <<E{n}\n$(" for n in range(18)) + "x" + "".join(f")\nE{n}\n" for n in reversed(range(18))) + ":",
        "x" + " | x" * 3000,
        "( " * 100 + "x" + " )" * 100,
    ],
    ids=["doubling", "heredocs", "pipeline", "depth"],
)
def test_what_stands_beside_a_part_that_is_past_the_limits_is_still_seen(text):
    script = shell.parse(f"git push -f; {text}", programs.wrappers())
    assert (script.commands[0].text, script.too_complex, script.proven) == ("git push -f", True, 0)
    assert len(script.commands) <= shell.MAX_COMMANDS + syntax.MAX_DEPTH


def test_many_pipes_in_quotes_stay_text():
    table = "| a | b |\n" * syntax.MAX_PIPES
    assert shell.parse(f"gh pr create -b '{table}'", programs.wrappers()).commands[0].argvs[0][-1] == table


PIECES = [
    *"()|&;<>'\"`$#{}\\\n=!",
    "<<E",
    "E",
    "$(",
    "&&",
    "git",
    "bash -c ",
    "if ",
    "then ",
    "fi",
    " ",
    "é",
    "<secret:token>",
]


@given(
    st.lists(st.sampled_from([*PIECES, "sudo", "env", "-", "cd", "find -exec", "<__heredoc0__"]), max_size=25).map(
        "".join
    )
)
def test_any_text_parses_to_well_formed_commands(text):
    script = shell.parse(text, programs.wrappers())
    assert [command.bit for command in script.commands] == [1 << n for n in range(len(script.commands))]
    assert all(command.forms and command.needs < command.bit for command in script.commands)


ARGUMENTS = [
    "",
    " a",
    " 'mark no; x'",
    ' "it\'s | mark no"',
    " 2>&1",
    " >/dev/null -x",
    " \\\n b",
    " ==",
    " a\\ b",
    " é",
]
LEAVES = st.builds("mark {}{}".format, st.integers(0, 99), st.sampled_from(ARGUMENTS))
SHAPES = [
    *("{} && {}", "{}; {}", "{}\n{}", "{} | {}", "mark 1 | mark 2 | {}\n{}", "( {} ) && {{ {}\n}}", "x=$( {} ); {}"),
    *(
        "if {}\nthen {}\nfi",
        "for i in 1; do {}\ndone; {}",
        "{} # mark no\n{}",
        "mark 3 <<'E' 2>&1 | {}\nmark no\nE\n{}",
    ),
]


def combined(parts):
    # A heredoc's body starts on the next line, so what shares its line must be one line.
    pairs = st.tuples(st.sampled_from(SHAPES), parts, parts)
    return pairs.filter(lambda p: "<<" not in p[0] or "\n" not in p[1]).map(lambda p: p[0].format(p[1], p[2]))


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@given(st.recursive(LEAVES, combined, max_leaves=6))
def test_we_find_the_commands_that_bash_runs(text):
    ran = subprocess.run(
        ["bash", "-c", f'exec 3>&1; mark() {{ echo "$1" >&3; }}\n{text}'], capture_output=True, text=True
    )
    if not ran.stderr:
        found = [
            c.argvs[0][1]
            for c in shell.parse(text, programs.wrappers()).commands
            if c.argvs and c.argvs[0][0] == "mark"
        ]
        assert sorted(found) == sorted(ran.stdout.split())
