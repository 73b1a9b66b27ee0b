-- 1 once the board takes no run and its replays may be shown, whatever a clock says afterwards.
-- NULL if release 0.1.0 opened it, until a server has started on it.
ALTER TABLE challenges ADD COLUMN is_closed INTEGER;

-- When code changes under its version, `is_checked` is 0 until the stored runs have passed again,
-- and `earlier_source` is the code that they last passed by.
ALTER TABLE rules ADD COLUMN is_checked INTEGER NOT NULL DEFAULT 1;
ALTER TABLE rules ADD COLUMN earlier_source BLOB;

-- One row. `terms` has the limits and the budget of the server that started last, as JSON, for
-- workers. A health check writes to `probes`.
CREATE TABLE settings (
    id INTEGER PRIMARY KEY,
    terms TEXT NOT NULL,
    probes INTEGER NOT NULL
) STRICT;

INSERT INTO settings (id, terms, probes) VALUES (1, '', 0);

-- Runs that are accepted and not yet judged. `run` is the id that it will have in `runs`.
-- `client` is a keyed hash of the sender's address. `lease` is 0, or the milliseconds within which
-- the holder raises `beats`. `tries` counts the leases, and so tells them apart.
-- `predates_change` is 1 if its version's code has changed since it was accepted.
CREATE TABLE queue (
    run INTEGER PRIMARY KEY,
    receipt TEXT NOT NULL UNIQUE,
    challenge INTEGER NOT NULL REFERENCES challenges,
    player INTEGER NOT NULL REFERENCES players,
    client TEXT NOT NULL,
    body_sha256 BLOB NOT NULL,
    bytes INTEGER NOT NULL,
    accepted_at TEXT NOT NULL,
    tries INTEGER NOT NULL,
    lease INTEGER NOT NULL,
    beats INTEGER NOT NULL,
    trouble TEXT,
    is_set_aside INTEGER NOT NULL,
    predates_change INTEGER NOT NULL DEFAULT 0,
    UNIQUE (player, challenge, body_sha256)
) STRICT;

-- Apart from the queue, since SQLite writes a whole row again when one column changes.
CREATE TABLE queued_bodies (
    run INTEGER PRIMARY KEY REFERENCES queue ON DELETE CASCADE,
    body BLOB NOT NULL
) STRICT;

-- How the latest queued runs ended, as JSON.
CREATE TABLE receipts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    receipt TEXT NOT NULL UNIQUE,
    outcome TEXT NOT NULL
) STRICT;

-- The latest rejected runs of each game and reason.
CREATE TABLE rejections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    reason TEXT NOT NULL,
    date TEXT NOT NULL,
    player INTEGER NOT NULL,
    rejected_at TEXT NOT NULL,
    message TEXT NOT NULL,
    body BLOB NOT NULL
) STRICT;

CREATE INDEX rejections_by_kind ON rejections (game, reason, id);

-- What an operator has removed, until it is restored or purged.
CREATE TABLE removed_runs (
    id INTEGER PRIMARY KEY,
    challenge INTEGER NOT NULL REFERENCES challenges,
    player INTEGER NOT NULL,
    with_player INTEGER NOT NULL,
    replay_sha256 BLOB NOT NULL,
    score INTEGER NOT NULL,
    place INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    replay TEXT NOT NULL
) STRICT;

CREATE TABLE removed_players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    token_sha256 BLOB NOT NULL,
    created_at TEXT NOT NULL
) STRICT;

CREATE TABLE removed_attempts (
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    player INTEGER NOT NULL REFERENCES removed_players ON DELETE CASCADE,
    mixed_text TEXT NOT NULL,
    step INTEGER NOT NULL,
    actions TEXT NOT NULL
) STRICT;
