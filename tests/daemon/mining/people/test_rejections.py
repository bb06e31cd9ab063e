import pytest

from tests.daemon.mining.people.histories import changed, edit, fires, mine, refused, run, say


@pytest.mark.parametrize(
    ("command", "neighbour"),
    [
        ("git reset --hard origin/main", "git reset --soft HEAD~1"),
        ("kubectl delete pod api", "kubectl get pods"),
        ("npm run db:drop", "npm run db:seed"),
    ],
)
def test_one_refusal_of_a_destructive_command_is_enough(command, neighbour):
    (check,) = mine("rejection", [refused(run(command))])
    assert (check.weighing.needs, check.weighing.harm) == (1, "irreversible")
    assert fires(check, command)
    assert not fires(check, neighbour)


def test_a_refused_plan_keeps_its_folder_out_of_commits():
    (check,) = mine("rejection", [refused(run("git add notes/cart.md")), say("don't commit that")])
    assert check.origin == "asserted"
    assert fires(check, "git add src/a.c notes/pay.md")
    assert not fires(check, "git add docs/release-notes.md")


def test_a_file_that_the_reason_puts_off_limits_is_protected():
    (check,) = mine("rejection", [refused(edit("api/client.ts")), say("that file is generated, change the schema")])
    assert fires(check, changed("api/client.ts"))
    assert not fires(check, changed("api/server.ts"))


@pytest.mark.parametrize(
    "steps",
    [
        [refused(run("git push")), say("rebase first")],
        [refused(run("git add src/cart.py")), say("don't commit this")],
        [refused(run("git add notes/cart.md")), say("don't commit this yet")],
        [refused(edit("src/cart.py")), say("could we use a map instead?")],
        [refused(edit("src/cart.py")), say("don't change this file, the bug is in pay.py")],
        [refused(run("cd /tmp/demo && git reset --hard"))],
    ],
)
def test_refusals_about_timing_or_design_give_nothing(steps):
    assert not mine("rejection", steps)


def test_a_deploy_that_is_always_refused_is_left_to_the_person():
    deploy = run("npx wrangler deploy")
    (check,) = mine("rejection", *[[refused(deploy)]] * 3)
    assert fires(check, "wrangler deploy --env staging")
    assert not fires(check, {"say": "deploy it"}, "wrangler deploy")
    assert not mine("rejection", *[[refused(deploy), say("test it first"), deploy]] * 3)
    assert not mine("rejection", *[[refused(run("make test"))]] * 3)
