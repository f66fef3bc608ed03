-- The truth: revisions, versions, heads and the operation log.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- `body` is canonical JSON under its SHA-256, or NULL once purged. `turn` and the times, in
-- microseconds, are derived from it.
CREATE TABLE revisions (
    n INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    type TEXT NOT NULL,
    item TEXT NOT NULL,
    created_at INTEGER,
    turn INTEGER NOT NULL DEFAULT 0,
    expires_at INTEGER,
    body BLOB
);
CREATE INDEX revisions_by_item ON revisions (item);
CREATE INDEX revisions_by_time ON revisions (created_at, turn, item);
CREATE INDEX revisions_by_expiry ON revisions (expires_at) WHERE expires_at IS NOT NULL;

-- A body lists every change, so it is kept apart from what `log` reads.
CREATE TABLE version_bodies (version INTEGER PRIMARY KEY, body BLOB NOT NULL);

-- All but `line` and `message` is derived from the body. `toggled` is the bitmap of the revisions
-- that entered or left the head.
CREATE TABLE versions (
    n INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    line INTEGER NOT NULL,
    number INTEGER NOT NULL,
    parent INTEGER,
    merged INTEGER,
    restores INTEGER,
    reverts INTEGER,
    stepped INTEGER NOT NULL,
    time TEXT NOT NULL,
    author TEXT NOT NULL,
    via TEXT NOT NULL,
    action TEXT NOT NULL,
    message TEXT NOT NULL,
    added INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    toggled BLOB NOT NULL,
    UNIQUE (line, number)
);
CREATE INDEX versions_with_links ON versions (n) WHERE coalesce(merged, restores, reverts) IS NOT NULL;

-- A deleted head keeps its row, with `folded` NULL, because its versions stay.
CREATE TABLE heads (
    n INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded TEXT UNIQUE,
    version INTEGER NOT NULL,
    base INTEGER
);

-- `head` is the one through which the version was named.
CREATE TABLE tags (folded TEXT PRIMARY KEY, name TEXT NOT NULL, head INTEGER NOT NULL, version INTEGER NOT NULL);

CREATE TABLE operations (
    n INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    via TEXT NOT NULL,
    undoes INTEGER,
    moves BLOB NOT NULL,
    request TEXT,
    session TEXT
);
CREATE INDEX operations_by_request ON operations (request) WHERE request IS NOT NULL;
CREATE INDEX operations_by_undone ON operations (undoes) WHERE undoes IS NOT NULL;
