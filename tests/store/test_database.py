import stat

import pytest
from sqlite_utils import Migrations

from store import database, format
from store.migrations import create_log, migrations
from tests.support import say


def test_the_store_is_private(home):
    home.run("sync")
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [home.data, *home.data.iterdir()]} == {0}


def test_status_knows_every_migration_by_name(home):
    with database.open_store(home.store) as store:
        assert tuple(migration.name for migration in migrations.applied(store.db)) == format.MIGRATIONS


def test_a_migration_lands_whole_or_not_at_all(home, monkeypatch):
    home.claude("s", say("hello"))
    home.run("sync")
    later = Migrations("rules")
    later()(create_log)

    @later()
    def fails_midway(db):
        db.execute("DELETE FROM events")
        raise RuntimeError("midway")

    with monkeypatch.context() as patch:
        patch.setattr("store.migrations.migrations", later)
        patch.setattr(format, "MIGRATIONS", (*format.MIGRATIONS, "fails_midway"))
        with pytest.raises(RuntimeError, match="midway"):
            home.run("sync")
    assert home.said() == {"s": ["hello"]}


def newer(home):
    home.query("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('rules', 'from_the_future')")


def overwritten(home):
    home.store.write_bytes(b"not a database" * 500)


def truncated(home):
    home.store.write_bytes(home.store.read_bytes()[:10_000])


@pytest.mark.parametrize("command", ["sync", "report", "status"])
@pytest.mark.parametrize(
    ("harm", "message"), [(newer, "newer version"), (overwritten, "damaged"), (truncated, "damaged")]
)
def test_a_newer_or_damaged_store_is_never_written_to(home, command, harm, message):
    home.run("sync")
    harm(home)
    home.claude("s", say("hello"))
    before = home.store.read_bytes()
    assert message in home.run(command, exit_code=1).output
    assert home.store.read_bytes() == before
