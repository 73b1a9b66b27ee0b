-- 1 once the board takes no run and its replays may be shown, whatever a clock says afterwards.
-- NULL if release 0.1.0 opened it, until a server has started on it.
ALTER TABLE challenges ADD COLUMN is_closed BIGINT;

-- When code changes under its version, `is_checked` is 0 until the stored runs have passed again,
-- and `earlier_source` is the code that they last passed by.
ALTER TABLE rules ADD COLUMN is_checked BIGINT NOT NULL DEFAULT 1;
ALTER TABLE rules ADD COLUMN earlier_source BYTEA;

-- One row. `terms` has the limits and the budget of the server that started last, as JSON, for
-- workers. A health check writes to `probes`.
CREATE TABLE settings (
    id BIGINT PRIMARY KEY,
    terms TEXT NOT NULL,
    probes BIGINT NOT NULL
);

INSERT INTO settings (id, terms, probes) VALUES (1, '', 0);

-- Runs that are accepted and not yet judged. `run` is the id that it will have in `runs`.
-- `client` is a keyed hash of the sender's address. `lease` is 0, or the milliseconds within which
-- the holder raises `beats`. `tries` counts the leases, and so tells them apart.
-- `predates_change` is 1 if its version's code has changed since it was accepted.
CREATE TABLE queue (
    run BIGINT PRIMARY KEY,
    receipt TEXT NOT NULL UNIQUE,
    challenge BIGINT NOT NULL REFERENCES challenges,
    player BIGINT NOT NULL REFERENCES players,
    client TEXT NOT NULL,
    body_sha256 BYTEA NOT NULL,
    bytes BIGINT NOT NULL,
    accepted_at TEXT NOT NULL,
    tries BIGINT NOT NULL,
    lease BIGINT NOT NULL,
    beats BIGINT NOT NULL,
    trouble TEXT,
    is_set_aside BIGINT NOT NULL,
    predates_change BIGINT NOT NULL DEFAULT 0,
    UNIQUE (player, challenge, body_sha256)
);

-- Apart from the queue, since SQLite writes a whole row again when one column changes.
CREATE TABLE queued_bodies (
    run BIGINT PRIMARY KEY REFERENCES queue ON DELETE CASCADE,
    body BYTEA NOT NULL
);

-- How the latest queued runs ended, as JSON.
CREATE TABLE receipts (
    id BIGINT PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    receipt TEXT NOT NULL UNIQUE,
    outcome TEXT NOT NULL
);

-- The latest rejected runs of each game and reason.
CREATE TABLE rejections (
    id BIGINT PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    game TEXT NOT NULL,
    reason TEXT NOT NULL,
    date TEXT NOT NULL,
    player BIGINT NOT NULL,
    rejected_at TEXT NOT NULL,
    message TEXT NOT NULL,
    body BYTEA NOT NULL
);

CREATE INDEX rejections_by_kind ON rejections (game, reason, id);

-- What an operator has removed, until it is restored or purged.
CREATE TABLE removed_runs (
    id BIGINT PRIMARY KEY,
    challenge BIGINT NOT NULL REFERENCES challenges,
    player BIGINT NOT NULL,
    with_player BIGINT NOT NULL,
    replay_sha256 BYTEA NOT NULL,
    score BIGINT NOT NULL,
    place BIGINT NOT NULL,
    created_at TEXT NOT NULL,
    replay TEXT NOT NULL
);

CREATE TABLE removed_players (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    token_sha256 BYTEA NOT NULL,
    created_at TEXT NOT NULL
);

CREATE TABLE removed_attempts (
    challenge BIGINT NOT NULL REFERENCES challenges ON DELETE CASCADE,
    player BIGINT NOT NULL REFERENCES removed_players ON DELETE CASCADE,
    mixed_text TEXT NOT NULL,
    step BIGINT NOT NULL,
    actions TEXT NOT NULL
);
