"""Growth, rewrites and damage."""

import json
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.hosts import HOSTS, lines
from daemon.hosts.protocol import Source
from daemon.ingest import reading
from tests.odd import mutated
from tests.support import SAMPLES, claude_lines, header, run, say, turn
from tests.support import lines as as_lines


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def test_only_growth_is_parsed(home):
    path = home.claude("s", [say("x" * 1000) for _ in range(200)])
    home.run("sync")
    assert home.json("sync")["parsed"] == 0
    append(path, line := claude_lines("s", say("more")))
    assert home.json("sync")["parsed"] == len(line)


def test_a_line_cut_inside_a_character_waits_for_its_end(home):
    line = json.dumps({**say("café au lait"), "sessionId": "s"}, ensure_ascii=False).encode() + b"\n"
    middle = line.index("é".encode()) + 1
    path = home.claude("s", say("first"), line[:middle])
    assert home.said() == {"s": ["first"]}
    append(path, line[middle:])
    assert home.said() == {"s": ["first", "café au lait"]}
    assert home.json("status")["damaged"] == 0


@pytest.mark.parametrize("longer", [0, 300])
def test_a_rewrite_is_noticed_though_the_file_does_not_shrink(home, longer):
    old = {**say("a" * 700), "uuid": "old"}
    path = home.claude("s", old)
    home.run("sync")
    before = path.stat()
    home.claude("s", {**old, "uuid": "new", "message": {"content": "b" * (700 + longer)}})
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size + longer
    assert home.said() == {"s": ["a" * 700, "b" * (700 + longer)]}


def test_a_changed_record_revises_its_step_and_a_vanished_one_stays(home):
    first, second = say("one"), say("two")
    for records in ([first, second], [{**first, "message": {"content": "uno"}}], [first], []):
        home.claude("s", records)
        assert home.said() == {"s": [records[0]["message"]["content"] if records else "one", "two"]}


def test_touching_a_file_adds_no_event(home):
    path = home.claude("s", say("one"), run("ls"))
    home.run("sync")
    events = home.query("SELECT * FROM events")
    os.utime(path, (1, 1))
    home.run("sync")
    assert home.query("SELECT * FROM events") == events


def test_a_giant_line_costs_only_itself_and_little_memory(home):
    path = home.claude("s", say("before"), b'{"type": "user", "message": {"content": "')
    for _ in range(150):
        append(path, b"x" * 1_000_000)
    append(path, b'"}}\n' + claude_lines("s", say("after")))
    # A child starts with its parent's peak, so it is measured under a small one.
    measure = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    peak = int(home.spawn("sync", prefix=[sys.executable, "-c", measure]).communicate()[0].split()[-1])
    assert peak * (1 if sys.platform == "darwin" else 1024) < 150_000_000
    assert home.said() == {"s": ["before", "after"]}
    assert home.json("status")["damaged"] == 1


def test_a_file_larger_than_one_read_is_read_to_its_end(home, monkeypatch):
    monkeypatch.setattr(lines, "BYTES_PER_READ", 500)
    home.claude("s", [say(f"turn {n}") for n in range(40)])
    assert home.said() == {"s": [f"turn {n}" for n in range(40)]}


@pytest.mark.parametrize("code", [0xD83D, 0xDCB2])
def test_a_lone_surrogate_becomes_a_replacement_character_and_is_not_damage(home, code):
    lone = chr(code)
    home.claude("s", run("cat x", f"ok {lone} 😀"), say(f"so {lone}", ignored=lone))
    home.codex("c", header("c"), turn(f"so {lone}"))
    assert home.sessions()["s"][0]["output"] == "ok \ufffd 😀"
    assert home.said() == {"s": ["so \ufffd"], "c": ["so \ufffd"]}
    assert home.json("status")["damaged"] == 0


def whole(text):
    return claude_lines("s", say([{"type": "text", "text": text}]))


@pytest.mark.parametrize(
    ("line", "salvaged"),
    [
        (whole("torn")[:-40] + whole("a"), ["a"]),
        (whole("torn")[:-5] + whole("a"), ["a"]),
        (whole("a")[:-1] + whole("b"), ["a", "b"]),
        (whole("a")[:-1] + whole("torn")[:50] + b"\n", ["a"]),
        (b"\0" * 4096 + whole("a"), ["a"]),
        (whole("a")[:-1] + b"\0" * 4096 + b"\n", ["a"]),
        (whole("a-b").replace(b"a-b", b"a\xffb"), ["a\ufffdb"]),
        (b"\0" * 4096 + b"\n", []),
        (b"[" * 100_000 + b"\n", []),
        (b'{"type": "user", "message": 7}\n', []),
        (b"42\n", []),
    ],
    ids=range(11),
)
def test_damage_is_counted_and_whole_records_are_salvaged(home, line, salvaged):
    home.claude("s", say("before"), line, say("after"))
    assert home.said() == {"s": ["before", *salvaged, "after"]}
    assert home.json("status")["damaged"] == 1
    assert "s.jsonl: 1 line" in home.run("status").output


def test_a_byte_order_mark_crlf_blank_lines_and_no_last_newline_are_not_damage(home):
    data = claude_lines("s", say("one"), b"\n", say("two")).replace(b"\n", b"\r\n").rstrip()
    home.claude("s", b"\xef\xbb\xbf" + data)
    assert home.said() == {"s": ["one", "two"]}
    assert home.json("status")["damaged"] == 0


def test_nuls_never_reach_the_store(home):
    home.claude("s", say("c\0d"), run("echo e\0f", "a\0b"))
    said, ran = home.sessions()["s"]
    assert (said["say"], ran["run"], ran["output"]) == ("cd", "echo ef", "ab")


def test_an_unreadable_host_is_unknown_and_the_other_is_read(home):
    home.write(".claude/projects", "a file where the folder should be")
    home.codex("c", header("c"), turn("hello"))
    assert "Claude Code's sessions could not all be read" in home.run("report").output
    assert home.json("status")["sessions"] == {"claude": None, "codex": 1, "cursor": 0}


RECORDS = [
    (path.parts[len(SAMPLES.parts)].partition("-")[0], json.loads(line))
    for path in sorted(SAMPLES.glob("**/*.jsonl"))
    for line in path.read_bytes().splitlines()
]


@given(data=st.data())
def test_no_value_in_a_record_makes_a_parser_give_up_on_the_file(tmp_path, data):
    start = data.draw(st.integers(0, len(RECORDS) - 1))
    host = RECORDS[start][0]
    records = [mutated(record, data.draw) for _, record in RECORDS[start : start + 25]]
    last = header("s") if host == "codex" else say("x", sessionId="s")
    path = tmp_path / "s.jsonl"
    path.write_bytes(content := as_lines(*(json.dumps(record).encode() + b"\n" for record in records), last))
    source = Source("s.jsonl", str(path), "stamp", len(content), 0)
    assert HOSTS[host].read(source, None).parsed == len(content)
    assert reading.read_all([reading.Task(0, host, source, None)])[0].error == ""


@pytest.mark.parametrize("timestamp", ["9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00Z"])
def test_a_time_that_no_date_can_show_is_taken_from_the_file(home, timestamp):
    home.claude("a", say("hello", timestamp=timestamp))
    assert home.sessions()["a"][0]["approximate"]
