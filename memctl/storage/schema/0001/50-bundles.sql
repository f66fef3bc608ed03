-- What a folder held when a head was last exported to it or imported from it. No memory text.
CREATE TABLE bundle_bases (
    folder BLOB NOT NULL,
    branch TEXT NOT NULL,
    head INTEGER NOT NULL,
    selection TEXT NOT NULL,
    held BLOB NOT NULL,
    past BLOB NOT NULL,
    details BLOB NOT NULL,
    PRIMARY KEY (folder, branch, head, selection)
);

-- Every revision that a folder is known to have held, for `purge` to name it.
CREATE TABLE bundle_folders (folder BLOB PRIMARY KEY, ever BLOB NOT NULL);

CREATE TABLE bundle_syncs (folder BLOB PRIMARY KEY, body BLOB NOT NULL);
