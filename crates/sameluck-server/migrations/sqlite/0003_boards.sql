-- From here on, the `date` of a challenge on any board but the daily is like `weekly/2026-W43`.
-- `settings` has what else it opened with, as JSON.
ALTER TABLE challenges ADD COLUMN settings TEXT NOT NULL DEFAULT '{}';

-- The default is -2^53, which no game can give, and stands for no tiebreak.
ALTER TABLE runs ADD COLUMN tiebreak INTEGER NOT NULL DEFAULT -9007199254740992;
ALTER TABLE removed_runs ADD COLUMN tiebreak INTEGER NOT NULL DEFAULT -9007199254740992;
ALTER TABLE bests ADD COLUMN tiebreak INTEGER NOT NULL DEFAULT -9007199254740992;

DROP INDEX bests_in_order;
CREATE INDEX bests_in_order ON bests (challenge, place, tiebreak, run);

-- As `tallies`, for the tiebreaks of the bests that share a place.
CREATE TABLE tie_tallies (
    challenge INTEGER NOT NULL REFERENCES challenges,
    place INTEGER NOT NULL,
    shift INTEGER NOT NULL,
    bucket INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (challenge, place, shift, bucket)
) STRICT, WITHOUT ROWID;

-- A queued run's ticket, as JSON.
ALTER TABLE queue ADD COLUMN ticket TEXT;

-- A ticket is signed, and is stored only once a run has been ranked on it.
CREATE TABLE spent_tickets (
    seed TEXT PRIMARY KEY,
    replay_sha256 BLOB NOT NULL
) STRICT;

-- It outlasts a purge, so that the account cannot come back as a new player.
CREATE TABLE bans (
    player INTEGER PRIMARY KEY,
    token_sha256 BLOB NOT NULL UNIQUE
) STRICT;

CREATE TABLE refused_names (
    part TEXT PRIMARY KEY
) STRICT;

-- Who had an attempt on a board that is still open, and has been removed since. Otherwise an account
-- could delete its player, and play the deal again.
CREATE TABLE used_attempts (
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    token_sha256 BLOB NOT NULL,
    PRIMARY KEY (challenge, token_sha256)
) STRICT;
