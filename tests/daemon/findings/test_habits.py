"""Skills, workflows and block candidates."""

from daemon.findings import habits
from tests.support import call, run, say

REQUESTS = (
    "write the release notes",
    "please write release notes",
    "write release notes again",
    "Write release notes!",
)


def skills(home):
    return [(row["verdict"], row["skill"], row["sessions"]) for row in home.json("report")["skills"]]


def test_a_recurring_request_is_worth_a_skill_until_one_is_used(home):
    for day, text in enumerate(REQUESTS):
        home.claude(f"s{day}", say(text, days=day))
    assert skills(home) == [("propose", "", 4)]
    home.claude("once", call("Skill", {"skill": "release-notes"}))
    assert skills(home) == [("retyped", "release-notes", 4)]
    for day in range(1, 4):
        home.claude(f"used{day}", call("Skill", {"skill": "release-notes"}, days=day))
    assert skills(home) == [("covered", "release-notes", 4)]


def test_tasks_that_only_begin_alike_are_no_request(home):
    topics = (
        "coupons expire after midnight,refunds restore warehouse stock,guests cannot see invoices,old carts lose items"
    )
    for day, topic in enumerate(topics.split(",")):
        home.claude(f"s{day}", say(f"add a test that checks {topic}", days=day))
    assert skills(home) == []


def test_a_chain_is_counted_once_a_session_and_looking_around_is_none(home):
    for day in range(4):
        chains = ["cd api && make build && make test"] * 3 + ["git status && git diff && ls"]
        chains[0] += " V=1" * (day == 3)
        home.claude(f"s{day}", *(run(chain, days=day) for chain in chains))
    other = "cd api && make build && make test V=1"
    assert home.json("report")["workflows"] == [
        {"repo": "shop", "chain": "cd api && make build && make test", "sessions": 4, "others": [other]}
    ]
    assert other in home.run("report", "--full").output.partition("Repeated workflows")[2]


def test_a_command_that_is_often_refused_is_worth_blocking(home):
    refusal = "The user doesn't want to proceed with this tool use."
    for day in range(2):
        assert not home.json("report")["block_candidates"]
        home.claude(f"s{day}", call("Bash", {"command": "git reset --hard"}, refusal, True, days=day))
    assert home.json("report")["block_candidates"] == [{"id": home.proposals()["git-reset-hard"]["id"], "sessions": 2}]


def test_a_busy_repository_does_not_crowd_out_another_s_workflows(home, monkeypatch):
    monkeypatch.setattr(habits, "MAX_ROWS", 1)
    for day in range(4):
        home.claude(f"s{day}", run("make build && make test", days=day), run("cargo fmt && cargo clippy", days=day))
        home.claude(f"b{day}", run("npm ci && npm test", days=day), cwd="/home/ann/blog")
    assert sorted(row["repo"] for row in home.json("report")["workflows"]) == ["blog", "shop"]


def test_a_ticket_s_key_is_no_part_of_a_request(home):
    for day in range(4):
        home.claude(f"s{day}", say(f"work on jira SHOP-{day}", days=day))
    assert skills(home) == []
