-- Derived from the objects; `fsck` proves that they agree.

-- The bitmap of all live revisions, at every few versions.
CREATE TABLE listings (version INTEGER PRIMARY KEY, live BLOB NOT NULL);

-- Each version at which a revision entered or left a head.
CREATE TABLE changes (
    revision INTEGER NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (revision, version)
) WITHOUT ROWID;

CREATE TABLE facets (
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (name, value, revision)
) WITHOUT ROWID;
