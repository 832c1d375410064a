-- A mark holds in every review of its room and repository; review is the one in which it was made.
-- A mark without a fingerprint has a place instead, and holds only in that review.
CREATE TABLE viewed (
    review      TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    person      TEXT NOT NULL,
    room        TEXT NOT NULL,
    repository  TEXT NOT NULL,
    path        TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    place       TEXT NOT NULL,
    PRIMARY KEY (review, person, fingerprint, place)
);
CREATE INDEX viewed_by_person ON viewed (person, room, repository, fingerprint);
