use jiff::Timestamp;

use super::Store;
use super::submissions::{self, Submission};
use crate::boards::NewRun;

/// A player's one try at a dealt game.
#[derive(Clone)]
pub(crate) struct Attempt {
    /// What the player mixed into the seed.
    pub text: String,
    /// How many actions the player has played.
    pub step: i64,
    /// Every seat's actions, as a JSON list.
    pub actions: String,
}

impl Store {
    pub async fn attempt(&self, challenge: i64, player: i64) -> sqlx::Result<Option<Attempt>> {
        let query = sqlx::query_as(
            "SELECT mixed_text, step, actions FROM attempts WHERE challenge = $1 AND player = $2",
        );
        let row = query.bind(challenge).bind(player).fetch_optional(&self.readers).await?;
        Ok(row.map(|(text, step, actions)| Attempt { text, step, actions }))
    }

    /// Stores an attempt's next step, together with its run if the game has ended. False, with
    /// nothing stored, if another request has taken that step.
    pub async fn advance_attempt(
        &self,
        challenge: i64,
        player: i64,
        Attempt { text, step, actions }: Attempt,
        run: Option<NewRun>,
        now: Timestamp,
    ) -> sqlx::Result<bool> {
        let mut transaction = self.begin_writing().await?;
        if run.is_some() {
            self.lock_board(&mut transaction, challenge).await?;
        }
        let query = sqlx::query(
            "INSERT INTO attempts (challenge, player, mixed_text, step, actions) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (player, challenge) DO UPDATE SET step = $4, actions = $5
             WHERE attempts.step = $4 - 1",
        );
        let query = query.bind(challenge).bind(player).bind(text).bind(step).bind(actions);
        if query.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        if let Some(run) = run {
            let submission = Submission { challenge, player, run, at: now };
            submissions::insert(&mut transaction, challenge, vec![submission]).await?;
        }
        transaction.commit().await.map(|()| true)
    }
}
