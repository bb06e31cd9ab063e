import pytest

from tests.daemon.mining.people.histories import changed, edit, fires, mine, refused, run, say, scripted, titles


def occasion(words="lint is failing on CI", check="npm run lint", gate="git push", path="src/cart.ts"):
    return [edit(path), edit("README.md"), run(gate), say(words), run(f"{check} 2>&1 | tail")]


def test_a_check_reported_after_pushes_is_required_for_the_files_it_covers():
    (check,) = mine("missed-check", *[occasion()] * 3)
    assert check.rule.title == "Run `npm run lint` before pushing"
    assert [sighting.quote for sighting in check.sightings] == ["lint is failing on CI"] * 3
    assert fires(check, changed("src/pay.ts"), "gh pr create --fill")
    assert not fires(check, changed("src/pay.ts"), {"run": "npm run lint", "exit": 0}, "git push")
    assert not fires(check, changed("deploy.sh"), "git push")


@pytest.mark.parametrize(
    ("words", "check", "title"),
    [
        ("did you run mypy?", "uv run mypy src", "mypy"),
        ("src/a.ts(3,1): error TS2322: Type 'a' is wrong", "pnpm typecheck", "pnpm typecheck"),
        ("clippy fails again", "cargo clippy --all-targets", "cargo clippy"),
        ("you broke the tests", "bundle exec rspec spec/cart", "rspec"),
        ("the build is broken", "./gradlew build", "./gradlew build"),
        ("CI 里 lint 失败了", "make lint", "make lint"),
        ("formatting failed in CI", "uv run ruff format .", "ruff format"),
        ("phpstan is failing", "vendor/bin/phpstan analyse", "phpstan analyse"),
        ("tests are failing", "php artisan test", "php artisan test"),
        ("unit tests are failing", "./gradlew :app:testDebugUnitTest", "./gradlew :app:testDebugUnitTest"),
        ("checkstyle failed", "mvn -q checkstyle:check", "mvn checkstyle:check"),
        ("the build is broken", "xcodebuild -scheme Shop build", "xcodebuild build"),
        ("terraform fmt check failed", "terraform fmt -recursive", "terraform fmt"),
        ("you forgot to regenerate the client", "make generate", "make generate"),
        ("テストが失敗しています", "pnpm test", "pnpm test"),
        ("빌드 실패했어", "npm run build", "npm run build"),
        ("os testes estão falhando", "npm test", "npm test"),
    ],
)
def test_the_rule_names_the_repositorys_own_command(words, check, title):
    assert titles("missed-check", *[occasion(words, check)] * 3) == [f"Run `{title}` before pushing"]


def test_when_the_person_says_only_that_ci_failed_the_check_that_then_fails_is_meant():
    steps = [edit("a.rs"), run("git push"), say("CI is red"), run("cargo test")]
    assert not mine("missed-check", *[steps] * 3)
    steps.append(run("cargo clippy", "error: unused import", 101))
    assert titles("missed-check", *[steps] * 3) == ["Run `cargo clippy` before pushing"]


def test_with_no_push_the_commit_is_gated():
    assert titles("missed-check", *[occasion(gate="git commit -am x")] * 3) == ["Run `npm run lint` before committing"]


@pytest.mark.parametrize(
    "steps",
    [
        [edit("a.ts"), run("npm run lint"), run("git push"), say("lint is failing"), run("npm run lint")],
        [edit("a.ts"), run("git push"), scripted("lint is failing"), run("npm run lint")],
        [edit("a.ts"), say("lint is failing"), run("npm run lint")],
        occasion("can you write a failing test for it", "npm test"),
        occasion("the e2e tests are failing", "npm test"),
    ],
    ids=["it was run", "no person", "nothing shipped", "a request", "another suite"],
)
def test_a_failure_that_no_reminder_would_have_stopped_is_no_rule(steps):
    assert not mine("missed-check", *[steps] * 4)


def test_occasions_count_by_session_and_repository():
    assert not mine("missed-check", occasion() * 5, occasion())
    assert not mine("missed-check", *[occasion()] * 3, repos=["shop", "shop", "blog"])


def test_the_id_stays_as_history_grows():
    few, more = mine("missed-check", *[occasion()] * 3), [occasion(check="npx eslint .")] * 4
    assert mine("missed-check", *[occasion()] * 3, *more)[0].id == few[0].id


def test_a_push_refused_for_want_of_the_check_is_an_occasion():
    steps = [edit("cart.go"), refused(run("git push")), say("run the linter first"), run("make lint")]
    assert titles("missed-check", *[steps] * 3) == ["Run `make lint` before pushing"]
