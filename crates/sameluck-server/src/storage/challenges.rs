use jiff::Timestamp;

use super::sql::{ErrorKind, Result, Value, values};
use super::{Store, damaged, queue};
use crate::boards::{BoardPeriod, Challenge, Dealing, NEVER, Outcome};

macro_rules! select {
    ($condition:literal) => {
        select!("is_closed, settings", $condition)
    };
    ($newer_columns:literal, $condition:literal) => {
        concat!(
            "SELECT id, game, date, version, seed, options, dealing, closes_at, accepts_until, ",
            $newer_columns,
            " FROM challenges WHERE ",
            $condition
        )
    };
}

type Row =
    (i64, String, BoardPeriod, u32, String, String, String, (i64, i64), Option<bool>, String);

fn challenge_in(row: Row) -> Result<Challenge> {
    let (
        id,
        game,
        name,
        version,
        seed,
        options,
        dealing,
        (closes_at, accepts_until),
        is_closed,
        settings,
    ) = row;
    Ok(Challenge {
        id,
        game,
        name,
        version,
        seed,
        options: serde_json::from_str(&options).map_err(damaged)?,
        dealing: Dealing::from_name(&dealing),
        closes_at: Timestamp::from_second(closes_at).map_err(damaged)?,
        accepts_until: Timestamp::from_second(accepts_until).map_err(damaged)?,
        is_closed: is_closed == Some(true),
        settings: serde_json::from_str(&settings).map_err(damaged)?,
    })
}

impl Store {
    pub async fn challenge(&self, game: &str, name: &BoardPeriod) -> Result<Option<Challenge>> {
        let statement = if self.has_schema(3) {
            select!("game = $1 AND date = $2")
        } else {
            select!("0, '{}'", "game = $1 AND date = $2")
        };
        Ok(self.challenges(statement, values![game, name.clone()]).await?.pop())
    }

    pub async fn challenge_with_id(&self, id: i64) -> Result<Option<Challenge>> {
        Ok(self.challenges(select!("id = $1"), values![id]).await?.pop())
    }

    /// Those that were opened with a version, the last to close first.
    pub async fn challenges_of(&self, game: &str, version: u32) -> Result<Vec<Challenge>> {
        self.challenges(
            select!("game = $1 AND version = $2 ORDER BY closes_at DESC"),
            values![game, version],
        )
        .await
    }

    pub async fn open_challenges(&self, now: Timestamp) -> Result<Vec<Challenge>> {
        self.challenges(select!("is_closed = 0 AND accepts_until > $1"), values![now.as_second()])
            .await
    }

    /// Every game's, in the order in which they opened.
    pub async fn challenge_names(&self) -> Result<Vec<(String, String)>> {
        self.reading().await?.all("SELECT game, date FROM challenges ORDER BY id", values![]).await
    }

    async fn challenges(
        &self,
        statement: &'static str,
        values: Vec<Value>,
    ) -> Result<Vec<Challenge>> {
        self.reading().await?.all(statement, values).await?.into_iter().map(challenge_in).collect()
    }

    /// Gives `new` with its id. If another request has opened the challenge meanwhile, that one stands.
    pub async fn open_challenge(&self, new: &Challenge) -> Result<Challenge> {
        let statement = "INSERT INTO challenges (game, date, version, seed, options, dealing, closes_at, accepts_until, settings, is_closed)
                         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0) ON CONFLICT DO NOTHING";
        let mut columns = values![&*new.game, new.name.clone(), new.version, &*new.seed];
        columns.extend(values![
            serde_json::to_string(&new.options).map_err(damaged)?,
            new.dealing.map_or("none", Dealing::name)
        ]);
        columns.extend(values![new.closes_at.as_second(), new.accepts_until.as_second()]);
        columns.extend(values![serde_json::to_string(&new.settings).map_err(damaged)?]);
        self.writing().await?.run(statement, columns).await?;
        self.challenge(&new.game, &new.name)
            .await?
            .ok_or_else(|| ErrorKind::Busy.because("a new board has been replaced"))
    }

    /// For the boards that last as long as a version. Those of earlier versions end at `turn`, and
    /// take runs up to `until`. Those of `version` resume after a rollback, unless they are closed.
    pub async fn follow_version(
        &self,
        game: &str,
        version: u32,
        turn: Timestamp,
        until: Timestamp,
    ) -> Result<()> {
        let (mut database, never) = (self.writing().await?, NEVER.as_second());
        let ending = "UPDATE challenges SET closes_at = $3, accepts_until = $4 WHERE game = $1 AND version < $2 AND closes_at = $5";
        database
            .run(ending, values![game, version, turn.as_second(), until.as_second(), never])
            .await?;
        let resuming = "UPDATE challenges SET closes_at = $3, accepts_until = $3
                        WHERE game = $1 AND version = $2 AND date LIKE '%/v%' AND is_closed = 0 AND closes_at <> $3";
        database.run(resuming, values![game, version, never]).await
    }

    /// Closes a board for good, unless runs of it still wait. Gives whether it is closed.
    pub async fn close_challenge(&self, challenge: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        self.lock_board(&mut transaction, challenge).await?;
        let statement = "UPDATE challenges SET is_closed = 1 WHERE id = $1
            AND NOT EXISTS (SELECT 1 FROM queue WHERE challenge = $1 AND is_set_aside = 0) RETURNING id";
        let closed: Option<i64> = transaction.first(statement, values![challenge]).await?;
        transaction.run("DELETE FROM used_attempts WHERE challenge = $1", values![closed]).await?;
        transaction.commit().await.map(|()| closed.is_some())
    }

    /// Release 0.1.0 did not note which boards it had revealed, so all that are over count.
    pub async fn close_older_challenges(&self, now: Timestamp) -> Result<()> {
        let statement =
            "UPDATE challenges SET is_closed = CASE WHEN accepts_until <= $1 THEN 1 ELSE 0 END
                         WHERE is_closed IS NULL";
        self.writing().await?.run(statement, values![now.as_second()]).await
    }

    /// Deletes the challenge if nobody has played it, and gives whether it did. The `stranded`
    /// attempts, which its rules cannot finish, do not count as play. Runs that were set aside count
    /// only if the rules `may_judge_them`; otherwise they end with `outcome`, among the rejected.
    pub async fn forget_if_unplayed(
        &self,
        challenge: i64,
        stranded: usize,
        may_judge_them: bool,
        outcome: &Outcome,
    ) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let statement = "SELECT EXISTS (SELECT 1 FROM tallies WHERE challenge = $1)
            OR EXISTS (SELECT 1 FROM queue WHERE challenge = $1 AND is_set_aside <= $3)
            OR (SELECT COUNT(*) FROM attempts WHERE challenge = $1) > $2";
        if !self.lock_board(&mut transaction, challenge).await?
            || transaction
                .one(statement, values![challenge, stranded as i64, may_judge_them])
                .await?
        {
            return Ok(false);
        }
        for run in transaction
            .all("SELECT run FROM queue WHERE challenge = $1", values![challenge])
            .await?
        {
            queue::discard(&mut transaction, run, outcome).await?;
        }
        transaction.run("DELETE FROM attempts WHERE challenge = $1", values![challenge]).await?;
        transaction.run("DELETE FROM challenges WHERE id = $1", values![challenge]).await?;
        transaction.commit().await.map(|()| true)
    }
}
