-- Written for SQLite; store/connect.rs gives PostgreSQL its own names for the types.

-- One row: the key from which secret seeds and deals are derived.
CREATE TABLE secret (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL
) STRICT;

-- An id is never used again, since a player's own deal is derived from it.
CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    token_sha256 BLOB NOT NULL UNIQUE,
    created_at TEXT NOT NULL
) STRICT;

-- Each version of a game that has been served. Rules linked into the server have no source.
CREATE TABLE rules (
    game TEXT NOT NULL,
    version INTEGER NOT NULL,
    fingerprint BLOB NOT NULL,
    source BLOB,
    PRIMARY KEY (game, version)
) STRICT;

-- `dealing` is 'none', 'shared' or 'per-player'. The times are seconds since 1970.
CREATE TABLE challenges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    date TEXT NOT NULL,
    version INTEGER NOT NULL,
    seed TEXT NOT NULL,
    options TEXT NOT NULL,
    dealing TEXT NOT NULL,
    closes_at INTEGER NOT NULL,
    accepts_until INTEGER NOT NULL,
    UNIQUE (game, date)
) STRICT;

-- A player's one try at a dealt game. `actions` has every seat's, and `step` counts the player's.
CREATE TABLE attempts (
    challenge INTEGER NOT NULL REFERENCES challenges,
    player INTEGER NOT NULL REFERENCES players,
    mixed_text TEXT NOT NULL,
    step INTEGER NOT NULL,
    actions TEXT NOT NULL,
    PRIMARY KEY (player, challenge)
) STRICT;

CREATE INDEX attempts_by_challenge ON attempts (challenge);

-- Every accepted run. Ids only rise, so they give the order of arrival.
-- `place` is the score, negated where the highest wins, so lower is better.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    challenge INTEGER NOT NULL REFERENCES challenges,
    player INTEGER NOT NULL REFERENCES players,
    replay_sha256 BLOB NOT NULL,
    score INTEGER NOT NULL,
    place INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    replay TEXT NOT NULL,
    UNIQUE (player, challenge, replay_sha256)
) STRICT;

CREATE INDEX runs_by_challenge ON runs (challenge, id);

-- Each player's best run.
CREATE TABLE bests (
    challenge INTEGER NOT NULL REFERENCES challenges,
    player INTEGER NOT NULL REFERENCES players,
    run INTEGER NOT NULL UNIQUE REFERENCES runs,
    score INTEGER NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (player, challenge)
) STRICT;

CREATE INDEX bests_in_order ON bests (challenge, place, run);

-- How many of a board's bests lie in each range of places. See store/tallies.rs.
CREATE TABLE tallies (
    challenge INTEGER NOT NULL REFERENCES challenges,
    shift INTEGER NOT NULL,
    bucket INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (challenge, shift, bucket)
) STRICT, WITHOUT ROWID;
