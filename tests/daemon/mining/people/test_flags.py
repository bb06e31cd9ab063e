from tests.daemon.mining.people.histories import fires, mine, run, say


def occasion(number, words="remember to use pagination"):
    command = f"gh api repos/acme/shop/pulls/{number}/files"
    return [run(command), say(words), run(f"{command} --paginate")]


def test_a_flag_asked_for_twice_is_required_on_that_kind_of_call_only():
    (check,) = mine("flag", occasion(1), occasion(2, "check again with pagination"))
    assert fires(check, "gh api repos/acme/blog/pulls/9/files --jq length")
    assert not fires(check, "gh api --paginate repos/acme/blog/pulls/9/files")
    assert not fires(check, "gh api repos/acme/blog/pulls/9/files -X POST")
    assert not fires(check, "gh api user")


def test_a_flag_that_nobody_asked_for_or_that_loosens_a_safeguard_is_no_rule():
    assert not mine("flag", *[occasion(1, "use the other account")] * 3)
    assert not mine("flag", *[[run("git push"), say("use force"), run("git push --force")]] * 3)
