-- Written for SQLite; store/connect.rs gives PostgreSQL its own names for the types.

-- One row: the key from which secret seeds and deals are derived.
CREATE TABLE secret (
    id BIGINT PRIMARY KEY,
    key TEXT NOT NULL
);

-- An id is never used again, since a player's own deal is derived from it.
CREATE TABLE players (
    id BIGINT PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    name TEXT NOT NULL,
    token_sha256 BYTEA NOT NULL UNIQUE,
    created_at TEXT NOT NULL
);

-- Each version of a game that has been served. Rules linked into the server have no source.
CREATE TABLE rules (
    game TEXT NOT NULL,
    version BIGINT NOT NULL,
    fingerprint BYTEA NOT NULL,
    source BYTEA,
    PRIMARY KEY (game, version)
);

-- `dealing` is 'none', 'shared' or 'per-player'. The times are seconds since 1970.
CREATE TABLE challenges (
    id BIGINT PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    game TEXT NOT NULL,
    date TEXT NOT NULL,
    version BIGINT NOT NULL,
    seed TEXT NOT NULL,
    options TEXT NOT NULL,
    dealing TEXT NOT NULL,
    closes_at BIGINT NOT NULL,
    accepts_until BIGINT NOT NULL,
    UNIQUE (game, date)
);

-- A player's one try at a dealt game. `actions` has every seat's, and `step` counts the player's.
CREATE TABLE attempts (
    challenge BIGINT NOT NULL REFERENCES challenges,
    player BIGINT NOT NULL REFERENCES players,
    mixed_text TEXT NOT NULL,
    step BIGINT NOT NULL,
    actions TEXT NOT NULL,
    PRIMARY KEY (player, challenge)
);

CREATE INDEX attempts_by_challenge ON attempts (challenge);

-- Every accepted run. Ids only rise, so they give the order of arrival.
-- `place` is the score, negated where the highest wins, so lower is better.
CREATE TABLE runs (
    id BIGINT PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    challenge BIGINT NOT NULL REFERENCES challenges,
    player BIGINT NOT NULL REFERENCES players,
    replay_sha256 BYTEA NOT NULL,
    score BIGINT NOT NULL,
    place BIGINT NOT NULL,
    created_at TEXT NOT NULL,
    replay TEXT NOT NULL,
    UNIQUE (player, challenge, replay_sha256)
);

CREATE INDEX runs_by_challenge ON runs (challenge, id);

-- Each player's best run.
CREATE TABLE bests (
    challenge BIGINT NOT NULL REFERENCES challenges,
    player BIGINT NOT NULL REFERENCES players,
    run BIGINT NOT NULL UNIQUE REFERENCES runs,
    score BIGINT NOT NULL,
    place BIGINT NOT NULL,
    PRIMARY KEY (player, challenge)
);

CREATE INDEX bests_in_order ON bests (challenge, place, run);

-- How many of a board's bests lie in each range of places. See store/tallies.rs.
CREATE TABLE tallies (
    challenge BIGINT NOT NULL REFERENCES challenges,
    shift BIGINT NOT NULL,
    bucket BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (challenge, shift, bucket)
);
