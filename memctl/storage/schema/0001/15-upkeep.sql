-- What `purge`, `gc` and `snapshot` leave behind.

-- Salted marks of what must not be imported again: into any head (0) after `purge`, or into the
-- one head that had moved on from it after `gc`.
CREATE TABLE tombstones (
    mark BLOB NOT NULL,
    head INTEGER NOT NULL,
    PRIMARY KEY (mark, head)
) WITHOUT ROWID;
