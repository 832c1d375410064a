-- A verdict is the first comment of a thread on a whole review, and so reaches people and agents as comments do.
-- The columns between comment and verdict repeat its thread's, so that finding verdicts reads no other thread.
CREATE TABLE verdicts (
    comment    TEXT PRIMARY KEY REFERENCES comments (id) ON DELETE CASCADE,
    sequence   BIGINT NOT NULL,
    review     TEXT NOT NULL,
    room       TEXT NOT NULL,
    agent      TEXT NOT NULL,
    repository TEXT NOT NULL,
    verdict    TEXT NOT NULL
);
CREATE INDEX verdicts_by_workspace ON verdicts (room, agent, repository, sequence);
CREATE INDEX verdicts_by_review ON verdicts (review);
