import pytest

from daemon import settings, userfiles
from store.errors import RulesError
from tests.support import header, say, turn


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ('exclude = "shop, blog"', "List them"),
        ('exclude = ["./shop"]', "full path"),
        ('exclude = ["$HOME/shop"]', "full path"),
        ('aliases = {shop = ""}', "aliases.shop"),
    ],
)
def test_an_entry_that_could_match_nothing_is_refused(tmp_path, text, remedy):
    (path := tmp_path / "settings.toml").write_text(text)
    with pytest.raises(RulesError, match=remedy):
        settings.load(path)


def test_a_broken_link_is_not_taken_for_no_settings(tmp_path):
    (path := tmp_path / "settings.toml").symlink_to("moved.toml")
    with pytest.raises(RulesError, match="Cannot read"):
        settings.load(path)


@pytest.mark.parametrize("name", ["shop", "Shop/", "ann/shop", "example.com/ann/shop"])
def test_an_excluded_repository_is_never_stored_by_any_of_its_names(home, name):
    home.settings(f'exclude = ["{name}"]')
    home.codex("c", header("c", git={"repository_url": "git@example.com:ann/shop.git"}), turn("the merger plan"))
    home.run("sync")
    assert not home.holds("merger")


def test_a_deleted_subfolder_of_an_excluded_repository_is_not_stored(home):
    home.settings('exclude = ["shop", "ann"]')
    home.claude("a", say("the merger plan"), cwd="/home/ann/shop/api")
    home.claude("b", say("a new post"), cwd="/home/ann/blog")
    assert home.repos() == {"b": "blog"}
    assert not home.holds("merger")


def test_yaml_is_named_as_the_cause(tmp_path):
    (path := tmp_path / "rule.yml").write_text("title: A")
    with pytest.raises(RulesError, match="is YAML"):
        userfiles.read(path)
