-- When a new guest is deleted if they have done nothing by then, in seconds since 1970. It is NULL
-- for everyone else, and so for all who are stored already.
ALTER TABLE players ADD COLUMN expires_at INTEGER;

CREATE INDEX players_by_expiry ON players (expires_at) WHERE expires_at IS NOT NULL;

CREATE INDEX removed_runs_by_player ON removed_runs (player, with_player, challenge);

-- The runs that waited for their verdict when their player was removed. `id` is the queue's `run`.
CREATE TABLE removed_queue (
    id INTEGER PRIMARY KEY,
    receipt TEXT NOT NULL,
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    player INTEGER NOT NULL,
    client TEXT NOT NULL,
    body_sha256 BLOB NOT NULL,
    bytes INTEGER NOT NULL,
    accepted_at TEXT NOT NULL,
    ticket TEXT,
    predates_change INTEGER NOT NULL,
    is_gzip INTEGER NOT NULL,
    body BLOB NOT NULL
) STRICT;

-- How many runs got each verdict on a day in UTC. `verdict` is 'valid', or a rejection's reason.
CREATE TABLE verdict_counts (
    day TEXT NOT NULL,
    game TEXT NOT NULL,
    version INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    runs INTEGER NOT NULL,
    PRIMARY KEY (day, game, version, verdict)
) STRICT, WITHOUT ROWID;

INSERT INTO verdict_counts (day, game, version, verdict, runs)
SELECT substr(created_at, 1, 10), game, version, 'valid', COUNT(*)
FROM runs JOIN challenges ON challenges.id = challenge GROUP BY 1, 2, 3;

INSERT INTO verdict_counts (day, game, version, verdict, runs)
SELECT substr(rejected_at, 1, 10), game, version, reason, COUNT(*)
FROM rejections JOIN challenges USING (game, date) GROUP BY 1, 2, 3, 4;
