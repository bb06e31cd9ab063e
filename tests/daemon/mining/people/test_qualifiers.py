from tests.daemon.mining.people.histories import fires, mine, say

REQUESTS = [
    [say("file a jira ticket for that, board: Payments")],
    [say("can you create a Jira ticket on board Payments")],
    [say("Log a jira ticket please. Board:Payments")],
]


def test_a_name_always_typed_with_a_request_is_recalled_when_the_request_comes():
    (check,) = mine("qualifier", *REQUESTS)
    assert "Payments" in check.rule.statement
    assert fires(check, {"say": "open a Jira ticket"})
    assert not fires(check, {"say": "what does the ticket say?"})


def test_it_is_no_standard_if_the_request_often_comes_without_it():
    assert not mine("qualifier", *REQUESTS, [say("file a jira ticket")], [say("add a jira ticket, board: Search")])


def test_a_product_that_the_work_is_about_is_no_qualifier():
    requests = ["add dark mode to Settings", "now add dark mode to Settings too", "write dark mode tests in Settings"]
    assert not mine("qualifier", *([say(words)] for words in requests))
