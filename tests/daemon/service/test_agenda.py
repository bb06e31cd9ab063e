from daemon.service.agenda import NEVER, Appends, Pace, Work


def test_a_busy_host_is_slowed_and_the_others_are_not():
    appends = Appends(Pace(settle=0))
    appends.charge("cursor", 0.1, 100)
    appends.add("cursor", "a", 100)
    assert (appends.due, appends.take()) == (100, ("cursor", {"a"}))
    appends.charge("cursor", 60, 100)
    for host in ("cursor", "claude"):
        appends.add(host, "b", 100)
    assert (appends.due, appends.take()[0], appends.due) == (100, "claude", 105)


def test_mining_rests_by_its_cost_unless_it_is_asked_for():
    work = Work(Pace())
    work.start(0)
    work.ask_soon(1)
    work.end(2, failed=False)
    assert work.due == 42
    work.ask(3)
    assert work.due == 3
    work.start(3)
    assert work.due == NEVER


def test_failures_back_off_whoever_asks():
    work, waits = Work(Pace()), []
    for _ in range(3):
        work.start(0)
        work.end(0, failed=True)
        work.ask(0)
        waits.append(work.due)
    assert waits == [2, 4, 8]
