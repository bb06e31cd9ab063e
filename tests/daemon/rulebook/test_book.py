from daemon.engine.schema import Rule
from daemon.rulebook import book, standing
from store.database import open_store


def rule(title="No npm", command=("npm", "npx"), **fields):
    return Rule(title=title, statement="Use pnpm.", matcher={"event": "bash", "command": command}, **fields)


def test_every_change_counts_even_a_repeated_one_in_the_same_millisecond(home, monkeypatch):
    monkeypatch.setattr(book, "now", lambda: 1)
    with open_store(home.store) as store, book.changing(store):
        book.file(store, book.Entry("a", rule(mode="block"), "written"))
        assert book.active(store) == {}
        versions = {book.version(store)}
        for mode in ("pause", "block", "pause"):
            book.activate(store, "a", mode)
            versions.add(book.version(store))
        assert len(versions) == 4
        assert book.active(store)["a"].mode == "pause"
        book.retire(store, "a", "it nags")
        assert book.active(store) == {}
        assert book.entries(store)["a"].history[-1] == (1, "retired", "it nags")


def test_a_dismissal_covers_the_twins_of_a_candidate_and_no_other_rule(home):
    with open_store(home.store) as store, book.changing(store):
        book.dismiss(store, "a", rule(scope_repos="shop"), "observed")
        answered = standing.load(store)
    assert answered.of("a", rule("Better title", "npm install")).state == "retired"
    assert answered.of("b", rule("Same check", ("npx", "npm"))).id == "a"
    assert answered.of("b", rule("no NPM!", "npm ci")).id == "a"
    assert answered.of("b", rule(scope_repos="blog")) is None
    assert answered.of("b", rule("No yarn", "yarn")) is None
