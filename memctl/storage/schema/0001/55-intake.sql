-- `candidates` is what was distilled. It is kept only until every target has finished.
CREATE TABLE intakes (
    n INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    span BLOB NOT NULL,
    time TEXT NOT NULL,
    automatic INTEGER NOT NULL,
    candidates BLOB
);
CREATE INDEX intakes_with_candidates ON intakes (session) WHERE candidates IS NOT NULL;

-- `head` is NULL for one that is yet to be made under `name`. `changes` holds revisions' numbers.
CREATE TABLE intake_targets (
    n INTEGER PRIMARY KEY,
    intake INTEGER NOT NULL,
    name TEXT NOT NULL,
    head INTEGER,
    expect TEXT,
    state TEXT NOT NULL,
    version INTEGER,
    changes BLOB NOT NULL,
    skipped INTEGER NOT NULL,
    attempts INTEGER NOT NULL,
    error TEXT
);
CREATE INDEX intake_targets_by_intake ON intake_targets (intake);
CREATE INDEX intake_targets_by_state ON intake_targets (state);

-- A settled review keeps its row with `candidate` NULL, so that a rejected one is not asked again.
CREATE TABLE reviews (
    n INTEGER PRIMARY KEY,
    target INTEGER NOT NULL,
    session TEXT NOT NULL,
    mark TEXT NOT NULL,
    reason TEXT NOT NULL,
    replaces TEXT,
    candidate BLOB
);
CREATE INDEX reviews_by_mark ON reviews (mark);
CREATE INDEX open_reviews ON reviews (target) WHERE candidate IS NOT NULL;

-- The heads that each project or user takes turns into automatically. An empty list is "off".
CREATE TABLE automatic_targets (place TEXT PRIMARY KEY, targets BLOB NOT NULL) WITHOUT ROWID;

-- The queue of automatic intake. The counts are of the turns after `position`, and times are in
-- microseconds. While `intake` is set, `held_until` keeps other processes off it.
CREATE TABLE intake_queue (
    session TEXT NOT NULL,
    head INTEGER NOT NULL,
    position INTEGER NOT NULL,
    user_turns INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    arrived INTEGER NOT NULL,
    flushed INTEGER NOT NULL,
    intake INTEGER,
    held_until INTEGER NOT NULL,
    PRIMARY KEY (session, head)
) WITHOUT ROWID;
CREATE INDEX intake_queue_waiting ON intake_queue (tokens);
