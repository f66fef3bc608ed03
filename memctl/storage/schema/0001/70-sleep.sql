-- What cognitive-sleep suggested and did. `ids` and `revisions` are JSON lists, and `reason` quotes no memory.
CREATE TABLE decisions (
    n INTEGER PRIMARY KEY,
    head INTEGER NOT NULL,
    kind TEXT NOT NULL,
    ids TEXT NOT NULL,
    revisions TEXT NOT NULL,
    reason TEXT NOT NULL,
    action TEXT NOT NULL,
    time TEXT NOT NULL,
    version INTEGER
);
CREATE INDEX decisions_by_action ON decisions (action, head);

-- Hashes of each memory's terms, so that a night reads only what is new. `wording` is NULL for chat.
CREATE TABLE wordings (revision INTEGER PRIMARY KEY, importance REAL NOT NULL, wording INTEGER, terms BLOB NOT NULL);

-- The bitmap of a head's revisions that have been searched for contradictions.
CREATE TABLE examined (head INTEGER PRIMARY KEY, revisions BLOB NOT NULL);
