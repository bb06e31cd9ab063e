import pytest

from daemon.mining.instructions import corrections
from store.snapshots import Written
from tests.daemon.mining.declared.support import compiled

FAILED, REPAIR = "npm test -- --runInBand", "npm test"


def corrected(text, failed=FAILED, repair=REPAIR):
    found = corrections.of(compiled(text).prescribed, failed, repair)
    return found and found[1]


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("Run the tests with `{}`.", "Run the tests with `npm test`."),
        ("To test, run `{}` on a full moon.", "To test, run `npm test` on a full moon."),
        ("The test command is `{}`.", "The test command is `npm test`."),
        ("- Test: `{}`", "Test: `npm test`"),
        ("- `{}`: runs the tests", "`npm test`: runs the tests"),
        ("- `{}` - all tests", "`npm test` - all tests"),
        ("- **Test**: `cd web && {}`", "Test: `cd web && npm test`"),
        ("| Task | Command |\n|-|-|\n| Test | `{}` |", "Task: Test; Command: `npm test`"),
        ("## Commands\n```bash\nnpm ci\n$ {}   # all tests\n```", "`npm test`"),
        ("## Commands\n```\nnpm ci\n```\n```sh\nnpm test \\\n  -- --runInBand\n```", "`npm test`"),
        ("- One file: `{} <file>`", "One file: `npm test <file>`"),
        ("- Watch: `npm test -- --watch`\n- All: `{}`", "All: `npm test`"),
    ],
)
def test_a_command_is_corrected_wherever_it_is_given(text, correction):
    assert corrected(text.format(FAILED)) == correction


@pytest.mark.parametrize(
    ("given", "failed", "repair", "correction"),
    [
        ("pytest", "pytest -q tests/a.py", "uv run pytest -q tests/a.py", "uv run pytest"),
        ("pytest tests/x.py", "pytest tests/a.py", "uv run pytest tests/a.py", "uv run pytest tests/x.py"),
        ("pytest -n auto -q", "pytest tests/a.py -n auto", "pytest tests/a.py", "pytest -q"),
        ("ruff check --format json", "ruff check . --format json", "ruff check . --out json", "ruff check --out json"),
        ("npm run typecheck", "npm run typecheck 2>&1 | tail", "npm run types 2>&1 | tail", "npm run types"),
    ],
)
def test_the_agent_need_not_have_copied_it_to_the_letter(given, failed, repair, correction):
    assert corrected(f"- Check: `{given}`", failed, repair) == f"Check: `{correction}`"


@pytest.mark.parametrize(
    "text",
    [
        "Never run `{}`.",
        "Do NOT:\n- Run `{}`",
        "## Never\n```\n{}\n```",
        "```bash\n# Wrong\n{}\n# Right\nnpm test\n```",
        "```bash\n{} # never run this\n```",
        "Use `npm test`, not `{}`.",
        "`{}` no longer works.",
        "CI runs `{}`.",
        "- Test: `npm test`",
        "- Bench: `npm run bench -- --runInBand`",
    ],
)
def test_text_that_does_not_give_the_failing_part_is_not_blamed(text):
    assert corrected(text.format(FAILED)) is None


def test_a_program_that_is_only_described_is_not_blamed():
    assert corrected("The shop is written with `python`.", "python a.py", "python3 a.py") is None


def test_a_prefix_for_every_command_gets_an_exception():
    correction = "Prefix every command with `rtk`, except `bun`: `rtk bun` fails, so run `bun test`."
    assert corrected("Prefix every command with `rtk`.", "rtk bun test", "bun test") == correction


def test_a_line_of_a_block_has_its_own_date():
    written = tuple(Written(f"{line}" * 7, line) for line in range(5))
    given = compiled("# Commands\n```\nnpm ci\nnpm test\n```", written=written).prescribed
    assert [(each.sentence.text, each.sentence.since) for each in given] == [("`npm ci`", 2), ("`npm test`", 3)]
