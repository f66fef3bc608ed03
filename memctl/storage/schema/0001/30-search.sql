-- Search indexes, derived from the revisions.

-- Terms arrive already split and stemmed. Scores are worked out over the visible view, so the index
-- keeps postings only.
CREATE VIRTUAL TABLE keywords USING fts5(
    terms,
    content = '',
    columnsize = 0,
    detail = none,
    tokenize = "ascii tokenchars '!""#$%&''()*+,-./:;<=>?@[\]^_`{|}~'"
);

CREATE TABLE awaiting_vectors (revision INTEGER PRIMARY KEY);

-- One int8 vector for each part of a memory's text, and the sign bits of each part's words.
CREATE TABLE vectors (revision INTEGER PRIMARY KEY, parts BLOB NOT NULL, words BLOB NOT NULL);

-- The sign bits of each part, apart from the vectors so that all of them load quickly.
CREATE TABLE vector_signs (n INTEGER PRIMARY KEY, revision INTEGER NOT NULL, signs BLOB NOT NULL);

-- A few numbers for each memory, as `model/traits.py` packs them. Recall keeps them all in memory.
CREATE TABLE traits (revision INTEGER PRIMARY KEY, packed BLOB NOT NULL);
