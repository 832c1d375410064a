-- A message of the letagents protocol, and the work that follows it. attempt names the work, and is its
-- review's idempotency key. text is emptied once the review holds it, so that it goes when that is deleted.
CREATE TABLE letagents_messages (
    room         TEXT NOT NULL,
    number       BIGINT NOT NULL,
    agent        TEXT NOT NULL,
    client_id    TEXT NOT NULL,
    text         TEXT NOT NULL,
    text_hash    TEXT NOT NULL,
    attempt      TEXT NOT NULL UNIQUE,
    summary_hash TEXT NOT NULL,
    revision     BIGINT NOT NULL,
    mismatched   BOOLEAN NOT NULL,
    updated_at   BIGINT NOT NULL,
    PRIMARY KEY (room, number),
    UNIQUE (room, agent, client_id)
);
CREATE INDEX letagents_messages_with_text ON letagents_messages (attempt) WHERE text <> '';
