-- An analysis belongs to an archive, so reviews with the same bytes share it. blob is the tail that extends the
-- archive, and null after a failure.
CREATE TABLE analyses (
    archive    TEXT PRIMARY KEY REFERENCES blobs (key) ON DELETE CASCADE,
    blob       TEXT REFERENCES blobs (key) ON DELETE CASCADE,
    size       BIGINT NOT NULL,
    failure    TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX analyses_by_blob ON analyses (blob);
