-- review is the turn in which a thread was begun. Its sequence and workspace never change, and are repeated here so
-- that finding a workspace's threads reads none of its reviews. origin and anchor are JSON.
CREATE TABLE threads (
    id              TEXT PRIMARY KEY,
    sequence        BIGINT NOT NULL UNIQUE,
    review          TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    review_sequence BIGINT NOT NULL,
    room            TEXT NOT NULL,
    agent           TEXT NOT NULL,
    repository      TEXT NOT NULL,
    resolved        BOOLEAN NOT NULL,
    origin          TEXT NOT NULL,
    anchor          TEXT NOT NULL
);
CREATE INDEX threads_by_workspace ON threads (room, agent, repository, sequence, review_sequence, id);
CREATE INDEX threads_by_review ON threads (review, sequence, id);

-- author is a caller's id, or "agent:" and a name. version counts the texts that were sent, so that the
-- confirmation of one does not stand for the next.
CREATE TABLE comments (
    id          TEXT PRIMARY KEY,
    sequence    BIGINT NOT NULL UNIQUE,
    thread      TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    author      TEXT NOT NULL,
    author_kind TEXT NOT NULL,
    author_name TEXT NOT NULL,
    state       TEXT NOT NULL,
    version     BIGINT NOT NULL,
    deleted     BOOLEAN NOT NULL,
    created_at  BIGINT NOT NULL,
    edited_at   BIGINT,
    body        TEXT NOT NULL
);
CREATE INDEX comments_by_thread ON comments (thread, deleted, state, author);

-- A key outlives its comment, so that a retry cannot bring that back. scope is a room, or a review that has none.
CREATE TABLE comment_keys (
    scope       TEXT NOT NULL,
    author      TEXT NOT NULL,
    key         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    comment     TEXT NOT NULL,
    PRIMARY KEY (scope, author, key)
);

-- comment is null from the upload until a comment names the file.
CREATE TABLE attachments (
    id         TEXT PRIMARY KEY,
    review     TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    author     TEXT NOT NULL,
    comment    TEXT REFERENCES comments (id) ON DELETE CASCADE,
    position   BIGINT NOT NULL,
    name       TEXT NOT NULL,
    mime_type  TEXT NOT NULL,
    image      BOOLEAN NOT NULL,
    size       BIGINT NOT NULL,
    blob       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX attachments_by_comment ON attachments (comment);
CREATE INDEX attachments_by_review ON attachments (review);
CREATE INDEX attachments_by_blob ON attachments (blob);
