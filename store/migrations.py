"""The tables that cannot be derived. Add a migration, and its name to `format.MIGRATIONS`; never edit one."""

from sqlite_utils import Database, Migrations

migrations = Migrations("rules")


@migrations()
def create_log(db: Database) -> None:
    db.executescript("""
        CREATE TABLE events (
            seq INTEGER PRIMARY KEY,
            key INTEGER NOT NULL UNIQUE,
            kind TEXT NOT NULL,
            version INTEGER NOT NULL,
            session INTEGER,
            body BLOB NOT NULL
        );
        CREATE INDEX events_of_session ON events (session) WHERE session IS NOT NULL;
        CREATE INDEX events_of_kind ON events (kind) WHERE kind != 'step';
        CREATE TABLE sources (
            key INTEGER PRIMARY KEY,
            host TEXT NOT NULL,
            path TEXT NOT NULL,
            stamp TEXT NOT NULL,
            parser TEXT NOT NULL,
            session INTEGER,
            damaged INTEGER NOT NULL,
            error TEXT NOT NULL,
            gone_at INTEGER,
            position BLOB
        );
        CREATE INDEX sources_of_session ON sources (session);
        CREATE TABLE projections (name TEXT PRIMARY KEY, version TEXT NOT NULL, position INTEGER NOT NULL);
        CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    """)
