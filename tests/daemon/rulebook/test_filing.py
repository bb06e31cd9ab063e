"""Whatever is filed, turned on and retired, in whatever order."""

import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from daemon.engine.schema import Rule
from daemon.rulebook import book, demands, drafts, switching
from daemon.rulebook.filing import Desk
from daemon.settings import Settings
from daemon.sync import Sync
from store.database import open_store
from tests.cli.rulebooks import command
from tests.support import run

rules = st.builds(command, st.sampled_from("ABC"), st.sampled_from(["npm", "pip", "yarn"])).map(Rule.model_validate)
actions = st.lists(st.tuples(st.sampled_from(["file", "activate", "retire"]), rules, st.integers(0, 8)), max_size=12)


@given(actions)
def test_only_activating_turns_a_rule_on_and_no_title_is_on_twice(actions):
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "rules.db")) as store:
        Sync(store, Settings(), {"HOME": folder}).catch_up()
        for action, rule, place in actions:
            ids, on = list(book.entries(store)), book.active(store)
            if action == "file":
                desk = Desk(store, (), [drafts.written(rule)])
                desk.file()
                version = book.version(store)
                desk.file()
                assert (book.active(store), book.version(store)) == (on, version)
            elif ids and action == "activate":
                switching.activate(store, [ids[place % len(ids)]], "block")
            elif ids:
                switching.retire(store, [ids[place % len(ids)]], [])
            titles = [rule.title for rule in book.active(store).values()]
            assert len(titles) == len(set(titles))


@given(
    st.lists(st.sampled_from(["Use ", "never ", "`", "x y", ". ", ", not ", "\ue000", "run "]), min_size=1, max_size=30)
)
def test_a_demanded_command_is_never_empty(pieces):
    rule = Rule(title="T", statement="".join(pieces), delivery="session_context")
    assert all(demands.commands(rule))


def test_a_session_that_is_forgotten_while_the_person_decides_gives_no_example(home):
    home.claude("s", run("npm install zanzibar"))
    home.run("sync")
    with open_store(home.store) as store:
        desk = Desk(store, (), [drafts.written(Rule.model_validate(command("A", "npm")))])
        home.run("sessions", "forget", "s", "--yes")
        assert [(filing.outcome, filing.real_examples) for filing in desk.file()] == [("filed", 0)]
    assert not home.holds("zanzibar")
