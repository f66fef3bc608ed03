-- Prompts and replies that hooks have queued. `head` is the head that their project wrote to then.
CREATE TABLE exchanges (
    n INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    folder BLOB NOT NULL,
    head INTEGER NOT NULL,
    time TEXT NOT NULL,
    finished INTEGER NOT NULL,
    prompt TEXT,
    reply TEXT
);
