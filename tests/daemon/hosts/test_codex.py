import json

import pytest
import zstandard

from tests.support import SHOP, header, rollout, turn, user_item

PARENT, CHILD = "019d7d08-46c9-7f73-affe-4e6ca9852d56", "019d7e2f-0041-7310-951c-94020254dfc9"
TURNS = ["019d7d09-0000-7000-8000-000000000001", "019d7d10-0000-7000-8000-000000000002"]
LATER = "019d7e30-0000-7000-8000-000000000003"


@pytest.mark.parametrize("with_events", [True, False])
@pytest.mark.parametrize(
    "injected",
    [
        "# AGENTS.md instructions\n\nNever use pip",
        "# AGENTS.md instructions for /home/ann/shop\n\n<INSTRUCTIONS>Never use pip</INSTRUCTIONS>",
        "<user_instructions>Never use pip</user_instructions>",
        "<environment_context><cwd>/</cwd></environment_context>",
        '<hook_prompt hook_run_id="stop">Never stop</hook_prompt>',
    ],
)
def test_injected_text_with_the_users_role_is_not_a_turn(home, injected, with_events):
    home.codex(
        "s", header("s"), user_item(injected), turn("fix the login") if with_events else user_item("fix the login")
    )
    assert home.said() == {"s": ["fix the login"]}


def test_a_new_kind_of_injection_is_not_a_turn_either(home):
    home.codex(
        "s", header("s"), user_item("<novel>Never use pip</novel>"), turn("fix it"), user_item("<novel>Again</novel>")
    )
    assert home.said() == {"s": ["fix it"]}


@pytest.mark.parametrize("child_first", [True, False])
@pytest.mark.parametrize("ids", [[*TURNS, LATER], [None] * 3], ids=["turn ids", "none"])
def test_a_fork_that_replays_its_parent_at_new_times_has_only_its_new_turn(home, ids, child_first):
    def history():
        return [header(PARENT), *turn("yes", ids[0]), *turn("yes", ids[1])]

    writers = [
        lambda: home.codex(PARENT, history()),
        lambda: home.codex(CHILD, header(CHILD, forked_from_id=PARENT), history(), turn("yes", ids[2])),
    ]
    for write in writers[::-1] if child_first else writers:
        write()
        home.run("sync")
    assert home.said() == {PARENT: ["yes", "yes"], CHILD: ["yes"]}


def command(id, text, *outputs, name="exec_command"):
    return [
        rollout("response_item", type="function_call", name=name, call_id=id, arguments=json.dumps(text)),
        *(rollout("response_item", type="function_call_output", call_id=id, output=output) for output in outputs),
    ]


def runs(home):
    return [
        (step["run"], step["exit"], step["output"])
        for steps in home.sessions().values()
        for step in steps
        if "run" in step
    ]


def test_a_legacy_subagent_adds_its_own_work_to_the_parent_and_no_words(home):
    history = [header(PARENT), *turn("review it", TURNS[0]), *command("c1", {"cmd": "ls"})]
    home.codex(PARENT, history)
    source = {"subagent": {"thread_spawn": {"parent_thread_id": PARENT}}}
    aborted = rollout("event_msg", type="turn_aborted", reason="interrupted")
    own = [*turn("Always check twice.", LATER), *command("c2", {"cmd": "make"})]
    home.codex(CHILD, header(CHILD, forked_from_id=PARENT, source=source), history, aborted, own)
    assert [next(iter(step.values())) for step in home.sessions()[PARENT]] == ["review it", "ls", "make"]


def test_polled_output_joins_its_command(home):
    home.codex(
        "s",
        header("s"),
        command("c1", {"cmd": "pytest"}, "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n1 failed\n"),
        command("c2", {"session_id": 7}, "Chunk ID: 2\nProcess exited with code 1\nOutput:\nbye\n", name="write_stdin"),
    )
    assert runs(home) == [("pytest", 1, "1 failed\nbye\n")]


def test_the_oldest_shell_tool_and_its_json_output(home):
    answer = json.dumps({"output": "no\n", "metadata": {"exit_code": 2}})
    home.codex("s", header("s"), command("c1", {"command": ["bash", "-lc", "make all"]}, answer, name="shell"))
    assert runs(home) == [("make all", 2, "no\n")]


def test_output_cannot_pose_as_a_header(home):
    home.codex(
        "s", header("s"), command("c1", {"cmd": "cat log"}, "Chunk ID: 1\nOutput:\nProcess exited with code 9\n")
    )
    assert runs(home)[0][1] is None


def script(id, code, *printed):
    output = [
        {"type": "input_text", "text": text} for text in ("Script completed\nWall time 1 seconds\nOutput:\n", *printed)
    ]
    return [
        rollout("response_item", type="custom_tool_call", name="exec", call_id=id, input=code),
        rollout("response_item", type="custom_tool_call_output", call_id=id, output=output),
    ]


def test_code_mode_without_items_is_read_from_the_scripts_literals(home):
    two = """all([tools.exec_command({cmd: 'echo "a"'}), tools.exec_command({"cmd": `git\\nstatus`})])"""
    patch = 'const p = "*** Begin Patch\\n*** Add File: a.py\\n+tools.exec_command({cmd: \\"no\\"})\\n";'
    patch += " tools.apply_patch(p)"
    home.codex(
        "s",
        header("s"),
        script("c1", two, "a", '{"chunk_id": "1", "exit_code": 1, "output": "b"}'),
        script("c2", patch),
    )
    assert runs(home) == [('echo "a"', None, "a"), ("git\nstatus", 1, "b")]
    assert home.sessions()["s"][-1]["edit"] == f"{SHOP}/a.py"


def test_archiving_compressing_and_resuming_change_nothing_but_the_growth(home):
    path = home.codex("s", header("s"), turn("one", TURNS[0]))
    data, before = path.read_bytes(), home.json("sessions", "list")
    path.unlink()
    archived = home.write(f".codex/archived_sessions/{path.name}.zst", zstandard.compress(data))
    assert home.json("sessions", "list") == before
    archived.unlink()
    home.codex("s", data, turn("two", TURNS[1]))
    assert home.said() == {"s": ["one", "two"]}


@pytest.mark.parametrize("cut", [lambda data: data[:30], lambda data: b"not zstd at all"])
def test_a_broken_compressed_file_is_counted_and_the_rest_is_read(home, cut):
    good = home.codex("s", header("s"), turn("one"))
    home.write(".codex/sessions/rollout-broken.jsonl.zst", cut(zstandard.compress(good.read_bytes())))
    assert home.said() == {"s": ["one"]}
    assert home.json("status")["damaged"] == 1


def test_a_rollout_with_a_damaged_header_is_named_by_its_file(home):
    home.codex(PARENT, b'{"type": "session_m\n', turn("hello"))
    assert home.said() == {PARENT: ["hello"]}


def test_a_provider_that_numbers_its_calls_loses_none(home):
    def ran(command, exit):
        output = f"Exit code: {exit}\nOutput:\n"
        return [
            rollout("response_item", type="function_call", name="shell", call_id="call_0", arguments=command),
            rollout("response_item", type="function_call_output", call_id="call_0", output=output),
        ]

    home.codex("a", header("a"), turn("go"), ran('{"cmd": "ls"}', 0), ran('{"cmd": "make"}', 2))
    home.codex("b", header("b"), turn("go"), ran('{"cmd": "ls"}', 1))
    found = {name: [(step["run"], step["exit"]) for step in steps[1:]] for name, steps in home.sessions().items()}
    assert found == {"a": [("ls", 0), ("make", 2)], "b": [("ls", 1)]}
