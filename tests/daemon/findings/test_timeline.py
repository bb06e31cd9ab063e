from random import Random

import pytest

from daemon.findings.timeline import Timeline
from daemon.ingest.history import SessionRow


@pytest.mark.parametrize("seed", range(20))
def test_the_index_answers_as_a_search_of_every_session_does(seed):
    random = Random(seed)
    ends = sorted(random.choices(range(10), k=random.randrange(15)))
    keys = random.sample(range(20), len(ends))
    rows = [
        SessionRow(key, "", "claude", random.choice(["Shop", "api"]), "", "", 0, ended, 1, 1, 1, 0, "")
        for key, ended in zip(keys, ends, strict=True)
    ]
    timeline, at, some = Timeline(rows), random.randrange(10), set(random.sample(range(20), 8))
    assert timeline.in_repos([]) == rows
    assert timeline.in_repos(["SHOP"]) == [row for row in rows if row.repo == "Shop"]
    assert timeline.since(at) == [row for row in rows if row.ended >= at]
    assert timeline.around(at) == ([r for r in rows if r.ended <= at], [r for r in rows if r.ended > at])
    assert timeline.where(some) == [row for row in rows if row.key in some]
