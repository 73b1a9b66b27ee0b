CREATE TABLE players (
    id INTEGER PRIMARY KEY,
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

CREATE TABLE challenges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    date TEXT NOT NULL,
    version INTEGER NOT NULL,
    seed TEXT NOT NULL,
    options TEXT NOT NULL,
    UNIQUE (game, date)
) STRICT;

-- Every accepted run. Ids only rise, so they give the order of arrival.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    challenge INTEGER NOT NULL REFERENCES challenges,
    player INTEGER NOT NULL REFERENCES players,
    replay_sha256 BLOB NOT NULL,
    score INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    replay TEXT NOT NULL,
    UNIQUE (challenge, player, replay_sha256)
) STRICT;

-- Each player's best run. `place` is the score, negated where the highest wins, so lower is better.
CREATE TABLE bests (
    challenge INTEGER NOT NULL REFERENCES challenges,
    player INTEGER NOT NULL REFERENCES players,
    run INTEGER NOT NULL REFERENCES runs,
    score INTEGER NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (challenge, player)
) STRICT;

CREATE INDEX bests_in_order ON bests (challenge, place, run);
