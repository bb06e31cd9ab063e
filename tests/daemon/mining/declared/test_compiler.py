import subprocess
import sys

import pytest

from store.snapshots import Written
from tests.daemon.mining.declared.support import compiled

FILE = """# Shop

## Before committing
- Run `make lint`

## Never
- Edit `gen/`
- Use `git push --force`
"""


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        *(FILE.replace("\n- ", f"\n{marker}") for marker in ("* ", "+ ", "1. ", "1) ", "• ", "- [ ] ", "-\t")),
        FILE.replace("## Never", "NEVER\n-----").replace("## Before committing", "**Before Committing:**"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_checks(saved):
    titles = ["Run make lint before committing", "Do not edit gen/", "Do not run git push --force"]
    assert [check.rule.title for check in compiled(saved).checks] == titles


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("## Never\n- Edit `gen/`", "Never: Edit `gen/`"),
        ("`gen/` is generated. Do not edit it.", "`gen/` is generated. Do not edit it."),
        ("- `key.pem` is private\n  - Never commit this file", "`key.pem` is private: Never commit this file"),
        ("| Avoid | Use |\n|-|-|\n| `npm` | `pnpm` |", "Avoid: `npm`; Use: `pnpm`"),
        ("## Before pushing\n```\nmake ci\n```\nOr combined: `make ci`", "Before pushing: `make ci`"),
    ],
)
def test_a_quote_makes_sense_alone(text, quote):
    assert [check.declaration.text for check in compiled(text).checks] == [quote]


def test_a_rule_cites_its_heading_and_the_commit_of_its_own_line():
    written = (Written("aaaaaaa", 1), Written("bbbbbbb", 2))
    (check,) = compiled("# Git\nNever run `git stash`.", written=written).checks
    assert (check.rule.source_ref, check.declaration.since) == ("CLAUDE.md@bbbbbbb#Git", 2)


def test_a_directive_that_is_left_says_why_and_narrative_is_not_listed():
    (left,) = compiled("The shop sells tea. Never run `make seed` on a full moon.").left
    assert left.text == "Never run `make seed` on a full moon."
    assert '"on a full moon"' in left.why_not


def test_one_short_sentence_compiles_only_a_small_part_of_the_grammar():
    script = """
import re
from daemon.mining import declared
real, sizes = re.compile, []
re.compile = lambda pattern, flags=0: sizes.append(len(pattern)) or real(pattern, flags)
assert declared.shape("Never run git push --force.")
print(max(sizes))
"""
    longest = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert int(longest) < 4000  # those that name parts of a repository have up to 30,000 characters


@pytest.mark.parametrize(
    "text",
    [
        "Always enabled: runs on every build.",
        "Errors are logged but do not stop the build.",
        "The `jq` command must be in PATH.",
        "We use the SMB backend, not NFS.",
        "Use `--host 0.0.0.0` to accept remote connections.",
        "To work against the local API, update `.env`.",
    ],
)
def test_a_description_or_a_how_to_is_not_listed_as_a_directive(text):
    assert compiled(text)[:2] == ([], [])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Never read a whole file to explore. It is fine if it is short.", "names no command"),
        ("`opendir` must return a handle.", "words around that were not understood"),
        ("Never suggest storing `privateKey` in the browser.", "words around that were not understood"),
        ("Always prefix commands with `rtk`. It is always safe to use.", "nearly every command"),
        ("## Glossary\n| Use | Avoid |\n|-|-|\n| `userId` | `uid` |\n| `orgId` | `oid` |", "table of terms"),
    ],
)
def test_the_reason_is_true_of_the_sentence(text, reason):
    (left,) = compiled(text).left
    assert reason in left.why_not
