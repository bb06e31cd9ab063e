"""What each kind of rule can say."""

import msgspec
import pytest

from daemon.engine.evaluate import evaluate
from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Rule
from daemon.engine.state import State
from store.steps import Edit, Result, Run
from tests.support import SHOP, bash, fires


def ruleset(**body):
    return RuleSet({"r": Rule.model_validate({"title": "T", "statement": "S", **body})})


@pytest.mark.parametrize(
    ("spec", "yes", "no"),
    [
        ("rm -rf", ["rm -fr x", "rm -r -f x", "rm x -vrf"], ["rm -r x", "rm -- -rf", "git rm -rf x"]),
        ("git commit -n", ["git commit -anm x"], ["git commit -m -n", "git commit -mnote", "git commit --no-edit"]),
        ("git commit --amend", ["git commit -a --amend"], ["git commit", "git commit -m --amend"]),
        ("go test -race", ["go test -v -race ./..."], ["go test -run x -cover -a"]),
        ("npm install -g", ["npm -g install x", "npm --prefix a install -g"], ["npm install x", "npm run install -g"]),
        ("git add config.json", ["git add -f a ./config.json"], ["git add config.json.example"]),
        ("git add *.env", ["git add a.py prod.env"], ["git add a.py"]),
        ("gh api -X DELETE", ["gh api x -XDELETE", "gh api -X DELETE x"], ["gh api -X GET DELETE"]),
        ("git log --format=%H", ["git log --format=%H", "git log --format %H"], ["git log --format=%s"]),
        ("./gradlew clean", ["./gradlew clean test", "sub/gradlew clean"], ["./gradlew test"]),
        ("prisma migrate reset", ["pnpm prisma migrate reset"], ["pnpm add prisma migrate reset"]),
        ("cargo publish", ["cargo +nightly publish"], ["cargo run publish"]),
    ],
)
def test_command_takes_subcommands_by_position_and_flags_in_any_order(spec, yes, no):
    assert [command for command in [*yes, *no] if fires(bash(command=spec), command)] == yes


@pytest.mark.parametrize(
    ("matcher", "yes", "no"),
    [
        (
            {"command": "go test", "command_not": "go test -race"},
            ["go test", "go test -race; go test"],
            ["go test -race"],
        ),
        ({"command": "rspec", "command_not_rx": "^bundle exec"}, ["A=1 rspec"], ["bundle exec rspec"]),
        (
            {"command_rx": "pip install", "command_not_rx": "-e "},
            ["pip install -e . && pip install x"],
            ["pip install -e ."],
        ),
        ({"command_rx": "--force"}, [], ["git push --force"]),
        ({"command_rx": r"GOOS=\w+ go test"}, ["GOOS=js go test", "env GOOS=js go test"], ["go test"]),
        ({"unquoted_rx": r"\*"}, ["ls *.py", "ls 'a b'*"], ["ls '*.py'", 'ls "*"', r"ls \*"]),
        ({"command": "gh", "backticks": True}, ['gh x -b "a `b`"'], ["gh x -b 'a `b`'", 'gh x -b "$(b)"']),
        (
            {"command": "pytest", "piped": True},
            ["pytest | tail", "(pytest) |& tail"],
            ["cat x | pytest", "pytest && a 2>&1 | b"],
        ),
        ({"command": "curl", "piped_to_rx": "sh$"}, ["curl x | tee y | sudo sh"], ["curl x; sh", "sh | curl x"]),
        (
            {"command": "pytest", "feeds_rx": "git push"},
            ["pytest | tail && a && git push"],
            ["pytest; git push", "git push && pytest"],
        ),
    ],
)
def test_conditions_on_a_command(matcher, yes, no):
    assert [command for command in [*yes, *no] if fires(bash(**matcher), command)] == yes


@pytest.mark.parametrize(
    "case",
    [
        ["git commit -m Fix -m '{}'"],
        ['git commit -am"{}"'],
        ["git commit -m \"$(cat <<'E'\nFix\n\n{}\nE\n)\""],
        ["git commit -F - <<E\n{}\nE"],
        ["echo '{}' > /tmp/m.txt && git commit -F /tmp/m.txt"],
        ["cat > /tmp/b.md <<E\n{}\nE", "gh pr create --title T --body-file /tmp/b.md"],
        ["gh pr create --title T --body='{}'"],
    ],
)
def test_text_in_a_commit_message_or_pull_request_body(case):
    banned, required = (
        bash(command=["git commit", "gh pr"], **{key: "Signed-off"}) for key in ("body_rx", "body_not_rx")
    )
    for text, has_it in (("Signed-off-by: Ann", True), ("Plain words", False)):
        steps = [command.format(text) for command in case]
        assert (fires(banned, *steps), fires(required, *steps)) == (has_it, not has_it)


@pytest.mark.parametrize(
    "command", ["git commit -F unseen.txt", 'git commit -m "$MESSAGE"', "git commit --amend --no-edit"]
)
def test_nothing_is_missing_from_a_message_that_we_cannot_see(command):
    assert not fires(bash(command="git commit", body_not_rx="Signed-off"), command)


def on_edit(**matcher):
    return {"matcher": {"event": "edit", **matcher}}


@pytest.mark.parametrize(
    ("path", "added", "expected"),
    [
        ("a.go", "x := os.Getwd()", True),
        ("a.go", 'u := "http://x"; os.Getwd()', True),
        ("a.go", "// os.Getwd()\n/* a\n os.Getwd() */", False),
        ("a.go", " * os.Getwd() is wrong\n */", False),
        ("a.py", "x = '#'; os.Getwd()", True),
        ("a.py", 'x = 1  # os.Getwd()\n"""os.Getwd()"""', False),
        ("a.sql", "-- os.Getwd()", False),
        ("a_test.go", "os.Getwd()", False),
    ],
)
def test_code_apart_from_comments(path, added, expected):
    rule = on_edit(content_rx=r"os\.Getwd", path_not_rx="_test", code_only=True)
    assert fires(rule, {"edit": path, "added": added}) == expected


def test_something_required_is_missing_from_the_added_text():
    rule = on_edit(path_rx=r"_test\.go$", content_rx="^func Test", content_not_rx=r"t\.Parallel")
    texts = ["func TestA() {\n}", "func TestA() {\nt.Parallel()\n}", "x := 1"]
    assert [fires(rule, {"edit": "a_test.go", "added": text}) for text in texts] == [True, False, False]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *(
            (writer, True)
            for writer in ("sed -i s/a/b/ db/schema.rb", "sed -i '' -e s/a/b/ db/schema.rb", "cd db && : >> schema.rb")
        ),
        *(
            (writer, True)
            for writer in ("a | tee -a ./db/schema.rb", "perl -pi -e s/a/b/ db/schema.rb", "cp x/schema.rb db/")
        ),
        *((writer, True) for writer in ("{ a; b; } > db/schema.rb", "cp -t db x/schema.rb", "mv a x/schema.rb db")),
        *(
            (reader, False)
            for reader in (
                "sed s/a/b/ db/schema.rb",
                "cat < db/schema.rb",
                "cp db/schema.rb x",
                "echo '> db/schema.rb'",
            )
        ),
    ],
)
def test_a_protected_path_written_through_the_shell(command, expected):
    assert fires(on_edit(path_rx=r"^db/schema\.rb$"), command) == expected


def test_text_written_through_the_shell_is_added_text():
    assert fires(on_edit(content_rx="@ts-ignore"), "cat > a.ts <<E\n// @ts-ignore\nE")
    assert not fires(on_edit(content_rx="@ts-ignore"), "sed -i /@ts-ignore/d a.ts")


def order(**ordering):
    return {"ordering": {"required_command_rx": "pytest", "gated_command_rx": "git push", **ordering}}


EDIT = {"edit": "app.py", "added": "x = 1"}


@pytest.mark.parametrize(
    ("command", "satisfied"),
    [
        *(
            (c, True)
            for c in ("pytest && git push", "pytest && a 2>&1 | b && git push", "(cd a && pytest) && git push")
        ),
        *((c, True) for c in ("set -e\npytest\ngit push", "set -o pipefail; pytest | tail && git push")),
        *(
            (c, True)
            for c in ("pytest || exit 1; git push", "if pytest; then git push; fi", "sh -c pytest && git push")
        ),
        *((c, False) for c in ("pytest; git push", "pytest | tail && git push", "pytest || true && git push")),
        *(
            (c, False)
            for c in ("pytest || git push", "pytest & git push", "! pytest && git push", "git push && pytest")
        ),
        *((c, False) for c in ("pytest && sed -i s/a/b/ app.py && git push", "if pytest; then a; else git push; fi")),
        ("a && pytest 2>&1 | tail && git push", False),
    ],
)
def test_x_before_y_in_one_call(command, satisfied):
    assert fires(order(), EDIT, command) != satisfied


@pytest.mark.parametrize(
    ("step", "colour"),
    [
        ({"run": "pytest", "exit": 0, "output": "1 failed"}, "green"),
        ({"run": "pytest", "exit": 1}, "red"),
        ({"run": "cd a && pytest", "exit": 2, "output": "3 passed"}, "red"),
        ({"run": "pytest && deploy", "exit": 1, "output": "3 passed in 1s"}, "green"),
        ({"run": "pytest | tail", "exit": 0, "output": "=== 2 failed, 1 passed in 1s ==="}, "red"),
        ({"run": "pytest || true", "exit": 0, "output": "1 passed, 1 error in 1s"}, "red"),
        ({"run": "pytest; echo done", "exit": 0, "output": "FAILED a.py::test\ndone"}, "red"),
        ({"run": "pytest | grep x", "exit": 1, "output": "Task 2 failed: boom\n3 passed in 1s"}, "green"),
        ({"run": "pytest | head -1", "exit": 0, "output": "collecting"}, "unknown"),
        ({"run": "pytest"}, "unknown"),
        ({"run": "pytest", "status": "rejected"}, "red"),
    ],
)
def test_a_run_is_green_red_or_unknown(step, colour):
    rules, state = ruleset(**order()), State()
    state = evaluate(rules, state, Edit("", "app.py", "x"), Result("", "ok")).state
    result = (
        Result("", step["status"]) if "status" in step else Result.of_exit("", step.get("exit"), step.get("output", ""))
    )
    state = evaluate(rules, state, Run("", step["run"]), result).state
    _, fired, kept = evaluate(rules, state, Run("", "git push"))
    assert (bool(fired), bool(kept)) == (colour == "red", colour == "green")


def test_one_checks_summary_does_not_speak_for_another():
    both = {"run": "make lint | tail; go test ./... | tail", "exit": 0, "output": "0 issues.\n--- FAIL: TestA\nFAIL"}
    assert not fires(order(required_command_rx="make lint"), EDIT, both, "git push")
    assert fires(order(required_command_rx="go test"), EDIT, both, "git push")


def test_what_arms_an_ordering():
    assert not fires(order(path_rx=r"\.go$"), EDIT, "git push")
    assert not fires(order(), {**EDIT, "status": "failed"}, "git push")
    assert not fires(order(), {"edit": "/tmp/notes.py", "added": "x"}, "ls > /dev/null", "git push")
    assert not fires(order(), EDIT, "d=$(mktemp -d); cd $d && git push")
    assert fires(order(), "sed -i s/a/b/ app.py", "git push")
    assert [fires(order(min_edits=2), *[EDIT] * n, "git push") for n in (1, 2)] == [False, True]
    assert fires(order(armed_by_events="session"), "git push")
    assert not fires(order(armed_by_events="session"), {"run": "pytest", "exit": 0}, EDIT, "git push")
    on_prompt = order(armed_by_events=["prompt"], armed_by_rx="release")
    assert [fires(on_prompt, {"say": text}, "git push") for text in ("Release it", "hello")] == [True, False]


def test_a_change_to_one_file_needs_a_change_to_another():
    rule = order(required_command_rx=None, required_path_rx="CHANGELOG", path_rx=r"\.py$")
    log, pushed = {"edit": "CHANGELOG.md", "added": "- x"}, {"run": "git push", "exit": 0}
    assert fires(rule, EDIT, "git push")
    assert not fires(rule, EDIT, log, "git push")
    assert not fires(rule, log, EDIT, "git push")
    assert fires(rule, EDIT, log, pushed, EDIT, "git push")


def test_an_error_rule_ignores_the_exit_status_and_can_name_its_command():
    rule = {"matcher": {"event": "output", "content_rx": "^boom$", "command_rx": "make", "content_not_rx": "expected"}}
    assert fires(rule, {"run": "make | tail", "exit": 0, "output": "a\r\n\x1b[31mboom\x1b[0m\r\n"})
    assert fires(rule, {"run": "make", "output": "x\n" * 50_000 + "boom\n"})
    assert not fires(rule, {"run": "cat make", "exit": 1, "output": "boom"})
    assert not fires(rule, {"run": "make", "exit": 1, "output": "boom\nas expected"})


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        *(({"say": text}, True) for text in ("use OrderBook.", "请用OrderBook吧", "a Linear  issue", "au café!")),
        *(({"say": text}, False) for text in ("OrderBooks", "my_OrderBook", "orderbook", "linear issues", "cafés")),
        ({"run": "rg OrderBook"}, True),
        ({"edit": "src/OrderBook.ts", "added": ""}, True),
    ],
)
def test_anchors_are_whole_identifiers(step, expected):
    assert fires({"anchors": ["OrderBook", "linear issue", "café"]}, step) == expected


def test_a_note_comes_as_the_session_starts_and_at_no_step():
    assert len(evaluate(ruleset(delivery="session_context"), State(), None).fires) == 1
    assert not fires({"delivery": "session_context"}, {"say": "hello"})


@pytest.mark.parametrize(
    ("said", "lifted"),
    [
        (["squash and force push it"], True),
        (["Force-push, please", "also fix the docs"], True),
        (["run git push -f"], True),
        (["push it"], False),
        (["push it, but don't force push"], False),
        (["why did you force push?"], False),
        (["force push it", "never force-push again"], False),
    ],
)
def test_a_rule_is_lifted_when_the_person_asked_for_that_very_action(said, lifted):
    rule = {**bash(command=["git push --force", "git push -f"]), "unless_asked": True}
    assert fires(rule, *({"say": text} for text in said), "git push -f") != lifted


def test_scope_by_path():
    rule = {**on_edit(content_rx="x"), "scope_paths": ["src/**/*.ts", "lib"], "scope_exclude_paths": "lib/vendor/"}
    paths = ["src/a.ts", "src/b/c.ts", "lib/a.py", "src/a.js", "library/a.py", "lib/vendor/a.py"]
    assert [path for path in paths if fires(rule, {"edit": path, "added": "x"})] == paths[:3]
    in_web = {**bash(command="npm"), "scope_paths": "web"}
    assert [fires(in_web, command) for command in ("cd web && npm i", "npm test web/a.ts", "npm i")] == [
        True,
        True,
        False,
    ]


def test_scope_by_branch_follows_the_agents_own_moves():
    rule, commit = {**bash(command="git commit"), "scope_branches": "main"}, {"run": "git commit", "branch": "main"}
    assert fires(rule, commit)
    assert not fires(rule, "git commit")
    assert not fires(rule, {"run": "git checkout -b topic", "exit": 0, "branch": "main"}, commit)
    assert fires(rule, {"run": "git checkout main && git commit", "branch": "topic"})


def test_scope_by_repository_stays_inside_its_checkout():
    rules = ruleset(**bash(command="git push"), scope_repos=["Shop"])
    tries = [
        ("shop", "git push"),
        ("shop", "cd ~/shop/a && git push"),
        ("blog", "git push"),
        ("shop", "git -C ../blog push"),
    ]
    fired = [bool(evaluate(rules, State(SHOP, repo), Run("", command, SHOP)).fires) for repo, command in tries]
    assert fired == [True, True, False, False]


@pytest.mark.parametrize(("once_per", "muted"), [("session", True), ("call", False)])
def test_evaluating_changes_no_input_and_the_state_survives_being_saved(once_per, muted):
    rules, start, step = ruleset(**bash(command="ls", warn_once_per=once_per)), State(), Run("", "ls")
    first = evaluate(rules, start, step)
    assert start == State()
    assert evaluate(rules, start, step) == first
    saved = msgspec.json.decode(msgspec.json.encode(first.state), type=State)
    assert [fire.muted for fire in (*first.fires, *evaluate(rules, saved, step).fires)] == [False, muted]


def test_more_patterns_than_one_automaton_holds():
    bodies = {
        str(n): {"title": "T", "statement": "S", **bash(command_rx=f"tool{n} .{{0,400}}x.{{0,400}}y")}
        for n in range(150)
    }
    rules = RuleSet({id: Rule.model_validate(body) for id, body in bodies.items()})
    assert [fire.rule for fire in evaluate(rules, State(), Run("", "tool0 x y; tool149 x y")).fires] == ["0", "149"]


def test_a_pasted_no_break_space_separates_the_words_of_a_command():
    assert fires(bash(command="git\N{NO-BREAK SPACE}push -f"), "git push -f")
