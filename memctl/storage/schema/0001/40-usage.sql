-- Usage lies beside the history, by memory id: it makes no version and cannot be derived again.

CREATE TABLE recalls (memory TEXT PRIMARY KEY, times INTEGER NOT NULL, last TEXT NOT NULL) WITHOUT ROWID;

-- `reason` is a person's words about the memory, so `purge` erases it too.
CREATE TABLE feedback (
    n INTEGER PRIMARY KEY,
    memory TEXT NOT NULL,
    verdict TEXT NOT NULL,
    time TEXT NOT NULL,
    author TEXT NOT NULL,
    reason TEXT
);
CREATE INDEX feedback_by_memory ON feedback (memory, verdict);
