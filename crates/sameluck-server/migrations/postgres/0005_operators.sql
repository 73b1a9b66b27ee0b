-- When a new guest is deleted if they have done nothing by then, in seconds since 1970. It is NULL
-- for everyone else, and so for all who are stored already.
ALTER TABLE players ADD COLUMN expires_at BIGINT;

CREATE INDEX players_by_expiry ON players (expires_at) WHERE expires_at IS NOT NULL;

CREATE INDEX removed_runs_by_player ON removed_runs (player, with_player, challenge);

-- The runs that waited for their verdict when their player was removed. `id` is the queue's `run`.
CREATE TABLE removed_queue (
    id BIGINT PRIMARY KEY,
    receipt TEXT NOT NULL,
    challenge BIGINT NOT NULL REFERENCES challenges ON DELETE CASCADE,
    player BIGINT NOT NULL,
    client TEXT NOT NULL,
    body_sha256 BYTEA NOT NULL,
    bytes BIGINT NOT NULL,
    accepted_at TEXT NOT NULL,
    ticket TEXT,
    predates_change BIGINT NOT NULL,
    is_gzip BIGINT NOT NULL,
    body BYTEA NOT NULL
);

-- How many runs got each verdict on a day in UTC. `verdict` is 'valid', or a rejection's reason.
CREATE TABLE verdict_counts (
    day TEXT NOT NULL,
    game TEXT NOT NULL,
    version BIGINT NOT NULL,
    verdict TEXT NOT NULL,
    runs BIGINT NOT NULL,
    PRIMARY KEY (day, game, version, verdict)
);

INSERT INTO verdict_counts (day, game, version, verdict, runs)
SELECT substr(created_at, 1, 10), game, version, 'valid', COUNT(*)
FROM runs JOIN challenges ON challenges.id = challenge GROUP BY 1, 2, 3;

INSERT INTO verdict_counts (day, game, version, verdict, runs)
SELECT substr(rejected_at, 1, 10), game, version, reason, COUNT(*)
FROM rejections JOIN challenges USING (game, date) GROUP BY 1, 2, 3, 4;
