import pytest

from tests.daemon.mining.declared.support import TABLES, entries, firing


@pytest.mark.parametrize("table", sorted(TABLES.glob("*.txt")), ids=lambda table: table.stem)
def test_each_sentence_fires_on_what_it_forbids_and_on_nothing_else(table):
    expected = {entry.text: entry.fires for entry in entries(table)}
    assert {entry.text: firing(entry.text, entry.fires + entry.silent) for entry in entries(table)} == expected
