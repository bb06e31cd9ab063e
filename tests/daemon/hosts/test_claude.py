import pytest

from tests.support import SHOP, call, claude_lines, edit, message, run, say, when

UUID = "11111111-2222-4333-8444-555555555555"


@pytest.mark.parametrize(
    "record",
    [
        say("<task-notification>Done. Always use the lint skill.</task-notification>"),
        say("<task-notification>Done.</task-notification>\nRead the output file to retrieve the result."),
        say("never edit dist", isCompactSummary=True),
        say("This session is being continued from a previous conversation. Never edit dist."),
        say("Always tag before you publish.", isMeta=True),
        say("Always lint.", origin={"kind": "task-notification"}),
        say("Always lint.", origin={"kind": "peer"}),
        say("Always count the files.", isSidechain=True),
        say("Always run headless.", entrypoint="sdk-cli"),
        say("Implement the following plan:\n\nNever edit dist."),
        say("<local-command-stdout>Never mind</local-command-stdout>"),
        say("<bash-stdout>never</bash-stdout><bash-stderr></bash-stderr>"),
        say("<system-reminder>\nNever edit dist\n</system-reminder>"),
        say('Another Claude session sent a message:\n<teammate-message id="a">Never</teammate-message>'),
        say([{"type": "text", "text": "<ide_opened_file>The user opened a.py</ide_opened_file>"}]),
    ],
)
def test_host_notices_are_not_a_persons_words(home, record):
    home.claude("s", say("fix the login"), record)
    assert home.said() == {"s": ["fix the login"]}
    assert home.proposals() == {}


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("<div>why is this red?</div>", "<div>why is this red?</div>"),
        ("what does <system-reminder> mean?", "what does <system-reminder> mean?"),
        ("<system-reminder>Be brief.</system-reminder>\nuse uv", "use uv"),
        (
            [{"type": "text", "text": "<ide_selection>x</ide_selection>"}, {"type": "text", "text": "rename it"}],
            "rename it",
        ),
        ([{"type": "image", "source": {"data": "AAAA"}}, {"type": "text", "text": "like this"}], "like this"),
        ("<user-memory-input>prefer tabs</user-memory-input>", "prefer tabs"),
    ],
)
def test_only_known_tags_are_taken_for_injected_text(home, typed, kept):
    home.claude("s", say(typed))
    assert home.said() == {"s": [kept]}


def test_an_editors_prompts_are_a_persons_though_they_come_through_the_sdk(home):
    home.claude("s", say("use uv", entrypoint="claude-vscode", promptSource="sdk"))
    assert home.said() == {"s": ["use uv"]}


def attachment(at=None, **fields):
    return {"type": "attachment", "uuid": str(fields), "timestamp": at or when(), "attachment": fields}


def test_a_message_typed_mid_turn_is_a_turn_at_that_time(home):
    home.claude(
        "s",
        attachment("2026-03-04T05:06:07Z", type="queued_command", commandMode="prompt", prompt="stop, use uv"),
        attachment(type="queued_command", commandMode="prompt", prompt=[{"type": "text", "text": "and ruff"}]),
        attachment(type="queued_command", commandMode="task-notification", prompt="Always done"),
        attachment(type="queued_command", commandMode="prompt", prompt="From a peer", origin={"kind": "peer"}),
        attachment(type="instructions", prompt="Never use pip"),
    )
    first, second = home.sessions()["s"]
    assert (first["say"], first["at"], second["say"]) == ("stop, use uv", "2026-03-04T05:06:07Z", "and ruff")


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "timestamp": when(), "content": content}


def test_a_mid_turn_message_that_only_the_queue_logged_counts_once(home):
    home.claude(
        "s",
        say("start"),
        *(queue("enqueue", "only queued"), queue("remove")),
        *(queue("enqueue", "taken back"), queue("popAll", "taken back")),
        *(queue("enqueue", "sent later"), queue("dequeue"), say("sent later")),
    )
    assert home.said() == {"s": ["start", "only queued", "sent later"]}


def test_a_rejections_reason_is_the_persons_without_the_hosts_advice(home):
    refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nuse pnpm"
    home.claude(
        "s", call("Bash", {"command": "npm i"}, refusal + "\n\nNote: The user's next message may contain more.", True)
    )
    command, reason = home.sessions()["s"]
    assert (command["status"], reason["say"], reason["correction"]) == ("rejected", "use pnpm", True)


def test_version_1_states_no_exit_code_and_its_failures_are_still_failures(home):
    home.claude("s", call("Bash", {"command": "pytest"}, "1 failed", True), version="1.0.24")
    assert [(step["status"], step["exit"]) for step in home.sessions()["s"]] == [("failed", None)]


def test_an_edit_adds_only_its_new_lines(home):
    changes = [{"old_string": "a", "new_string": "a\nb"}, {"old_string": "c", "new_string": "d"}]
    home.claude(
        "s",
        edit("a.py", "keep\n  moved\nnew", "keep\nmoved"),
        call("MultiEdit", {"file_path": "/b.py", "edits": changes}),
    )
    assert [step["added"] for step in home.sessions()["s"]] == ["new", "b\nd"]


def test_tool_input_of_any_shape_is_a_step_and_not_damage(home):
    home.claude("s", call("Bash", "ls"), call("mcp__x", {"command": ["a"], "path": 3}), {"type": "novel", "message": 7})
    assert [step["tool"] for step in home.sessions()["s"]] == ["Bash", "mcp__x"]
    assert home.json("status")["damaged"] == 0


def test_a_subagents_steps_belong_to_its_parent_once_though_recorded_twice(home):
    work = run("make", "built")
    home.claude(UUID, say("build it"), *({"type": "progress", "data": {"message": record}} for record in work))
    brief = say("Always build twice.")
    home.write(
        f".claude/projects/-shop/{UUID}/subagents/agent-a1.jsonl", claude_lines(UUID, brief, work, isSidechain=True)
    )
    home.write(".claude/projects/-shop/agent-a2.jsonl", claude_lines(UUID, run("ls"), isSidechain=True))
    assert {id: [step.get("say") or step["run"] for step in steps] for id, steps in home.sessions().items()} == {
        UUID: ["build it", "make", "ls"]
    }


def test_a_warm_up_is_not_a_session(home):
    records = claude_lines("gone", say("Warmup"), message("assistant", "Ready."), isSidechain=True)
    home.write(".claude/projects/-shop/agent-a1.jsonl", records)
    assert home.sessions() == {}


def test_the_config_folder_can_be_moved(home, monkeypatch):
    home.write("elsewhere/projects/-shop/s.jsonl", claude_lines("s", say("hello"), cwd=SHOP))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home.path / "elsewhere"))
    assert home.said() == {"s": ["hello"]}


@pytest.mark.parametrize("id", ["call_0", "functions.Bash:0"])
def test_a_provider_that_numbers_its_calls_loses_none_and_its_forks_double_none(home, id):
    def ran(command, exit):
        asked, answered = run(command, exit=exit)
        asked["message"]["content"][0]["id"] = answered["message"]["content"][0]["tool_use_id"] = id
        return [asked, answered]

    home.claude("a", first := ran("ls", 0), ran("make", 2))
    home.claude("b", ran("ls", 1))
    home.claude("fork", first, ran("pwd", 0))
    found = {name: [(step["run"], step["exit"]) for step in steps] for name, steps in home.sessions().items()}
    assert found == {"a": [("ls", 0), ("make", 2)], "b": [("ls", 1)], "fork": [("pwd", 0)]}
