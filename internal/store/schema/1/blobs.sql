-- Every blob is listed before it is stored, so the collector never has to list the store.
CREATE TABLE blobs (key TEXT PRIMARY KEY);

-- A hold keeps a blob from the moment before it is stored until a row refers to it.
-- One that is deleting is the collector's: it keeps the blob from being stored while a delete may still take effect.
CREATE TABLE holds (
    id         TEXT PRIMARY KEY,
    blob       TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    deleting   BOOLEAN NOT NULL
);
CREATE INDEX holds_by_blob ON holds (blob);

CREATE TABLE uploads (
    id         TEXT PRIMARY KEY,
    room       TEXT NOT NULL,
    request    TEXT NOT NULL,
    review     TEXT,
    updated_at BIGINT NOT NULL
);
CREATE INDEX uploads_by_review ON uploads (review, room);

CREATE TABLE upload_parts (
    upload TEXT NOT NULL REFERENCES uploads (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    blob   TEXT NOT NULL,
    size   BIGINT NOT NULL,
    PRIMARY KEY (upload, number)
);
CREATE INDEX upload_parts_by_blob ON upload_parts (blob);
