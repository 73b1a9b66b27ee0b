use jiff::civil::Date;
use sameluck::Options;

use super::Store;
use crate::challenge::Challenge;

impl Store {
    pub async fn challenge(&self, game: &str, date: Date) -> sqlx::Result<Option<Challenge>> {
        let query = sqlx::query_as(
            "SELECT id, version, seed, options FROM challenges WHERE game = $1 AND date = $2",
        );
        let row: Option<(i64, u32, String, String)> =
            query.bind(game).bind(date.to_string()).fetch_optional(&self.readers).await?;
        let Some((id, version, seed, options)) = row else { return Ok(None) };
        let options =
            serde_json::from_str(&options).map_err(|error| sqlx::Error::Decode(error.into()))?;
        Ok(Some(Challenge { id, game: game.to_owned(), version, seed, options }))
    }

    /// If another request has opened the challenge meanwhile, that one stands.
    pub async fn open_challenge(
        &self,
        game: &str,
        date: Date,
        version: u32,
        seed: &str,
        options: &Options,
    ) -> sqlx::Result<Challenge> {
        let options =
            serde_json::to_string(options).map_err(|error| sqlx::Error::Encode(error.into()))?;
        let query = sqlx::query(
            "INSERT INTO challenges (game, date, version, seed, options) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT DO NOTHING",
        );
        query
            .bind(game)
            .bind(date.to_string())
            .bind(version)
            .bind(seed)
            .bind(options)
            .execute(&self.writer)
            .await?;
        self.challenge(game, date).await?.ok_or(sqlx::Error::RowNotFound)
    }

    /// Whether the challenge had no runs, and so is gone.
    pub async fn forget_if_unplayed(&self, challenge: &Challenge) -> sqlx::Result<bool> {
        let query = sqlx::query(
            "DELETE FROM challenges WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM runs WHERE challenge = $1)",
        );
        Ok(query.bind(challenge.id).execute(&self.writer).await?.rows_affected() > 0)
    }
}
