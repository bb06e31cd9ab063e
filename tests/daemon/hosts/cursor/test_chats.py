import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.hosts import lines
from daemon.hosts.cursor import protobuf
from tests.daemon.hosts.cursor.support import chat, exchange, outcomes, prompt


def test_the_exit_code_decides_then_the_flag_else_it_is_unknown(home):
    chat(
        *(home, "c", prompt("test it")),
        *exchange("1", "a", "Exit code: 127\n\nCommand output:\n\n```\na: not found\n```\n\nDone.", isError=False),
        *exchange("2", "b", "Exit code: 0\n\nCommand output:\n\nfine"),
        *exchange("3", "c", "timed out", isError=True),
        *exchange("4", "d", "started", isError=False),
        *exchange("5", "e", "No", output={"rejected": {}}),
        *exchange("6", "f", "It was blocked by a hook", output={"rejected": {}}),
        *exchange("7", "g"),
        blobEncryptionKey="k3y-0f-the-chat",
    )
    assert outcomes(home) == [
        ("a", "failed", 127, "a: not found"),
        ("b", "ok", 0, "fine"),
        ("c", "failed", None, "timed out"),
        ("d", "unknown", None, "started"),
        ("e", "rejected", None, "No"),
        ("f", "blocked", None, "It was blocked by a hook"),
        ("g", "unknown", None, ""),
    ]
    assert (home.said(), home.repos()) == ({"c": ["test it"]}, {"c": "shop"})
    assert not home.holds("k3y-0f-the-chat")


def test_only_the_last_turn_is_read_again(home):
    before = [prompt("one"), *exchange("1", "a", "Exit code: 0\n" + "x" * 50_000), prompt("two"), *exchange("2", "b")]
    chat(home, "c", *before)
    home.run("sync")
    chat(home, "c", *before, exchange("2", "b", "Exit code: 1")[1], prompt("two"))
    assert home.json("sync")["parsed"] < 2_000
    assert [status for _, status, *_ in outcomes(home)] == ["ok", "failed"]
    assert home.said() == {"c": ["one", "two", "two"]}


@pytest.mark.parametrize(("read_before", "archived"), [(True, True), (True, False), (False, True)])
def test_compaction_loses_and_repeats_nothing(home, read_before, archived):
    early = [prompt("one"), prompt("two", 1)]
    if read_before:
        chat(home, "c", *early)
        home.run("sync")
    summary = {**prompt("a summary"), "providerOptions": {"cursor": {"isSummary": True}}}
    chat(home, "c", summary, early[1], prompt("three", 2), archived=early[:1] * archived)
    assert home.said() == {"c": ["one", "two", "three"]}


def test_a_long_chat_is_read_in_pieces(home, monkeypatch):
    monkeypatch.setattr(lines, "BYTES_PER_READ", 1)
    chat(home, "c", *(prompt(str(n), n) for n in range(4)), b"\xff")
    assert home.said() == {"c": ["0", "1", "2", "3"]}
    assert home.json("status")["damaged"] == 1


def test_every_place_is_searched_and_a_subagent_joins_its_parent(home):
    home.environment["CURSOR_CONFIG_DIR"] = str(home.path / "moved")
    info = {"role": "user", "content": "<user_info>\nWorkspace Path: /srv/api\n</user_info>"}
    chat(home, "a", info, prompt("a"), top=".config/cursor/chats/0f", cwd=None)
    chat(home, "b", prompt("b"), top="moved/acp-sessions")
    chat(home, "child", prompt("a brief"), *exchange("1", "ls"), subagentInfo={"parentAgentId": "b"})
    chat(home, "empty", latestRootBlobId="")
    assert (home.said(), home.repos()) == ({"a": ["a"], "b": ["b"]}, {"a": "api", "b": "shop"})
    assert outcomes(home, "b") == [("ls", "unknown", None, "")]
    assert home.json("status")["damaged"] == 0


@given(st.binary(max_size=60))
def test_what_follows_a_field_cannot_hide_it(tail):
    assert next(protobuf.byte_fields(b"\x08\x96\x01\x0a\x02hi" + tail)) == (1, b"hi")
    assert all(content in tail for _, content in protobuf.byte_fields(tail))
