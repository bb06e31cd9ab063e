import io

import pytest

from cli import bars
from daemon import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "waited", "total", "is_shown"),
    [(Terminal, True, 3, True), (Terminal, False, 3, False), (Terminal, True, 1, False), (io.StringIO, True, 3, False)],
    ids=["long", "short", "already done", "piped"],
)
def test_a_bar_is_for_work_that_a_person_is_still_waiting_for(monkeypatch, stream, waited, total, is_shown):
    monkeypatch.setattr("sys.stderr", screen := stream())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(bars, "_STARTED", float("-inf" if waited else "inf"))
    earlier = progress.display.set(bars.Bars().shown)
    try:
        assert list(progress.counted("replay", range(total), total)) == list(range(total))
    finally:
        progress.display.reset(earlier)
    assert ("Replaying rules" in screen.getvalue()) == is_shown
