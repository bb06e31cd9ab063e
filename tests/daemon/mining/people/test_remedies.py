from tests.daemon.mining.people.histories import fires, mine, run, say

ERROR = "error: the object cache is damaged at 4f2a91"
CURED = [run("cargo build", ERROR, 1), say("run cargo clean to recover"), run("cargo clean"), run("cargo build")]


def test_a_cure_that_the_person_typed_twice_is_offered_on_the_error():
    (check,) = mine("remedy", CURED, [say("it happened again, I ran cargo clean to fix it")])
    assert "`cargo clean`" in check.rule.statement
    assert fires(check, {"run": "cargo test", "exit": 1, "output": "error: the object cache is damaged at 77b0"})
    assert not fires(
        check, {"run": "cargo test", "exit": 1, "output": "error: the object cache is damaged at its root"}
    )
    assert not fires(check, {"run": "cat log", "exit": 0, "output": ERROR})


def test_once_or_with_no_sign_that_it_worked_is_not_enough():
    assert not mine("remedy", CURED)
    assert not mine("remedy", *[[*CURED[:-1], run("cargo build", ERROR, 1)]] * 3)
