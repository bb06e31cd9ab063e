import tomllib

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from daemon.engine.schema import Rule
from daemon.findings.exports import bodies, markdown, rulefiles
from daemon.findings.exports.items import Item
from daemon.mining import catalogue, declared
from daemon.rulebook import marks

PIECES = [
    "<script>",
    "`",
    "``",
    "![a](b)",
    "[a]: b",
    "*",
    "_",
    "#",
    "1.",
    "-",
    "\n",
    " ",
    "\\",
    "@x.md",
    "!",
    "&lt;",
    "a",
]
markup = st.lists(st.sampled_from([*PIECES, "-->", "'''", "'", '"', markdown.END])).map("".join)


@given(markup)
def test_markup_stays_text(text):
    line = markdown.text(f"{text} a")
    tokens = MarkdownIt().parse(f"- {line}\n  {markdown.comment('id', ' '.join(text.split()))}\n")
    assert [token.type for token in tokens if not token.nesting] == ["inline", "html_block"]
    assert {child.type for token in tokens for child in token.children or ()} <= {"text", "code_inline"}
    assert tokens[-3].content.count("-->") == 1
    assert "!`" not in line


def test_a_mention_imports_no_file():
    assert not list(declared.imports(markdown.text("Read @notes.md first")))


@given(markup, markup)
def test_a_second_export_replaces_its_own_entry_and_nothing_else(first, second):
    def entry(id, text):
        return {id: [f"- {markdown.text(text)}", f"  {markdown.comment(id)}"]}

    def block(entries, old=b"Mine\n"):
        return markdown.with_block(old, "## Ours", entries)

    both = block(entry("a", "old") | entry("b", second))
    assert block(entry("a", first), both) == block(entry("a", first) | entry("b", second))


def as_read_back(rule):
    return Rule.model_validate(tomllib.loads(rulefiles.content(Item("id", rule, "Evidence."), None).decode()))


@given(markup)
def test_a_rule_file_loads_as_the_same_rule(text):
    examples = {"fires": [[{"say": text}, {"run": f"{text}a"}]]}
    rule = Rule(title="T", statement=f"{text}a", anchors=[f"{text}a"], examples=examples)
    assert as_read_back(rule) == rule


def test_every_built_in_check_can_be_shared_whole():
    for check in catalogue.checks():
        shared = as_read_back(bodies.shareable(check.rule, None))
        assert (marks.check(shared), shared.statement) == (marks.check(check.rule), check.rule.statement)
