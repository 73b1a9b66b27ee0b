//! The lists that the console shows. Each reads a bounded number of rows by an index, except the
//! search for a name.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;

use super::Store;
use super::sql::{Result, Value, rows_of, values};

#[derive(Serialize)]
pub(crate) struct ListedBoard {
    pub id: i64,
    game: String,
    period: String,
    version: u32,
    is_open: bool,
    players: i64,
}

#[derive(Serialize)]
pub(crate) struct ListedPlayer {
    pub id: i64,
    name: String,
    at: String,
    /// It is `active`, `removed` or `banned`.
    state: String,
}

#[derive(Clone, Serialize)]
pub(crate) struct ListedRun {
    pub id: i64,
    board: i64,
    game: String,
    period: String,
    pub player: i64,
    name: String,
    score: i64,
    at: String,
    /// It is `best`, `ranked`, `removed` or `removed-with-player`.
    state: String,
}

/// A table of players or runs, and the expression that gives the state of a row in it.
struct Table {
    name: &'static str,
    state: &'static str,
}

const PLAYERS: Table = Table { name: "players", state: "'active'" };
const REMOVED_PLAYERS: Table = Table { name: "removed_players", state: "'removed'" };
/// A ban outlasts a purge, and can still be lifted.
const PURGED_PLAYERS: Table = Table {
    name: "(SELECT player AS id, 'Erased player' AS name, '' AS created_at FROM bans
            WHERE NOT EXISTS (SELECT 1 FROM removed_players WHERE id = player)
            AND NOT EXISTS (SELECT 1 FROM players WHERE id = player))",
    state: "'banned'",
};
const RUNS: Table = Table {
    name: "runs",
    state: "COALESCE((SELECT 'best' FROM bests WHERE bests.run = listed.id), 'ranked')",
};
const REMOVED_RUNS: Table = Table {
    name: "removed_runs",
    state: "CASE WHEN EXISTS (SELECT 1 FROM players WHERE players.id = listed.player)
            THEN 'removed' ELSE 'removed-with-player' END",
};

impl Store {
    /// The boards whose ids are below `below`, the latest first.
    pub async fn listed_boards(
        &self,
        below: i64,
        rows: u32,
        now: Timestamp,
    ) -> Result<Vec<ListedBoard>> {
        // Each player is in one bucket of the top level of the tallies.
        let statement = "SELECT id, game, date, version, COALESCE(is_closed, 0) = 0 AND accepts_until > $3,
            (SELECT CAST(COALESCE(SUM(players), 0) AS BIGINT) FROM tallies WHERE challenge = id AND shift = 48)
            FROM challenges WHERE id < $1 ORDER BY id DESC LIMIT $2";
        let rows =
            self.reading().await?.all(statement, values![below, rows, now.as_second()]).await?;
        let read = |(id, game, period, version, is_open, players)| ListedBoard {
            id,
            game,
            period,
            version,
            is_open,
            players,
        };
        Ok(rows.into_iter().map(read).collect())
    }

    pub async fn listed_player(&self, id: i64) -> Result<Option<ListedPlayer>> {
        let tables = [PLAYERS, REMOVED_PLAYERS, PURGED_PLAYERS];
        Ok(self.players_in(&tables, "WHERE id = $1", || values![id]).await?.pop())
    }

    /// The players whose names hold `part`, the closest first. Without a `part`, the latest.
    pub async fn find_players(&self, part: &str, rows: u32) -> Result<Vec<ListedPlayer>> {
        if part.is_empty() {
            return self
                .players_in(&[PLAYERS], "ORDER BY id DESC LIMIT $1", || values![rows])
                .await;
        }
        // SQLite knows the case of ASCII letters alone, so the usual spellings are tried in turn.
        let lower = part.to_lowercase();
        let mut letters = lower.chars();
        let initial = letters.next().into_iter().flat_map(char::to_uppercase);
        let capitalised: String = initial.chain(letters).collect();
        let mut spellings =
            [part, &lower, &capitalised, &part.to_uppercase()].map(like_pattern).to_vec();
        spellings.sort();
        spellings.dedup();
        let like = if self.is_postgres() { "ILIKE" } else { "LIKE" };
        let conditions: Vec<String> =
            (1..=spellings.len()).map(|nth| format!("name {like} ${nth} ESCAPE '!'")).collect();
        let rest = format!(
            "WHERE {} ORDER BY length(name), id DESC LIMIT {rows}",
            conditions.join(" OR ")
        );
        let patterns = || spellings.iter().map(|pattern| pattern.as_str().into()).collect();
        let mut found = self.players_in(&[PLAYERS, REMOVED_PLAYERS], &rest, patterns).await?;
        found.sort_by_key(|player| (player.name.chars().count(), -player.id));
        Ok(found)
    }

    pub async fn listed_removed_players(&self, rows: u32) -> Result<Vec<ListedPlayer>> {
        let tables = [REMOVED_PLAYERS, PURGED_PLAYERS];
        self.players_in(&tables, "ORDER BY id DESC LIMIT $1", || values![rows]).await
    }

    async fn players_in(
        &self,
        tables: &[Table],
        rest: &str,
        values: impl Fn() -> Vec<Value>,
    ) -> Result<Vec<ListedPlayer>> {
        let mut snapshot = self.begin_snapshot().await?;
        let mut found = Vec::new();
        for Table { name: table, state } in tables {
            let statement = format!(
                "SELECT id, name, created_at, COALESCE((SELECT 'banned' FROM bans WHERE player = id), {state})
                 FROM (SELECT id, name, created_at FROM {table} AS whole {rest}) AS listed ORDER BY id DESC"
            );
            let rows = snapshot.all(statement, values()).await?.into_iter();
            found.extend(rows.map(|(id, name, at, state)| ListedPlayer { id, name, at, state }));
        }
        Ok(found)
    }

    /// Those of `ids` that are stored, removed or not.
    pub async fn listed_runs(&self, ids: &[i64]) -> Result<Vec<ListedRun>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let list = || rows_of(ids.iter().map(|&id| [id]));
        self.runs_in(&[RUNS, REMOVED_RUNS], &format!("id IN ({})", list().0), || list().1).await
    }

    /// A player's runs whose ids are below `below`, the latest first.
    pub async fn listed_runs_of(
        &self,
        player: i64,
        below: i64,
        rows: u32,
    ) -> Result<Vec<ListedRun>> {
        // Without `+ 0`, a planner may look for them by walking back through everyone's runs.
        let choice = "player = $1 AND id + 0 < $2 ORDER BY id + 0 DESC LIMIT $3";
        self.runs_in(&[RUNS, REMOVED_RUNS], choice, || values![player, below, rows]).await
    }

    /// The runs that were removed by themselves, and not with their player.
    pub async fn listed_removed_runs(&self, rows: u32) -> Result<Vec<ListedRun>> {
        let choice = "with_player = 0 ORDER BY id DESC LIMIT $1";
        self.runs_in(&[REMOVED_RUNS], choice, || values![rows]).await
    }

    async fn runs_in(
        &self,
        tables: &[Table],
        choice: &str,
        values: impl Fn() -> Vec<Value>,
    ) -> Result<Vec<ListedRun>> {
        let mut snapshot = self.begin_snapshot().await?;
        let mut found = Vec::new();
        for Table { name: table, state } in tables {
            let statement = format!(
                "SELECT listed.id, challenge, game, date, player,
                 COALESCE((SELECT name FROM players WHERE id = player), (SELECT name FROM removed_players WHERE id = player), ''),
                 score, created_at, {state}
                 FROM (SELECT id, challenge, player, score, created_at FROM {table} WHERE {choice}) AS listed
                 JOIN challenges ON challenges.id = challenge"
            );
            let read = |(id, board, game, period, player, name, score, at, state)| ListedRun {
                id,
                board,
                game,
                period,
                player,
                name,
                score,
                at,
                state,
            };
            found.extend(snapshot.all(statement, values()).await?.into_iter().map(read));
        }
        found.sort_by_key(|run| -run.id);
        Ok(found)
    }

    /// A board's `count` best runs in order, and then the rest of its `count` latest. Each comes
    /// with its player.
    pub async fn best_and_latest_runs(
        &self,
        challenge: i64,
        count: u32,
    ) -> Result<Vec<(i64, i64)>> {
        let mut database = self.reading().await?;
        let best = "SELECT run, player FROM bests WHERE challenge = $1 ORDER BY place, tiebreak, run LIMIT $2";
        // As a range, the condition keeps PostgreSQL from walking back through every board's runs.
        let latest = "SELECT id, player FROM runs WHERE challenge BETWEEN $1 AND $1
                      ORDER BY challenge DESC, id DESC LIMIT $2";
        let mut runs: Vec<(i64, i64)> = database.all(best, values![challenge, count]).await?;
        runs.extend(database.all::<(i64, i64)>(latest, values![challenge, count]).await?);
        let mut seen = HashSet::new();
        runs.retain(|(run, _)| seen.insert(*run));
        Ok(runs)
    }
}

/// A pattern for `LIKE … ESCAPE '!'` that fits any text which holds `part`.
fn like_pattern(part: &str) -> String {
    let escaped = part.replace('!', "!!").replace('%', "!%").replace('_', "!_");
    // No name holds a NUL, and PostgreSQL takes none.
    format!("%{}%", escaped.to_ascii_lowercase().replace('\0', "\u{1}"))
}
