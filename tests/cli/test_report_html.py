import re
import stat
from html.parser import HTMLParser

import pytest

from daemon.findings import demo
from tests.cli.browser import chromium
from tests.daemon.findings.stories import BAD, FORCE, GOOD, earlier, later, turn_on
from tests.support import run, say, wait_until

MARKUP = "</pre></script><script>window.owned=1</script><img src=x onerror=window.owned=1>{{7*7}}&lt;$(id)"
TROUBLE = "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"


class Parsed(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("chromium")) as opened:
        yield opened


def page(home, *options):
    home.run("report", "--all", "--html", path := home.path / "report.html", *options)
    return path


def busy_home(home):
    demo.write_home(home.path)
    earlier(home, [BAD, GOOD] * 6)
    turn_on(home, FORCE)
    later(home, [GOOD] * 6)


def hostile_home(home):
    nasty = f"git reset --hard '{MARKUP}\x1b[2J\u202e{'x' * 150}'"
    home.claude("s", say(f"Never use {MARKUP} here"), run(nasty), cwd='/home/ann/sh"><b>op')
    later(home, [GOOD])
    turn_on(home, {**FORCE, "title": '"><img src=x onerror=window.owned=1>`<i>`'})


def test_the_page_has_every_word_of_the_full_report(home):
    busy_home(home)
    shown = "".join(Parsed(page(home)).text.split())
    printed = home.run("report", "--all", "--full").output
    assert "Rules already on" in printed
    assert "Did friction shrink?" in printed
    labels = {"Seen", "evidence"}
    assert [word for word in re.findall(r"\w{3,}", printed) if word not in shown and word not in labels] == []


def test_weeks_are_drawn_with_activations_marked(home):
    busy_home(home)
    home.claude("wrong-clock", say("hello", timestamp="9999-12-30T12:00:00Z"))
    text = Parsed(page(home)).text
    assert "Friction per session, by week" in text
    assert text.count('"No force" was turned on') >= 3
    assert re.search(r"Week of \d+ \w+( \d+)?: \d+ of \d+ sessions", text)


def test_a_transcript_stays_text(home):
    hostile_home(home)
    path = page(home)
    parsed = Parsed(path)
    names = [tag for tag, _ in parsed.tags]
    assert MARKUP in parsed.text
    assert names.count("script") == 1
    assert {"img", "b", "i"}.isdisjoint(names)
    assert all(attributes.get("href", "#").startswith("#") and "src" not in attributes for _, attributes in parsed.tags)
    assert not re.search("[\x1b\u202e]", path.read_text())


def test_with_no_sessions_the_page_says_so(home):
    assert "session was found" in Parsed(page(home)).text


def test_the_page_is_private_and_replaces_only_a_page(home):
    path = page(home, "--demo")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert home.json("report", "--html", path)["proposals"] == []
    assert "made up" not in path.read_text()
    notes = home.write("CLAUDE.md", "Mine")
    assert "is not a page" in home.run("report", "--html", notes, exit_code=1).output
    assert notes.read_text() == "Mine"


@pytest.mark.parametrize(
    ("name", "exit_code", "message"),
    [("missing/report.html", 1, "a folder that you can write to"), (".", 2, "directory"), ("--full", 2, "a file name")],
)
def test_a_bad_file_name_is_named(home, name, exit_code, message):
    assert message in home.run("report", "--html", name, exit_code=exit_code).output


def test_in_a_browser_a_rule_unfolds_and_its_command_is_copied_with_no_error_or_request(home, tab):
    busy_home(home)
    tab.open(path := page(home))
    is_shown = "document.querySelector('article pre').checkVisibility()"
    assert not tab.value(is_shown)
    tab.click("article summary")
    assert tab.value(is_shown)
    tab.click("button.copy")
    wait_until(lambda: tab.value("document.querySelector('button.copy').textContent") == "Copied")
    command = tab.value("getSelection().toString()").split()
    assert command[:2] == ["rules", "propose"]
    home.run(*command[1:], "--yes")
    assert tab.heard(*TROUBLE) == []
    assert [each["request"]["url"] for each in tab.heard("Network.requestWillBeSent")] == [path.as_uri()]


def test_in_a_browser_it_fits_a_phone_follows_the_theme_and_runs_no_other_script(home, tab):
    hostile_home(home)
    busy_home(home)
    path, backgrounds = page(home), set()
    for scheme in ("light", "dark"):
        tab.open(path, width=360, scheme=scheme)
        tab.value("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert tab.value("document.documentElement.scrollWidth") <= 360
        backgrounds.add(tab.value("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    assert tab.heard(*TROUBLE) == []
    tab.value("document.body.append(Object.assign(document.createElement('script'), {text: 'window.owned = 1'}))")
    assert tab.value("window.owned") is None
