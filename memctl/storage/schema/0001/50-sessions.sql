-- Sessions lie outside the heads: an unversioned log of turns.

-- `position` and `summarized` are turns' numbers. `summary` covers the turns up to `summarized`.
-- `folder` is where the session began, which decides its automatic targets.
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    title TEXT,
    source TEXT,
    owner TEXT,
    agent TEXT,
    started_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    turns INTEGER NOT NULL,
    position INTEGER,
    summary TEXT,
    summarized INTEGER,
    folder BLOB
) WITHOUT ROWID;

-- An erased turn keeps its row with `text` NULL, so that its transcript cannot bring it back.
-- `key` is its name in a transcript, `appended` says that it also came by itself, and `captured`
-- that it has been stored as a memory. `terms` is derived from the text.
CREATE TABLE turns (
    n INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    number INTEGER NOT NULL,
    parent INTEGER,
    role TEXT NOT NULL,
    time TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    digest TEXT NOT NULL,
    key TEXT,
    appended INTEGER NOT NULL,
    captured INTEGER NOT NULL,
    speaker TEXT,
    tool TEXT,
    terms TEXT,
    text TEXT,
    result TEXT,
    UNIQUE (session, number)
);
CREATE INDEX turns_by_digest ON turns (session, digest, key);
CREATE INDEX turns_by_key ON turns (session, key, parent);

-- How far each transcript has been read, and each session captured into each head, under a fingerprint.
CREATE TABLE bookmarks (file TEXT PRIMARY KEY, body BLOB NOT NULL) WITHOUT ROWID;
