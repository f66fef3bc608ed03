-- What each session, project and user has chosen. `subject` is `current` or `own` (the head that `init`
-- gave a project), or `mounts`, a JSON list. Heads are held by number, so that renaming keeps them.
CREATE TABLE selections (
    place TEXT NOT NULL,
    subject TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (place, subject)
) WITHOUT ROWID;

-- The version that a recall last read through each mount. It is usage, and no operation.
CREATE TABLE mount_uses (
    place TEXT NOT NULL,
    head INTEGER NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (place, head)
) WITHOUT ROWID;
