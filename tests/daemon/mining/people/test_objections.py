import pytest

from tests.daemon.mining.people.histories import fires, mine, run, say, titles


def test_a_command_questioned_or_undone_in_three_sessions_waits_to_be_asked_for():
    commit = run("git commit -am Cart")
    (check,) = mine(
        "objection",
        [commit, say("why did you commit that?")],
        [commit, say("I didn't ask you to commit")],
        [commit, say("undo that"), run("git reset --soft HEAD~1")],
    )
    assert check.sightings[-1].repair == "git reset --soft HEAD~1"
    assert fires(check, "git commit -am More")
    assert not fires(check, {"say": "commit this"}, "git commit -am More")
    assert not fires(check, "cd /tmp/demo && git commit -am More")


def test_naming_a_flag_does_not_question_the_whole_command():
    steps = [run("git commit --amend --no-edit"), say("why did you amend the commit?")]
    assert titles("objection", *[steps] * 3) == ["Ask before `git commit --amend`"]


@pytest.mark.parametrize(
    "steps",
    [
        [run("git stash"), say("don't stash for now")],
        [run("git push"), say("why did you not push the tag?")],
        [run("git commit -am x"), run("git reset --soft HEAD~1")],
        [run("make test"), say("don't run the tests, too slow")],
        [run("git push"), say("if we don't push the event, who does?")],
    ],
)
def test_passing_remarks_and_the_agents_own_undoing_are_no_objection(steps):
    assert not mine("objection", *[steps] * 4)
