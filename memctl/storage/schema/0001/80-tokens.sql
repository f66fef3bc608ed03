-- Who may use the HTTP API. `hash` is the SHA-256 of the secret, and `body` what the token allows.
CREATE TABLE tokens (name TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, body BLOB NOT NULL);
