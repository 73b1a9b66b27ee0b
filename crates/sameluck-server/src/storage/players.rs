//! Players, and the names that they may not have.

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::Store;
use super::sql::{Result, rows_of, values};

const EXPIRIES_A_BATCH: u32 = 500;

/// What a request shows in order to be known.
#[derive(Clone, Copy)]
pub(crate) enum Identity<'a> {
    Token(&'a str),
    /// The subject of a JSON Web Token.
    Account(&'a str),
}

impl Identity<'_> {
    /// Tokens are random and long, so a plain hash keeps a stolen database from giving them away.
    /// No header can hold a NUL, so no token passes for an account.
    fn hash(self) -> Vec<u8> {
        match self {
            Self::Token(token) => Sha256::digest(token).to_vec(),
            Self::Account(subject) => Sha256::digest(format!("\0account {subject}")).to_vec(),
        }
    }
}

pub(crate) struct KnownPlayer {
    pub id: i64,
    /// When they are deleted if they have done nothing by then.
    pub expires_at: Option<Timestamp>,
}

impl Store {
    /// Does nothing if the identity has its player already, or is banned.
    pub async fn add_player(
        &self,
        name: &str,
        identity: Identity<'_>,
        now: Timestamp,
        expires_at: Option<Timestamp>,
    ) -> Result<()> {
        let statement = "INSERT INTO players (name, token_sha256, created_at, expires_at)
            SELECT $1, $2, $3, CAST($4 AS BIGINT)
            WHERE NOT EXISTS (SELECT 1 FROM bans WHERE token_sha256 = $2) ON CONFLICT DO NOTHING";
        let columns = values![name, identity.hash(), now, expires_at.map(Timestamp::as_second)];
        let adding = self.writing().await?.run(statement, columns).await;
        adding.or_else(|error| self.health.note(Err(error)))
    }

    /// A ban counts at once, while the player's runs are still being removed.
    pub async fn player_with(&self, identity: Identity<'_>) -> Result<Option<KnownPlayer>> {
        let statement = "SELECT id, expires_at FROM players WHERE token_sha256 = $1
                         AND NOT EXISTS (SELECT 1 FROM bans WHERE player = id)";
        let row: Option<(i64, Option<i64>)> =
            self.reading().await?.first(statement, values![identity.hash()]).await?;
        Ok(row.map(|(id, second)| KnownPlayer {
            id,
            expires_at: second.and_then(|second| Timestamp::from_second(second).ok()),
        }))
    }

    pub async fn postpone_expiry(&self, player: i64, until: Timestamp) -> Result<()> {
        let statement = "UPDATE players SET expires_at = $2 WHERE id = $1 AND expires_at < $2";
        self.writing().await?.run(statement, values![player, until.as_second()]).await
    }

    /// Takes a batch of the guests whose time is up. Those who have done nothing are deleted, and
    /// the others stay for good. Gives whether there may be more.
    pub async fn expire_guests(&self, now: Timestamp) -> Result<bool> {
        let now = now.as_second();
        let statement =
            "SELECT id FROM players WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2";
        let due: Vec<i64> =
            self.reading().await?.all(statement, values![now, EXPIRIES_A_BATCH]).await?;
        if due.is_empty() {
            return Ok(false);
        }
        let list = || rows_of(due.iter().map(|&id| [id]));
        let is_due = format!("id IN ({}) AND expires_at <= {now}", list().0);
        let has_none_in =
            |table| format!("NOT EXISTS (SELECT 1 FROM {table} WHERE player = players.id)");
        let tables = ["runs", "unkept_runs", "attempts", "queue", "removed_runs", "rejections"];
        let is_idle = tables.map(has_none_in).join(" AND ");
        let mut transaction = self.begin_writing().await?;
        transaction
            .run(format!("DELETE FROM players WHERE {is_due} AND {is_idle}"), list().1)
            .await?;
        transaction
            .run(format!("UPDATE players SET expires_at = NULL WHERE {is_due}"), list().1)
            .await?;
        transaction.commit().await.map(|()| due.len() == EXPIRIES_A_BATCH as usize)
    }

    /// Makes new players' ids go on from the clock's milliseconds.
    ///
    /// A player's own deal and their tickets follow from their id, so no id may be given twice. A
    /// restored backup has forgotten the ids that were given after it, and nothing tells it from the
    /// original. But fewer than one player joins each millisecond, so the clock is ahead of them all.
    pub async fn skip_player_ids(&self, now: Timestamp) -> Result<()> {
        let statements = if self.is_postgres() {
            [
                "LOCK TABLE players IN SHARE ROW EXCLUSIVE MODE".to_owned(),
                format!(
                    "SELECT setval(ids, GREATEST(nextval(ids), {})) FROM pg_get_serial_sequence('players', 'id') AS ids",
                    now.as_millisecond()
                ),
            ]
        } else {
            [
                "INSERT INTO sqlite_sequence SELECT 'players', 0
                 WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'players')"
                    .to_owned(),
                format!(
                    "UPDATE sqlite_sequence SET seq = MAX(seq, {}) WHERE name = 'players'",
                    now.as_millisecond()
                ),
            ]
        };
        let mut transaction = self.begin_writing().await?;
        transaction.run_script(statements.join("; ")).await?;
        transaction.commit().await
    }

    pub async fn is_banned(&self, identity: Identity<'_>) -> Result<bool> {
        let statement = "SELECT EXISTS (SELECT 1 FROM bans WHERE token_sha256 = $1)";
        self.reading().await?.one(statement, values![identity.hash()]).await
    }

    pub async fn name_of(&self, player: i64) -> Result<Option<String>> {
        self.reading().await?.first("SELECT name FROM players WHERE id = $1", values![player]).await
    }

    /// Gives false if there is no such player.
    pub async fn rename_player(&self, player: i64, name: &str) -> Result<bool> {
        let statement = "UPDATE players SET name = $2 WHERE id = $1 RETURNING id";
        Ok(self.writing().await?.first::<i64>(statement, values![player, name]).await?.is_some())
    }

    pub async fn refused_names(&self) -> Result<Vec<String>> {
        self.reading().await?.all("SELECT part FROM refused_names ORDER BY part", values![]).await
    }

    pub async fn set_name_refused(&self, part: &str, is_refused: bool) -> Result<()> {
        let statement = if is_refused {
            "INSERT INTO refused_names (part) VALUES ($1) ON CONFLICT DO NOTHING"
        } else {
            "DELETE FROM refused_names WHERE part = $1"
        };
        self.writing().await?.run(statement, values![part]).await
    }
}
