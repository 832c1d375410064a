-- Times are milliseconds since 1970.
CREATE TABLE rooms (
    name        TEXT PRIMARY KEY,
    active_at   BIGINT NOT NULL,
    archived_at BIGINT
);

-- A deleted review keeps its id, room, agent and idempotency key, so that a retry cannot bring it back.
-- The reviews that quire view keeps have an empty room and agent, and comparisons of turns an empty agent. Both expire.
CREATE TABLE reviews (
    id              TEXT PRIMARY KEY,
    sequence        BIGINT NOT NULL UNIQUE,
    room            TEXT NOT NULL,
    agent           TEXT NOT NULL,
    repository      TEXT NOT NULL,
    summary         TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    status          TEXT NOT NULL,
    outline         TEXT NOT NULL,
    files           BIGINT NOT NULL,
    additions       BIGINT NOT NULL,
    deletions       BIGINT NOT NULL,
    blob            TEXT,
    size            BIGINT NOT NULL,
    fingerprint     TEXT NOT NULL,
    idempotency_key TEXT,
    expires_at      BIGINT,
    UNIQUE (room, agent, idempotency_key)
);
CREATE INDEX reviews_by_room ON reviews (room, sequence);
CREATE INDEX reviews_by_agent ON reviews (room, agent, sequence);
CREATE INDEX reviews_by_workspace ON reviews (room, agent, repository, sequence);
CREATE INDEX reviews_by_time ON reviews (created_at);
CREATE INDEX reviews_by_expiry ON reviews (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX reviews_by_blob ON reviews (blob);

-- Kept by every publish and delete, so that a room's page never counts its reviews.
CREATE TABLE workspaces (
    room       TEXT NOT NULL,
    agent      TEXT NOT NULL,
    repository TEXT NOT NULL,
    turns      BIGINT NOT NULL,
    latest     BIGINT NOT NULL,
    PRIMARY KEY (room, agent, repository)
);

CREATE TABLE seen (
    review TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    person TEXT NOT NULL,
    PRIMARY KEY (review, person)
);

CREATE TABLE composites (
    id      TEXT PRIMARY KEY,
    room    TEXT NOT NULL,
    name    TEXT NOT NULL,
    purpose TEXT NOT NULL,
    UNIQUE (room, name)
);

CREATE TABLE members (
    composite  TEXT NOT NULL REFERENCES composites (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    purpose    TEXT NOT NULL,
    room       TEXT NOT NULL,
    agent      TEXT NOT NULL,
    repository TEXT NOT NULL,
    PRIMARY KEY (composite, name)
);

CREATE TABLE events (
    id         BIGINT PRIMARY KEY,
    type       TEXT NOT NULL,
    room       TEXT NOT NULL,
    review     TEXT NOT NULL,
    thread     TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX events_by_room ON events (room, id);
