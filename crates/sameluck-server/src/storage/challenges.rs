use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;

use super::batching::Batched;
use super::{Store, damaged};
use crate::boards::{Challenge, Dealing};

macro_rules! delete_unplayed {
    ($condition:literal) => {
        concat!(
            "DELETE FROM challenges WHERE ",
            $condition,
            " AND NOT EXISTS (SELECT 1 FROM runs WHERE challenge = challenges.id)
              AND NOT EXISTS (SELECT 1 FROM tallies WHERE challenge = challenges.id)
              AND NOT EXISTS (SELECT 1 FROM attempts WHERE challenge = challenges.id)"
        )
    };
}
pub(super) use delete_unplayed;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Day {
    game: String,
    date: Date,
}

impl Batched for Day {
    type Answer = Option<Challenge>;

    async fn answer_all(store: &Store, batch: Vec<Self>) -> sqlx::Result<Vec<Self::Answer>> {
        let mut found = HashMap::new();
        for day in &batch {
            if !found.contains_key(day) {
                found.insert(day, store.read_challenge(&day.game, day.date).await?);
            }
        }
        Ok(batch.iter().map(|day| found[day].clone()).collect())
    }
}

impl Store {
    pub async fn challenge(&self, game: &str, date: Date) -> sqlx::Result<Option<Challenge>> {
        self.days.ask(self, Day { game: game.to_owned(), date }).await
    }

    async fn read_challenge(&self, game: &str, date: Date) -> sqlx::Result<Option<Challenge>> {
        let query = sqlx::query_as(
            "SELECT id, version, seed, options, dealing, closes_at, accepts_until FROM challenges
             WHERE game = $1 AND date = $2",
        );
        let row: Option<(i64, i64, String, String, String, i64, i64)> =
            query.bind(game).bind(date.to_string()).fetch_optional(&self.readers).await?;
        let Some((id, version, seed, options, dealing, closes_at, accepts_until)) = row else {
            return Ok(None);
        };
        Ok(Some(Challenge {
            id,
            game: game.to_owned(),
            date,
            version: version.try_into().map_err(damaged)?,
            seed,
            options: serde_json::from_str(&options).map_err(damaged)?,
            dealing: Dealing::from_name(&dealing),
            closes_at: Timestamp::from_second(closes_at).map_err(damaged)?,
            accepts_until: Timestamp::from_second(accepts_until).map_err(damaged)?,
        }))
    }

    /// The ids and dates of the challenges that were opened with a version.
    pub async fn challenges_of(
        &self,
        game: &str,
        version: u32,
    ) -> sqlx::Result<Vec<(i64, String)>> {
        let query = sqlx::query_as(
            "SELECT id, date FROM challenges WHERE game = $1 AND version = $2 ORDER BY id",
        );
        query.bind(game).bind(i64::from(version)).fetch_all(&self.readers).await
    }

    /// Gives `new` with its id. If another request has opened the challenge meanwhile, that one stands.
    pub async fn open_challenge(&self, new: &Challenge) -> sqlx::Result<Challenge> {
        let query = sqlx::query(
            "INSERT INTO challenges (game, date, version, seed, options, dealing, closes_at, accepts_until)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING",
        );
        query
            .bind(&new.game)
            .bind(new.date.to_string())
            .bind(i64::from(new.version))
            .bind(&new.seed)
            .bind(serde_json::to_string(&new.options).map_err(damaged)?)
            .bind(new.dealing.map_or("none", Dealing::name))
            .bind(new.closes_at.as_second())
            .bind(new.accepts_until.as_second())
            .execute(&self.writer)
            .await?;
        self.challenge(&new.game, new.date).await?.ok_or(sqlx::Error::RowNotFound)
    }

    /// Whether nobody had played the challenge, and so it is gone.
    pub async fn forget_if_unplayed(&self, challenge: &Challenge) -> sqlx::Result<bool> {
        let query = sqlx::query(delete_unplayed!("id = $1"));
        Ok(query.bind(challenge.id).execute(&self.writer).await?.rows_affected() > 0)
    }
}
