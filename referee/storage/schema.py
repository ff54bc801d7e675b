"""The tables of the database, as the steps that made them."""

_FIRST_SCHEMA = """
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, game TEXT NOT NULL, date TEXT NOT NULL, touched INTEGER NOT NULL
);
CREATE INDEX matches_by_touch ON matches (touched);
CREATE TABLE events (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE, revision INTEGER NOT NULL,
    kind TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL, undo_to INTEGER, photo INTEGER, detail TEXT NOT NULL,
    PRIMARY KEY (match, revision)
);
CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE, seat INTEGER NOT NULL,
    name TEXT NOT NULL, holder TEXT, PRIMARY KEY (match, seat)
);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT, match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    kept INTEGER NOT NULL, bytes INTEGER NOT NULL, jpeg BLOB NOT NULL
);
CREATE INDEX photos_by_age ON photos (kept, id, bytes);
CREATE INDEX photos_by_match ON photos (match);
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
MIGRATIONS = (
    _FIRST_SCHEMA,
    """
CREATE TABLE keepsakes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, body TEXT NOT NULL, jpeg BLOB NOT NULL
);
CREATE INDEX keepsakes_by_kind ON keepsakes (kind, id);
""",
    """
ALTER TABLE matches ADD COLUMN status TEXT NOT NULL DEFAULT 'listed';
DROP INDEX photos_by_age;
DROP INDEX photos_by_match;
CREATE INDEX photos_by_match ON photos (match, bytes, kept);
CREATE TABLE guests (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, host INTEGER NOT NULL);
INSERT INTO guests (id, host) SELECT substr(key, 7), value GLOB '*true*' FROM notes WHERE key GLOB 'guest:*';
DELETE FROM notes WHERE key GLOB 'guest:*';
""",
    """
ALTER TABLE matches ADD COLUMN state TEXT;
DELETE FROM notes WHERE key GLOB 'handed-out:*';
""",
)
"""Each leads from one version of the format to the next. Add to them, and never change one."""
VERSION = len(MIGRATIONS)
