from tests.daemon.lessons.support import CENTS, facet, mark, session

SLUGS = {**CENTS, "title": "Slugs are lower case", "rule": "Write product slugs in lower case.", "why": "URLs broke."}


def board(home, *options):
    return home.json("report", *options)["lesson_scoreboard"]


def words(home):
    return " ".join(home.run("report", "--full").output.split())


def test_with_no_lessons_there_is_no_scoreboard(home):
    session(home, "first")
    assert board(home) is None
    assert "scoreboard" not in words(home)


def test_an_accepted_lesson_holds_or_recurs_among_the_sessions_read_since(home):
    session(home, "first")
    mark(home, facet(home, "first", lessons=[CENTS, SLUGS]))
    assert "2 waiting for your answer" in words(home)
    id = home.proposals()[CENTS["title"]]["id"]
    home.run("propose", id, "--yes")
    home.run("activate", id, "--yes")
    assert "no session has been read since you accepted it" in words(home)

    for name in ("fine", "unread", "again"):
        session(home, name, days=6)
    session(home, "blog", days=6, cwd="/home/ann/blog")
    mark(home, facet(home, "fine"), facet(home, "blog"))
    assert "it has held in 1 session read since" in words(home)
    mark(home, facet(home, "again", lessons=[CENTS]))
    assert "it recurred in 1 of 2 sessions read since" in words(home)
    found = board(home)
    assert found["states"] == {"accepted": 1, "new": 1}
    assert found["accepted"] == [{"id": id, "recurred": 1, "read_since": 2}]
    assert board(home, "--repo", "blog") is None
