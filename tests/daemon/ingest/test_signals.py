import pytest

from tests.support import run, say


@pytest.mark.parametrize(
    ("text", "correction", "standard"),
    [
        ("No, use pnpm instead of npm.", True, False),
        ("never use npm here", True, True),
        ("From now on, run the linter first.", False, True),
        ("不要用 npm，用 pnpm", True, False),
        ("No worries, carry on", False, False),
        ("Add a tax helper.", False, False),
    ],
)
def test_turn_flags(home, text, correction, standard):
    home.claude("s", run("npm install"), say(text))
    step = home.sessions()["s"][-1]
    assert (step["correction"], step["standard"]) == (correction, standard)
