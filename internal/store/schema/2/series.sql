-- A review without a room is a revision of a series, numbered from 1. One that belongs to no branch is alone in a series
-- that has its id. A review that is derived from a revision, such as a comparison, has its series and the number 0.
ALTER TABLE reviews ADD COLUMN series TEXT NOT NULL DEFAULT '';
ALTER TABLE reviews ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
CREATE INDEX reviews_by_series ON reviews (series, revision);

UPDATE reviews SET series = id, revision = 1 WHERE room = '';
