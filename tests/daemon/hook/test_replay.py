import json
import shutil
from collections import Counter

import pytest

from tests.daemon.hook.feeding import compare, screenable
from tests.daemon.hook.support import ERROR, NAME, PIP, PRINT, ask, live_fires, replayed, turn_on
from tests.support import SAMPLES, SHARED, bash, needs_shared


def test_the_samples_fire_live_as_they_do_in_replay(home):
    for host in ("claude", "codex"):
        shutil.copytree(SAMPLES / host, home.path / f".{host}")
    fired, in_replay, sent = compare(home)
    assert fired == in_replay
    assert fired.total() > sent["sessions"] > 10


@needs_shared
@pytest.mark.parametrize(
    ("project", "screened"), [("hk", False), ("claude-code-log", False), ("claude-code-log", True)]
)
def test_real_sessions_fire_live_as_they_do_in_replay(home, tmp_path, project, screened):
    shutil.unpack_archive(SHARED / "corpus" / f"{project}.tar.xz", tmp_path / "corpus", filter="data")
    home.environment["HOME"] = str(next(tmp_path.glob("corpus/**/home")))
    fired, in_replay, sent = compare(home, screenable() if screened else None)
    assert fired == in_replay
    assert fired
    assert sent["screened"] or not screened


@needs_shared
@pytest.mark.parametrize("host", ["claude", "codex"])
def test_the_payloads_that_real_clients_sent_fire_as_their_transcripts_do(home, host):
    samples = shutil.copytree(SHARED / "hosts/samples" / host, home.path / f".{host}")
    error = {**ERROR, "matcher": {"event": "output", "content_rx": "^FAILED"}}
    edit = {**PRINT, "matcher": {"event": "edit", "content_rx": "21"}}
    turn_on(home, error, edit, {**NAME, "anchors": ["pnpm", "changelog"]}, {**PIP, **bash(command=["npm", "ls", "sh"])})
    payloads = [json.loads(line) for line in (samples / "hook-payloads.jsonl").read_text().splitlines()]
    for payload in payloads:
        ask(home, payload, host)
    hooked = {payload["session_id"] for payload in payloads if "prompt" in payload}
    fired = Counter((fire.session_id, fire.step, fire.rule, fire.detail) for fire in live_fires(home))
    assert fired.total() > 10
    assert fired == Counter(fire for fire in replayed(home) if fire[0] in hooked)
