import pytest

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import Rule
from daemon.mining import catalogue
from daemon.rulebook import cases

CHECKS = catalogue.checks()
TOGETHER = RuleSet({check.id: check.rule for check in CHECKS})


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_each_check_passes_its_own_examples(check):
    examples = check.rule.examples
    assert examples.fires
    assert len(examples.silent) >= 2, "give a mention and the allowed neighbour"
    assert [trial for trial in cases.try_examples(TOGETHER, check.id) if not trial.passed] == []
    assert check.rule.did
    assert Rule.model_validate(check.rule.body()) == check.rule


def test_there_are_enough_checks_and_each_has_its_own_id_and_title():
    files = list(next(iter(catalogue.files().values())).parent.glob("*.toml"))
    assert len({check.rule.title for check in CHECKS}) == len(CHECKS) == len(files) >= 40
