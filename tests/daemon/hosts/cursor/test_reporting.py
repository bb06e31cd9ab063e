"""What a Cursor user is shown."""

from tests.daemon.hosts.cursor.support import asked, ide, rows, transcript, typed, used
from tests.support import say


def test_a_date_taken_from_a_file_is_marked_and_a_recorded_one_is_not(home):
    steps = asked("From now on, always use pnpm instead of npm.", None), used("Shell", command="npm install")
    transcript(home, "untimed", *steps)
    transcript(home, "timed", asked("hello"))
    report = " ".join(home.run("report", "--all", "--full").stdout.split())
    assert 'instead of npm." (about ' in report
    assert report.partition("Cursor)")[0].count("about ") == 1
    listed = {line.split()[0]: line for line in home.run("sessions", "list", "--all").stdout.splitlines()}
    assert ("about" in listed["untimed"], "about" in listed["timed"]) == (True, False)


def test_a_database_whose_schema_is_not_text_is_named_and_the_rest_is_read(home):
    path = ide(home, rows("c", typed("lost")))
    path.write_bytes(path.read_bytes().replace(b"cursorDiskKV", b"curs\x92rDiskKV", 1))
    home.claude("a", say("kept"))
    assert "malformed database schema" in home.run("sync").output
    assert home.json("sync")["files"] == 0
    assert "what is stored from it stays" in home.run("doctor", exit_code=1).output
    assert home.said() == {"a": ["kept"]}


def test_an_export_from_cursor_alone_makes_no_file_for_claude_code(home):
    transcript(home, "a", asked("push it"), used("Shell", command="git push --force"))
    home.run("export", "--all", "--out", home.path / "out", "--yes")
    assert {path.name for path in (home.path / "out").glob("*.md")} == {"AGENTS.md"}
