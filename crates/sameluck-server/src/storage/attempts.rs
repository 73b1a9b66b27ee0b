use super::sql::{Result, values};
use super::{Store, Submission};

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
    pub async fn attempt(&self, challenge: i64, player: i64) -> Result<Option<Attempt>> {
        let statement =
            "SELECT mixed_text, step, actions FROM attempts WHERE challenge = $1 AND player = $2";
        let row = self.reading().await?.first(statement, values![challenge, player]).await?;
        Ok(row.map(|(text, step, actions)| Attempt { text, step, actions }))
    }

    /// Whether the same account has already had its attempt, as a player who was since removed.
    pub async fn has_used_attempt(&self, challenge: i64, player: i64) -> Result<bool> {
        let statement = "SELECT EXISTS (SELECT 1 FROM used_attempts JOIN players USING (token_sha256) WHERE challenge = $1 AND id = $2)";
        self.reading().await?.one(statement, values![challenge, player]).await
    }

    /// The next few attempts that have no run, each with its player.
    pub async fn attempts_under_way(
        &self,
        challenge: i64,
        after_player: i64,
    ) -> Result<Vec<(i64, Attempt)>> {
        let statement = "SELECT player, mixed_text, step, actions FROM attempts WHERE challenge = $1 AND player > $2
            AND NOT EXISTS (SELECT 1 FROM bests WHERE challenge = $1 AND player = attempts.player)
            ORDER BY player LIMIT 64";
        let rows = self.reading().await?.all(statement, values![challenge, after_player]).await?;
        Ok(rows
            .into_iter()
            .map(|(player, text, step, actions)| (player, Attempt { text, step, actions }))
            .collect())
    }

    /// Stores an attempt's next step, together with its run if the game has ended. False, with
    /// nothing stored, if another request has taken that step or the board has closed.
    pub async fn advance_attempt(
        &self,
        challenge: i64,
        player: i64,
        Attempt { text, step, actions }: Attempt,
        run: Option<Submission>,
    ) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        if run.is_some() && !self.lock_board(&mut transaction, challenge).await? {
            return Ok(false);
        }
        let statement = "INSERT INTO attempts (challenge, player, mixed_text, step, actions) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (player, challenge) DO UPDATE SET step = $4, actions = $5 WHERE attempts.step = $4 - 1
            RETURNING step";
        if transaction
            .first::<i64>(statement, values![challenge, player, text, step, actions])
            .await?
            .is_none()
        {
            return Ok(false);
        }
        if let Some(run) = run {
            self.rank(&mut transaction, challenge, vec![run]).await?;
        }
        self.health.note(transaction.commit().await).map(|()| true)
    }
}
