-- The comments in each person's inbox, so that reading it passes over no history. One that is held is a guest's, for the
-- owner to forward. Any other is an agent's. sequence is that of the comment, and archived that of the room.
CREATE TABLE waiting (
    comment  TEXT NOT NULL REFERENCES comments (id) ON DELETE CASCADE,
    person   TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    held     BOOLEAN NOT NULL,
    archived BOOLEAN NOT NULL,
    PRIMARY KEY (comment, person)
);
CREATE INDEX waiting_in_inbox ON waiting (person, archived, sequence);

INSERT INTO waiting SELECT c.id, 'owner', c.sequence, c.state = 'held',
    EXISTS (SELECT 1 FROM rooms WHERE name = t.room AND archived_at IS NOT NULL)
FROM comments c JOIN threads t ON t.id = c.thread
WHERE c.state = 'held' OR (c.author_kind = 'agent' AND NOT c.deleted AND NOT t.resolved AND NOT EXISTS (
    SELECT 1 FROM comments later WHERE later.thread = t.id AND later.sequence > c.sequence
        AND later.author_kind <> 'guest' AND later.state <> 'draft'));
