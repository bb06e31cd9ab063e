"""The scored cases and the corpus of real sessions, where the shared folder is at hand."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import SHARED, Home, needs_shared

pytestmark = needs_shared


def tool(name, *args):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        [sys.executable, SHARED / "tools" / name, *args], env=environment, check=True, capture_output=True
    ).stdout


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    tool("corpus.py", folder)
    yield folder
    shutil.rmtree(folder)


def test_no_engine_case_is_wrong():
    score = json.loads(tool("score.py", "engine").splitlines()[-1])
    assert score["right"] > score["wrong"] == 0


def test_the_persons_turns_are_found(corpus):
    assert json.loads(tool("score.py", "turns", "--corpus", corpus).splitlines()[-1])["found"] >= 0.98


def test_every_project_is_read_and_a_second_sync_parses_nothing(corpus, tmp_path):
    for project in sorted(corpus.iterdir()):
        home = Home(tmp_path / project.name)
        home.environment["HOME"] = str(project / "home")
        first, second = (json.loads(home.spawn("sync", "--json").communicate()[0]) for _ in range(2))
        assert first["parsed"] == sum(path.stat().st_size for path in project.glob("home/.c[lou]*/**/*.jsonl"))
        assert (second["parsed"], second["replayed"], second["steps"]) == (0, 0, first["steps"])
        assert home.json("status")["unreadable"] == 0
