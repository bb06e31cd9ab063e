import json
import re
import textwrap

from daemon.lessons import questions
from daemon.lessons.facets import Facet
from daemon.lessons.shapes import tried
from daemon.lessons.topics import Topic
from daemon.service import skill

ONLY = ("--yes", "--no-hooks", "--no-service")
FILE = ".claude/skills/rules-sweep/SKILL.md"


def example(text):
    return json.loads(textwrap.dedent("".join(re.findall(r"^    .*\n", text, re.MULTILINE))))


def test_it_is_installed_for_the_hosts_that_are_there_and_removed_without_a_trace(home):
    (home.path / ".claude").mkdir()
    home.write(".codex/skills/mine/SKILL.md", "Mine")
    before = sorted(home.path.glob(".c*/**/*"))
    assert len(home.json("setup", *ONLY)["changes"]) == 2
    assert (home.path / FILE).read_text().startswith("---\nname: rules-sweep\n")
    assert home.json("setup", *ONLY)["changes"] == []
    home.run("setup", "--remove", *ONLY)
    assert sorted(home.path.glob(".c*/**/*")) == before


def test_a_persons_skill_of_that_name_is_left_alone(home):
    file = home.write(FILE, "Mine")
    assert "--no-skill" in home.run("setup", *ONLY, exit_code=1).output
    home.run("setup", "--remove", *ONLY)
    assert file.read_text() == "Mine"


def test_the_examples_that_readers_are_shown_are_valid():
    assert Facet.model_validate(example(skill.text())[0]).lessons
    for check in example(questions.prompt("shaping"))["checks"]:
        assert tried(check, {check["id"]: Topic(check["id"], "standard", "Log.", "asserted", ())}).problems == ()


def test_every_option_that_it_names_exists(home):
    commands = re.findall(r"`rules (sessions \w+|\w+)([^`]*)`", skill.text())
    assert len(commands) > 8
    for command, rest in commands:
        help = home.run(*command.split(), "--help").output
        assert all(option in help for option in re.findall(r"--[\w-]+", rest))
