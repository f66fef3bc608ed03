-- Points to rewind to. `tree` is the hash of the chunk at the top of the list of files, `heads` a JSON list
-- of heads with their versions, and `newest` the newest version in the whole store. `prompt` is the digest
-- of a turn, so that no prompt's text is kept here. `rewound_to` is set while a rewind's files stand.
CREATE TABLE checkpoints (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT,
    cause TEXT NOT NULL,
    time TEXT NOT NULL,
    author TEXT NOT NULL,
    workspace BLOB NOT NULL,
    session TEXT,
    position INTEGER,
    prompt TEXT,
    heads TEXT NOT NULL,
    newest INTEGER NOT NULL,
    tree BLOB NOT NULL,
    files INTEGER NOT NULL,
    size INTEGER NOT NULL,
    stored INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    trashed TEXT,
    rewound_to TEXT
);
CREATE INDEX checkpoints_by_workspace ON checkpoints (workspace, n);

-- Pieces of files and of their lists, under the SHA-256 of their bytes. `stored` is the compressed size.
CREATE TABLE chunks (n INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, stored INTEGER NOT NULL);

-- Apart from `chunks`, so that looking one up reads no content.
CREATE TABLE chunk_bodies (chunk INTEGER PRIMARY KEY, body BLOB NOT NULL);
