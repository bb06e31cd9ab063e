"""Files that Cursor really wrote, where the shared folder is at hand."""

from collections import Counter
from datetime import UTC, datetime

from store.steps import Edit, Reply, Run, Say
from tests.daemon.hosts.cursor.support import IDE, entries, transcript
from tests.support import SHARED, needs_shared

pytestmark = needs_shared
SAMPLES = SHARED / "hosts/samples/cursor"


def tally(found):
    kinds = Counter(type(entry.step) for entry in found)
    return kinds[Say], kinds.total() - kinds[Say] - kinds[Reply], kinds[Run]


def test_the_transcripts_give_their_turns_calls_and_times(home):
    for month in ("04", "08"):
        transcript(home, month, (SAMPLES / f"transcript-2026-{month}.jsonl").read_bytes())
    found = entries(home)
    assert (tally(found["04"]), tally(found["08"])) == ((1, 10, 0), (1, 7, 2))
    assert (found["08"][0].step.text, found["08"][0].approximate) == ("ls", False)
    assert found["08"][0].at == datetime(2026, 8, 24, 20, 1, tzinfo=UTC).timestamp() * 1000
    assert {entry.result.status for entry in found["08"] if entry.result} == {"unknown"}
    assert all(entry.approximate for entry in found["04"])


def test_the_database_gives_its_chat_in_the_order_of_its_headers(home):
    path = home.write(IDE, data := (SAMPLES / "state-2025-10.vscdb").read_bytes())
    (found,) = entries(home).values()
    assert tally(found) == (2, 19, 0)
    assert [entry.at for entry in found] != sorted(entry.at for entry in found)
    assert [bool(entry.step.added) for entry in found if type(entry.step) is Edit] == [True]
    assert (path.read_bytes(), list(path.parent.iterdir())) == (data, [path])
