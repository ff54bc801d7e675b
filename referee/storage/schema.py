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
    """
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT UNIQUE, enrolled INTEGER NOT NULL,
    retired INTEGER NOT NULL DEFAULT 0, merged_into INTEGER
);
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, number INTEGER NOT NULL, listed INTEGER NOT NULL,
    touched INTEGER NOT NULL, decided INTEGER NOT NULL DEFAULT 0, stale INTEGER NOT NULL DEFAULT 1,
    game TEXT NOT NULL DEFAULT '', date TEXT NOT NULL DEFAULT '', title TEXT NOT NULL DEFAULT '',
    finished INTEGER NOT NULL DEFAULT 0, rated INTEGER NOT NULL DEFAULT 0, fingerprint TEXT,
    note TEXT NOT NULL DEFAULT '', words TEXT NOT NULL DEFAULT '', UNIQUE (kind, number)
);
CREATE INDEX items_in_order ON items (touched, listed, kind, game, date, words);
CREATE INDEX stale_items ON items (kind) WHERE stale AND listed;
CREATE INDEX items_by_fingerprint ON items (fingerprint) WHERE fingerprint NOT NULL;
CREATE TABLE item_players (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE, place INTEGER NOT NULL, role TEXT NOT NULL,
    member INTEGER, won INTEGER NOT NULL, points INTEGER, PRIMARY KEY (item, place)
) WITHOUT ROWID;
CREATE INDEX item_players_by_member ON item_players (member);
CREATE TABLE evenings (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL);
CREATE TABLE scorecards (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, evening INTEGER, photo INTEGER, body TEXT NOT NULL
);
CREATE INDEX scorecards_by_evening ON scorecards (evening);
CREATE TABLE tournaments (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL);
INSERT INTO items (kind, number, listed, touched, decided, game)
    SELECT 'match', id, status = 'listed', touched, touched, game FROM matches;
INSERT INTO items (kind, number, listed, touched) SELECT 'table', id, 1, 0 FROM keepsakes WHERE kind = 'table';
UPDATE notes SET value = '{"version": 1, "throwdown": ' || value || '}' WHERE key = 'throwdown';
""",
)
"""Each leads from one version of the format to the next. Add to them, and never change one."""
VERSION = len(MIGRATIONS)
