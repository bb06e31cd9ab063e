from tests.daemon.mining.people.histories import edit, mine, say

COMPLAINTS = ["Stop asking me for permission.", "don't stop until it is done", "不要再问了，继续"]


def test_corrections_on_one_topic_become_a_note_with_their_quotes():
    (check,) = mine("topic", *([edit("a.py"), say(words)] for words in COMPLAINTS))
    assert (check.rule.title, check.rule.lane) == ("Carry on with approved work", "note")
    assert [sighting.quote for sighting in check.sightings] == COMPLAINTS


def test_scattered_or_rare_corrections_are_no_cluster():
    assert not mine("topic", [say(COMPLAINTS[0])], [say("too many comments")], [say("this is over-engineered")])
    assert not mine("topic", *([say(words)] for words in COMPLAINTS), quiet=200)
