-- Where a thread was found in one view of one review, as JSON. It is a cache: any row may be dropped.
CREATE TABLE places (
    thread TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    review TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    view   TEXT NOT NULL,
    place  TEXT NOT NULL,
    PRIMARY KEY (thread, review, view)
);
CREATE INDEX places_by_review ON places (review);
