import pytest

from tests.daemon.mining.people.histories import fires, mine, refused, run, say, titles

TO_MAKE = [refused(run("pytest -x")), say("use make test"), run("make test")]


def test_a_command_supplied_twice_in_place_of_another_replaces_it():
    (check,) = mine("substitute", TO_MAKE, TO_MAKE)
    assert fires(check, "pytest tests/cart")
    assert not fires(check, "make test")


def test_the_old_command_is_allowed_inside_the_wrapper_that_was_asked_for():
    steps = [run("python seed.py"), say("please use uv"), run("uv run python seed.py")]
    (check,) = mine("substitute", steps, steps)
    assert fires(check, "python other.py")
    assert not fires(check, "uv run python other.py")


@pytest.mark.parametrize(
    ("old", "words", "new", "title"),
    [
        ("npm install zod", "bun", "bun add zod", "Use bun, not npm"),
        ("cargo test", "use cargo nextest", "cargo nextest run", "Use cargo nextest, not cargo test"),
        ("pytest", "run it inside docker", "docker compose exec web pytest", "Use docker compose exec, not pytest"),
    ],
)
def test_the_replacement_may_be_named_in_few_words(old, words, new, title):
    assert titles("substitute", *[[run(old), say(words), run(new)]] * 2) == [title]


def test_a_change_of_subject_or_of_mind_is_no_rule():
    assert not mine("substitute", *[[run("pytest"), say("now use docker to ship it"), run("docker build .")]] * 3)
    back = [run("make test"), say("use pytest"), run("pytest")]
    assert titles("substitute", TO_MAKE, TO_MAKE, back, back) == ["Use pytest, not make test"]
