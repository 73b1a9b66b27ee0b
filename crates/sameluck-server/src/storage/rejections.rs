//! The latest rejected runs, from which a developer can find a desync.

use jiff::Timestamp;

use super::sql::{Result, values};
use super::{Store, damaged};
use crate::boards::{Challenge, SentBody};

/// For each game and reason, so that a flood of one kind hides no other.
const KEPT_RUNS: i64 = 20;
/// Once it is compressed.
const LARGEST_KEPT_BYTES: usize = 2 << 20;
const KEPT_MESSAGE_CHARACTERS: usize = 1000;

/// A run that was rejected.
#[derive(Debug)]
#[non_exhaustive]
pub struct RejectedRun {
    /// It only rises.
    pub id: i64,
    /// The game's id.
    pub game: String,
    /// The day, or a board and its period as in `weekly/2026-W43`.
    pub date: String,
    /// The player's id.
    pub player: i64,
    /// When it was rejected, as RFC 3339.
    pub at: String,
    /// The verdict's reason.
    pub reason: String,
    /// The verdict's message. It can hold what the player sent.
    pub message: String,
}

impl Store {
    pub async fn keep_rejection(
        &self,
        challenge: &Challenge,
        player: i64,
        error: &sameluck::Error,
        body: SentBody,
        now: Timestamp,
    ) -> Result<()> {
        let body = body.compressed().await.map_err(damaged)?;
        if body.bytes.len() > LARGEST_KEPT_BYTES {
            return Ok(());
        }
        let game = &*challenge.game;
        let reason = error.reason.name();
        let message = String::from_iter(
            error.to_string().replace(char::is_control, " ").chars().take(KEPT_MESSAGE_CHARACTERS),
        );
        let mut transaction = self.begin_writing().await?;
        let statement =
            "INSERT INTO rejections (game, reason, date, player, rejected_at, message, body, is_gzip)
                         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
        transaction
            .run(
                statement,
                values![
                    game,
                    reason,
                    challenge.name.clone(),
                    player,
                    format!("{now:.0}"),
                    message,
                    body.bytes,
                    body.is_gzip,
                ],
            )
            .await?;
        let statement = "DELETE FROM rejections WHERE game = $1 AND reason = $2 AND id <=
            (SELECT id FROM rejections WHERE game = $1 AND reason = $2 ORDER BY id DESC LIMIT 1 OFFSET $3)";
        transaction.run(statement, values![game, reason, KEPT_RUNS]).await?;
        transaction.commit().await
    }

    pub async fn rejections(&self) -> Result<Vec<RejectedRun>> {
        let statement = "SELECT id, game, date, player, rejected_at, reason, message FROM rejections ORDER BY id";
        let rows = self.reading().await?.all(statement, values![]).await?.into_iter();
        Ok(rows
            .map(|(id, game, date, player, at, reason, message)| RejectedRun {
                id,
                game,
                date,
                player,
                at,
                reason,
                message,
            })
            .collect())
    }

    pub async fn rejected_body(&self, id: i64) -> Result<Option<Vec<u8>>> {
        let is_gzip = if self.has_schema(4) { "is_gzip" } else { "0" };
        let statement = format!("SELECT body, {is_gzip} FROM rejections WHERE id = $1");
        let row = self.reading().await?.first(statement, values![id]).await?;
        Ok(row.map(|(bytes, is_gzip)| SentBody { bytes, is_gzip }.into_vec()))
    }
}
