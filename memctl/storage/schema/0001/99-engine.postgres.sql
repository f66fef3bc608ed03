-- Only for PostgreSQL, whose other tables come from the scripts beside this one.

-- In place of the FTS5 table: a row for each term of each revision.
CREATE TABLE keywords (term TEXT NOT NULL, revision INTEGER NOT NULL, PRIMARY KEY (term, revision));

-- The cast pads the sign bits with zeros or cuts them, so that one index suits every model.
CREATE INDEX vector_signs_by_nearness ON vector_signs
    USING hnsw ((('x' || encode(signs, 'hex'))::bit(1024)) bit_hamming_ops);
CREATE INDEX vector_signs_by_revision ON vector_signs (revision);

-- A row for each recent commit, so that a writer that lost its connection can look up what happened.
CREATE TABLE receipts (token INTEGER PRIMARY KEY, time timestamptz NOT NULL);

-- The planner's statistics would keep samples of text where `purge` cannot erase them.
DO $$
DECLARE found record;
BEGIN
    FOR found IN
        SELECT table_name, column_name FROM information_schema.columns
        WHERE table_schema = current_schema() AND data_type IN ('text', 'bytea')
            AND (table_name, column_name) <> ('facets', 'name')
    LOOP
        EXECUTE format('ALTER TABLE %I ALTER %I SET STATISTICS 0', found.table_name, found.column_name);
    END LOOP;
END $$;
