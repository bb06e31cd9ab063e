"""History that forks share."""

import pytest

from tests.support import edit, run, say


@pytest.mark.parametrize("order", [["a", "b"], ["b", "a"]])
@pytest.mark.parametrize(("original", "fork"), [("a", "b"), ("b", "a")])
def test_copied_history_counts_once_in_either_reading_order(home, order, original, fork):
    shared = [say("one"), say("no, never do that"), say("three")]
    records = {original: shared, fork: [*shared, *shared, say("four")]}
    for id in order:
        home.claude(id, records[id])
        home.run("sync")
    assert home.said() == {original: ["one", "no, never do that", "three"], fork: ["four"]}
    assert home.query("SELECT count(*) FROM events WHERE kind = 'step'") == [(4,)]
    assert home.query("SELECT sum(corrections) FROM activity") == [(1,)]


def test_replay_uses_the_copied_history_and_counts_only_the_forks_own_fires(home):
    shared = [*run("git reset --hard"), *edit("a.py", "x")]
    home.claude("original", shared)
    home.claude("fork", shared, run("git push"))
    proposals = home.proposals()
    assert [(fire["session"]) for fire in proposals["git-reset-hard"]["seen"]] == ["original"]
    assert [(fire["session"]) for fire in proposals["tests-before-push"]["seen"]] == ["fork"]
