-- A review that is a revision of a pull request. status is JSON. Until posting_until, some process may be posting a
-- review of it, and no other may.
CREATE TABLE pulls (
    review        TEXT PRIMARY KEY REFERENCES reviews (id) ON DELETE CASCADE,
    status        TEXT NOT NULL,
    posting_until BIGINT NOT NULL
);

-- A comment that is on a forge too. Several may share a forge_id, since drafts are joined into one text there.
-- forge_thread is the first comment of its thread there, and spot is that thread's line; both are empty for one that is
-- on no file. fingerprint and resolved are as the forge last had them.
CREATE TABLE forge_comments (
    comment      TEXT PRIMARY KEY REFERENCES comments (id) ON DELETE CASCADE,
    forge_id     TEXT NOT NULL,
    forge_thread TEXT NOT NULL,
    spot         TEXT NOT NULL,
    fingerprint  TEXT NOT NULL,
    resolved     BOOLEAN NOT NULL
);

-- A review that Quire has begun to post as author. comment holds its verdict, and is empty until all of it is posted.
CREATE TABLE forge_reviews (
    review  TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    mark    TEXT NOT NULL,
    author  TEXT NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (review, mark)
);
