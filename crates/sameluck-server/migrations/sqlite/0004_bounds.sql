-- A long replay is stored in `packed`, as bzip2, and its `replay` is then empty.
ALTER TABLE runs ADD COLUMN packed BLOB;
ALTER TABLE removed_runs ADD COLUMN packed BLOB;

-- 1 if the body is gzip.
ALTER TABLE queued_bodies ADD COLUMN is_gzip INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rejections ADD COLUMN is_gzip INTEGER NOT NULL DEFAULT 0;

-- Only a few runs are kept for each player and challenge. The runs up to `last_unbounded_run` were
-- stored before there was that bound, and all of them stay.
ALTER TABLE settings ADD COLUMN last_unbounded_run INTEGER NOT NULL DEFAULT 0;

UPDATE settings SET last_unbounded_run = (
    SELECT COALESCE(MAX(id), 0) FROM (
        SELECT MAX(id) AS id FROM runs UNION ALL SELECT MAX(id) FROM removed_runs
    ) AS highest
);

-- What is left of a run that was ranked and not kept, so that it is known when it is sent again.
-- `digest` is the first eight bytes of its replay's hash.
CREATE TABLE unkept_runs (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    challenge INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    PRIMARY KEY (player, challenge, digest)
) STRICT, WITHOUT ROWID;

-- Hashes of stretches of the real-time runs that anyone can fetch, each with the player who played
-- it first. They outlast their runs, since a copy may have been made by then.
CREATE TABLE copy_marks (
    mark INTEGER PRIMARY KEY,
    player INTEGER NOT NULL
) STRICT;

-- `is_published` is 1 once a replay or the deal of a closed challenge has been given out.
-- `is_marked` is 0 until the runs from before this migration have their rows in `copy_marks`.
ALTER TABLE challenges ADD COLUMN is_published INTEGER NOT NULL DEFAULT 0;
ALTER TABLE challenges ADD COLUMN is_marked INTEGER NOT NULL DEFAULT 0;

UPDATE challenges SET is_published = 1 WHERE is_closed IS NULL OR is_closed = 1;

CREATE INDEX unclosed_challenges ON challenges (game, seed) WHERE is_closed = 0;

-- 1 for the version of each game that a server has last started with.
ALTER TABLE rules ADD COLUMN is_current INTEGER NOT NULL DEFAULT 0;

-- When a run that was set aside gets another try, in seconds since 1970. NULL if waiting is no help.
ALTER TABLE queue ADD COLUMN retry_at INTEGER;
