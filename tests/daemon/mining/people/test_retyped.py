from tests.daemon.mining.people.histories import mine, say, titles

TASKS = ["Build the cart", "Rework the search page", "Speed up the login"]


def typed(template):
    return [[say(template.format(task))] for task in TASKS]


def test_the_extra_clause_becomes_a_note():
    (check,) = mine("retyped", *typed("{}, and keep the diff small"))
    assert (check.rule.lane, check.rule.statement) == ("note", "Keep the diff small.")
    assert [sighting.quote for sighting in check.sightings] == ["keep the diff small"] * 3


def test_clauses_typed_together_share_a_note():
    assert titles("retyped", *typed("{}, use a worktree, make small commits")) == ["Use a worktree; make small commits"]


def test_requests_saved_prompts_and_rare_clauses_are_not_standards():
    assert not mine("retyped", *typed("{}, then commit and open a PR"))
    assert not mine("retyped", *[[say("Review the branch, and keep the summary short")]] * 5)
    assert not mine("retyped", *typed("{}, and keep the diff small"), quiet=200)
