import os

import pytest

from daemon.hosts import claude
from daemon.service import shapes
from tests.support import say


def history(home, newer):
    for n in range(6):
        records = [record for at in range(30) for record in (newer(at) if n >= 3 else [say(f"turn {at}")])]
        os.utime(home.claude(f"s{n}", *records), (n + 1, n + 1))


@pytest.mark.parametrize(
    ("newer", "expected"),
    [
        (lambda at: [{**say("hi"), "type": "human"}], "100% of the records in its newest transcripts are of new kinds"),
        (lambda at: [{**say("hi"), "message": 5}], "do not have the shape that we know"),
    ],
)
def test_doctor_reports_a_changed_format(home, newer, expected):
    history(home, newer)
    assert expected in home.run("doctor", exit_code=1).output


def test_new_bookkeeping_is_no_problem(home):
    history(home, lambda at: [say("hi"), {"type": "heartbeat"}])
    assert shapes.drift(claude, home.environment) is None
