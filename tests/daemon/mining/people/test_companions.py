from tests.daemon.mining.people.histories import changed, edit, fires, mine, say

ASKED = [edit("src/cart.py"), say("commit and update the changelog"), edit("CHANGELOG.md")]


def test_a_file_that_the_person_keeps_asking_for_must_change_before_the_commit():
    (check,) = mine("companion", *[ASKED] * 3)
    assert fires(check, changed("src/pay.py"), "git commit -am Pay")
    assert not fires(check, changed("CHANGELOG.md"), changed("src/pay.py"), "git commit -am Pay")
    assert not fires(check, changed("tests/test_pay.py"), "git commit -am Pay")


def test_a_forgotten_partner_is_tied_to_the_files_that_needed_it():
    def forgot(name):
        earlier = [edit(f"api/{name}.entity.ts"), edit(f"api/{name}.ts")]
        return [*earlier, say("you forgot the migration"), edit(f"api/migrations/17-add-{name}.ts")]

    (check,) = mine("companion", forgot("cart"), forgot("order"))
    assert fires(check, changed("api/user.entity.ts"), "git commit -am User")
    assert not fires(check, changed("api/user.entity.ts"), changed("api/migrations/18.ts"), "git commit -am User")
    assert not fires(check, changed("api/user.ts"), "git commit -am User")


def test_files_that_merely_change_together_are_no_rule():
    assert not mine("companion", *[[edit("src/cart.py"), edit("CHANGELOG.md"), say("commit")]] * 9)
    assert not mine("companion", *[ASKED] * 3, quiet=200)


def test_asking_for_more_work_in_a_source_folder_names_no_partner():
    steps = [edit("api/cart.py"), say("also add a button to the frontend"), edit("frontend/Cart.tsx")]
    assert not mine("companion", *[steps] * 3)
