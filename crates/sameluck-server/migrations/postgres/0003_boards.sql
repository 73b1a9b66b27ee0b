-- From here on, the `date` of a challenge on any board but the daily is like `weekly/2026-W43`.
-- `settings` has what else it opened with, as JSON.
ALTER TABLE challenges ADD COLUMN settings TEXT NOT NULL DEFAULT '{}';

-- The default is -2^53, which no game can give, and stands for no tiebreak.
ALTER TABLE runs ADD COLUMN tiebreak BIGINT NOT NULL DEFAULT -9007199254740992;
ALTER TABLE removed_runs ADD COLUMN tiebreak BIGINT NOT NULL DEFAULT -9007199254740992;
ALTER TABLE bests ADD COLUMN tiebreak BIGINT NOT NULL DEFAULT -9007199254740992;

DROP INDEX bests_in_order;
CREATE INDEX bests_in_order ON bests (challenge, place, tiebreak, run);

-- As `tallies`, for the tiebreaks of the bests that share a place.
CREATE TABLE tie_tallies (
    challenge BIGINT NOT NULL REFERENCES challenges,
    place BIGINT NOT NULL,
    shift BIGINT NOT NULL,
    bucket BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (challenge, place, shift, bucket)
);

-- A queued run's ticket, as JSON.
ALTER TABLE queue ADD COLUMN ticket TEXT;

-- A ticket is signed, and is stored only once a run has been ranked on it.
CREATE TABLE spent_tickets (
    seed TEXT PRIMARY KEY,
    replay_sha256 BYTEA NOT NULL
);

-- It outlasts a purge, so that the account cannot come back as a new player.
CREATE TABLE bans (
    player BIGINT PRIMARY KEY,
    token_sha256 BYTEA NOT NULL UNIQUE
);

CREATE TABLE refused_names (
    part TEXT PRIMARY KEY
);

-- Who had an attempt on a board that is still open, and has been removed since. Otherwise an account
-- could delete its player, and play the deal again.
CREATE TABLE used_attempts (
    challenge BIGINT NOT NULL REFERENCES challenges ON DELETE CASCADE,
    token_sha256 BYTEA NOT NULL,
    PRIMARY KEY (challenge, token_sha256)
);
