"""What the real clients wrote gives what really happened."""

import shutil

import pytest

from tests.support import SAMPLES, SHARED, needs_shared


@pytest.fixture(
    params=[SAMPLES, pytest.param(SHARED / "hosts" / "samples", marks=needs_shared)], ids=["trimmed", "whole"]
)
def read(request, home):
    def read(name):
        target = home.path / f".{name.partition('-')[0]}"
        shutil.copytree(request.param / name, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
        sessions = home.sessions()
        assert home.json("status")["damaged"] == 0
        return {id[:13]: [brief(step) for step in steps if "reply" not in step] for id, steps in sessions.items()}

    return read


def brief(step):
    kind = next(iter(step))
    main = "" if kind == "interrupt" else step[kind].removeprefix("/home/dev/shop/")
    outcome = step.get("exit") or step.get("status", "").replace("ok", "")
    return " ".join(filter(None, ["subagent" * step.get("subagent", False), kind, main, outcome and f"[{outcome}]"]))


def blocked(steps):
    return [
        step.removeprefix("run touch /tmp/probe-").split()[0]
        for step in steps
        if step.endswith("[blocked]") and "touch" in step
    ]


@pytest.mark.parametrize("name", ["claude", "claude-2.1.197"])
def test_claude_code(read, name):
    sessions = read(name)
    assert sessions["00000001-0000"] == [
        "prompt Add a tax helper and run the checks.",
        *("run echo ok", "run ls", "run sh check.sh [3]", "run grep nothing cart.py", "run sh check.sh | tail -1"),
        *("edit tax.py", "edit tax.py", "edit tax.py [failed]", "run git push origin main [blocked]"),
        *("run seq 1 20000", "run seq 1 20000; exit 4 [4]", "skill release"),
        *("prompt No, use pnpm instead of npm.", "run echo pnpm", "prompt Carry on after compaction."),
    ]
    assert sessions["00000002-0000"] == ["prompt Try another way in a fork.", "run echo fork"]
    assert blocked(sessions["00000003-0000"]) == ["deny", "ask", "extrakey", "exit2"]
    assert not [step for step in sessions["00000003-0000"] if "rejected" in step or "HOOK_" in step]
    assert sessions["00000004-0000"] == [
        *("prompt Delegate the count.", "tool Agent", "subagent run ls *.py", "prompt Hit an API error.")
    ]
    stopped = "interrupted" if name == "claude" else "rejected"  # the older client records both alike
    assert sessions["00000005-0000"] == [
        *("say Install the dependencies.", "run npm install left-pad [rejected]", "say never use npm here, use pnpm"),
        *("say Remove the cart module.", "run rm cart.py [rejected]", "interrupt"),
        *("say Run the slow job.", f"run sleep 1; sh -c 'sleep 25' [{stopped}]", "interrupt"),
        *("say Think for a long time.", "run echo thinking", "interrupt"),
        *("say Run the short job.", "run sh -c 'sleep 4'", "say also, keep the changelog current"),
        *("say Start a background job.", "run sh -c 'sleep 2; exit 5' [5]"),
        *("say Check with a hook question.", "run sh check.sh # probe-ask [3]", "run echo probe-system"),
        *("skill release", "tool !"),
    ]
    assert sessions["45b98fcb-263e" if name == "claude" else "e22acc16-d47e"] == ["say A fresh start."]
    assert len(sessions) == (9 if name == "claude" else 6)


def test_claude_code_hook_transports_rewind_and_insights(read):
    sessions = read("claude")
    assert sessions["00000006-0000"][1:] == [
        *("run echo via-http [blocked]", "run echo via-mcp [blocked]", "run echo a && git status"),
        *("run ls cart.py", "run cat cart.py [blocked]"),
    ]
    assert [step for step in sessions["00000009-0000"] if step.startswith("say")] == [
        *("say First prompt.", "say Second prompt.", "say Second prompt. Edited.", "say Cancelled at once.")
    ]
    assert sessions["00000010-0000"] == ["prompt A long first turn.", "prompt A second turn."]


FIRST_TURN = [
    *("prompt Add a tax helper and run the checks. $release", "skill release"),
    *("run echo ok", "run sh check.sh [3]", "run cat cart.py", "edit tax.py", "edit tax.py", "edit tax.py [failed]"),
    *("run git push origin main [blocked]", "run touch /home/dev/outside [1]", "run seq 1 20000"),
]
DIRECT = [*FIRST_TURN, "prompt Run a slow check.", "run sleep 2; exit 5 [5]"]


def interactive(refusal, *own_command):
    return [
        *("say Install the dependencies.", f"run npm install left-pad [{refusal}]", "interrupt"),
        *("say never use npm here, use pnpm", "run echo approved"),
        *("say Run the slow job.", "run sleep 25 [interrupted]", "interrupt"),
        *("say Run the short job.", "run sleep 5", "say also, keep the changelog current"),
        *("say afterwards, bump the version", "run echo probe-system", "run echo probe-ask", "run echo probe-garbage"),
        *(*own_command, "say Carry on after compaction."),
    ]


def test_codex(read):
    sessions = read("codex")
    probes = sessions.pop("01a2d74a-80c4")
    assert blocked(probes) == ["deny", "exit2"]
    assert "run echo rewritten" in probes
    assert [step for step in probes if step.startswith(("prompt", "say"))] == [
        *("prompt Exercise the hooks. probe-context", "prompt Plain hook output. probe-plain")
    ]
    assert sessions == {
        "01a2d74a-3ac9": [*FIRST_TURN, "prompt No, use pnpm instead of npm.", "run echo one", "run sh check.sh [3]"],
        "01a2d74a-5c25": ["prompt Try another way in a fork.", "run echo fork"],
        "01a2d74a-64bd": DIRECT,
        "01a2d74a-9e17": [
            "prompt Delegate the count.",
            "tool spawn_agent",
            "tool wait_agent",
            "subagent run ls *.py [2]",
        ],
        "01a2d74a-aa53": interactive("rejected", "tool !"),
        "01a2d74b-20d5": ["prompt A session to archive."],
        "01a2d74b-2404": ["prompt A session to compress."],
        "01a2d74b-2700": ["prompt A session to compress and resume.", "prompt Wake up."],
        "01a2d74b-6677": [
            *("say First prompt.", "run echo first", "say Second prompt.", "run echo second"),
            "say Second prompt. Edited.",
        ],
        "01a2d74b-d4e8": ["say A new session."],
    }


@pytest.mark.parametrize(
    "names", [["codex-0.135.0"], ["codex-0.135.0-migrated"], ["codex-0.135.0", "codex-0.135.0-migrated"]]
)
def test_legacy_codex_is_the_same_before_and_after_its_migration(read, names):
    for name in names:
        assert read(name) == {"01a2d748-9c28": DIRECT, "01a2d748-c8d2": interactive("interrupted")}
