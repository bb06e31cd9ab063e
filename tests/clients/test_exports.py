import json
import shlex
from contextlib import chdir

import pytest

from tests.cli.rulebooks import command, propose
from tests.clients.model import Model, Shell
from tests.clients.runners import Claude, Codex
from tests.daemon.hook.support import live_fires
from tests.support import COMMAND, Home, header, repository, run, say, turn

RULE = command("No touching", "touch guarded", statement="Ask the owner first.")


@pytest.fixture(params=[Claude, Codex])
def client(request, home, tmp_path):
    """In a project to which someone else has exported."""
    shop, author = repository(home.path / "shop"), Home(tmp_path / "author")
    for number in range(4):
        author.claude(f"s{number}", say("draft the release notes"), run("git log"), run("git tag"), cwd=str(shop))
    author.codex("c", header("c", str(shop)), turn("Hello"))
    author.run("export", propose(author, RULE)["id"], "--out", shop, "--yes")
    author.run("export", "--out", shop, "--yes")
    with Model() as model, chdir(shop):
        yield request.param(home, model, shop)


def install_command(home, client):
    program = home.write("bin/rules", f'#!/bin/sh\nRULES_HOME={home.data} exec {shlex.join(COMMAND)} "$@"\n')
    program.chmod(0o755)
    client.environment["PATH"] += f":{program.parent}"


def turn_on(home, mode):
    (row,) = home.json("list")
    home.run("activate", row["id"], "--mode", mode, "--yes")


def test_without_rules_the_hooks_are_harmless_and_the_other_files_load(client):
    ran = client.run("Go on.", Shell("touch guarded"))
    assert (client.project / "guarded").exists()
    assert ran.news(RULE["statement"]) == [0]
    assert ran.news("draft-release-notes") == [0]
    assert "hook error" not in json.dumps(ran.requests).lower()


def test_the_project_s_hooks_deliver_a_rule_only_once_it_is_activated(home, client):
    install_command(home, client)
    home.run("sync")
    assert client.run("Before.", Shell("touch guarded early")).news(RULE["statement"]) == [0]
    turn_on(home, "block")
    assert client.run("After.", Shell("touch guarded late")).news(RULE["statement"]) == [0, 1]
    assert [(client.project / name).exists() for name in ("early", "late")] == [True, False]


def test_with_one_s_own_hooks_too_a_call_counts_once(home, client):
    install_command(home, client)
    home.run("setup", "--yes", "--no-service")
    turn_on(home, "pause")
    client.run("Twice.", Shell("touch guarded"), Shell("touch guarded"))
    assert [fire.action for fire in live_fires(home)] == ["paused", "overridden"]
