import json

from daemon.mining import catalogue
from tests.support import bash, run

RULE = {"title": "Use pnpm", "statement": "Use pnpm.", **bash(command="npm install")}


def test_it_fails_only_on_a_failed_example(home):
    path = home.write("rule.json", json.dumps({**RULE, "examples": {"fires": ["npm install"], "silent": ["npm test"]}}))
    assert "4 of 4 pass" in home.run("test", path, "--fires", "sudo npm install", "--silent", "pnpm install").output
    assert "should fire: npm i\n" in home.run("test", path, "--fires", "npm i", exit_code=1).output


def test_a_backtest_keeps_to_the_rules_repositories(home):
    home.claude("shop", run("npm install a"), run("npm install b"))
    home.claude("blog", run("npm install c"), cwd="/home/ann/blog")
    (rule,) = home.json("test", home.write("rule.json", json.dumps({**RULE, "scope_repos": "shop"})))["rules"]
    assert (rule["sessions"], [fire["detail"] for fire in rule["fires"]]) == (1, ["npm install b", "npm install a"])


def test_cases_ignore_repository_scope_and_muting_and_touch_no_store(home):
    rules = home.write("rules.json", json.dumps([{**RULE, "scope_repos": ["elsewhere"]}]))
    cases = [[{"run": "npm install"}, {"run": "npm install", "exit": None}], [{"run": "npm install"}, {"say": "hi"}]]
    assert home.json("test", rules, "--cases", home.write("cases.json", json.dumps(cases))) == {
        "cases": [["Use pnpm"], []]
    }
    assert not home.data.exists()


def test_an_id_is_accepted_by_unique_prefix(home):
    check = catalogue.checks()[0]
    assert check.rule.title in home.run("test", check.id[:5]).output
    assert "neither a file nor" in home.run("test", "missing.json", exit_code=2).output
