CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    room       TEXT NOT NULL,
    role       TEXT NOT NULL,
    agent      TEXT NOT NULL,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT,
    revoked_at BIGINT
);

-- credential is the hash of the key or token that began the session, which ends with it.
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    credential TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
