-- What has been imported, by the id that its file gave it. A row outlives its comment, so that no import brings that back.
-- fingerprint is that of the body as it was imported.
CREATE TABLE imported (
    source      TEXT NOT NULL,
    review      TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    revision    BIGINT NOT NULL,
    comment     TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (source, review)
);
CREATE INDEX imported_by_review ON imported (review);
