"""Cursor's rule files as sources of declared rules."""

import json

import pytest

from store.events import slug_of
from tests.daemon.hosts.cursor.support import asked, transcript, used
from tests.support import fires, git, repository

NO_YARN = "Never run `yarn add`.\n"
NO_LOG = "Never use `console.log`.\n"


def declared(home, files):
    """The rules that these files give, in a repository known only from a transcript."""
    top = repository(home.path / "shop")
    for name, text in files.items():
        home.write(f"shop/{name}", text)
    git(top, "add", ".")
    transcript(home, "c", asked("go"), used("Shell", command="ls", working_directory=str(top)), slug=slug_of(str(top)))
    return [row["rule"] for row in home.json("report", "--all")["proposals"] if row["origin"] == "declared"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".cursorrules", NO_YARN),
        (".cursor/rules/tools.mdc", f"---\ndescription: Never run `make`.\nglobs:\nalwaysApply: true\n---\n{NO_YARN}"),
        (".cursor/rules/js/tools.mdc", f"\ufeff---\nalwaysApply: true\n---\n\n- {NO_YARN}".replace("\n", "\r\n")),
    ],
)
def test_a_sentence_becomes_a_rule_that_names_its_file(home, name, text):
    (rule,) = declared(home, {name: text})
    assert fires(rule, {"run": "yarn add zod"})
    assert name in json.dumps(rule)


@pytest.mark.parametrize(
    "globs",
    [
        " src/**/*.ts, src/**/*.tsx",
        " src/**/*.ts,src/**/*.tsx",
        ' "src/**/*.ts, src/**/*.tsx"',
        " src/**/*.{ts,tsx}",
        ' ["src/**/*.ts", "src/**/*.tsx"]',
        "\n  - src/**/*.ts\n  - 'src/**/*.tsx'",
    ],
)
def test_globs_limit_a_rule_to_their_files(home, globs):
    (rule,) = declared(home, {".cursor/rules/ts.mdc": f"---\nglobs:{globs}\nalwaysApply: false\n---\n{NO_LOG}"})
    paths = ("src/a.ts", "src/ui/b.tsx", "scripts/c.ts", "src/d.js")
    assert [path for path in paths if fires(rule, {"edit": path, "added": "console.log(1)"})] == list(paths[:2])


def test_a_glob_with_no_folder_holds_at_any_depth(home):
    (rule,) = declared(home, {".cursor/rules/ts.mdc": f"---\nglobs: *.ts\n---\n{NO_LOG}"})
    assert fires(rule, {"edit": "src/ui/a.ts", "added": "console.log(1)"})
    assert not fires(rule, {"edit": "a.js", "added": "console.log(1)"})


def test_always_apply_outranks_globs(home):
    (rule,) = declared(home, {".cursor/rules/ts.mdc": f"---\nglobs: src/**\nalwaysApply: true\n---\n{NO_LOG}"})
    assert fires(rule, {"edit": "scripts/c.ts", "added": "console.log(1)"})


def test_a_nested_folder_of_rules_holds_below_its_parent(home):
    (rule,) = declared(home, {"web/.cursor/rules/ts.mdc": f"---\nalwaysApply: true\n---\n{NO_LOG}"})
    assert fires(rule, {"edit": "web/src/a.ts", "added": "console.log(1)"})
    assert not fires(rule, {"edit": "api/a.ts", "added": "console.log(1)"})
