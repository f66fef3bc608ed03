-- What `purge`, `gc` and `snapshot` leave behind.

-- Salted marks of what must not be imported again: into any head (0) after `purge`, or into the
-- one head that had moved on from it after `gc`.
CREATE TABLE tombstones (
    mark BLOB NOT NULL,
    head INTEGER NOT NULL,
    PRIMARY KEY (mark, head)
) WITHOUT ROWID;

-- The full listing at each version whose parent `gc` dropped. `hash` covers the revisions' hashes.
CREATE TABLE cuts (version INTEGER PRIMARY KEY, hash BLOB NOT NULL, live BLOB NOT NULL);

-- Where snapshots were written, and the latest revision in each, so that `purge` can name them.
CREATE TABLE snapshots (path BLOB PRIMARY KEY, latest INTEGER NOT NULL) WITHOUT ROWID;

-- Tells a purged revision from one whose body was lost.
CREATE TABLE purged (revision INTEGER PRIMARY KEY);
