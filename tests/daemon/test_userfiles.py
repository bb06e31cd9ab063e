import pytest

from daemon import userfiles
from daemon.rulebook import files
from store.errors import RulesError
from tests.daemon.hook.support import NPM


@pytest.mark.parametrize(
    ("name", "text", "remedy"),
    [
        ("a.json", "\n", "empty"),
        ("a.json", '```json\n{"a": 1}\n```', "fence"),
        ("a.toml", "```toml\na = 1\n```", "fence"),
        ("a.json", '\ufeff{\r\n  // why\r\n  "a": 1}', "comment"),
        ("a.json", '{"a": [1, 2,\n]}', "comma"),
        ("a.json", '{"a": “b”}', "straight"),
        ("a.json", r'{"a": "\d"}', "backslash"),
        ("a.toml", "a =\xa01", "no-break"),
        ("a.toml", "a = 1\rb = 2\r", "line ends"),
        ("a.json", '{"a" 1}', "Fix that place"),
    ],
)
def test_a_file_that_does_not_parse_gets_the_remedy_for_its_cause(home, name, text, remedy):
    with pytest.raises(RulesError) as refused:
        userfiles.read(home.write(name, text))
    assert remedy in refused.value.remedy


def test_titles_that_look_alike_are_the_same():
    assert files.parse(NPM | {"title": "No\xa0npm at the\ncafe\u0301"}, "").title == "No npm at the café"


def test_names_joined_by_commas_are_not_taken_for_one_repository():
    with pytest.raises(RulesError, match="would match nothing"):
        files.parse(NPM | {"scope_repos": "shop, blog"}, "")
