use jiff::Timestamp;
use jiff::civil::Date;

use super::sql::{Result, Trouble, Value, values};
use super::{Store, damaged, queue};
use crate::boards::{Challenge, Dealing, Outcome};

macro_rules! select {
    ($is_closed:literal, $condition:literal) => {
        concat!(
            "SELECT id, game, date, version, seed, options, dealing, closes_at, accepts_until, ",
            $is_closed,
            " FROM challenges WHERE ",
            $condition
        )
    };
}

impl Store {
    pub async fn challenge(&self, game: &str, date: Date) -> Result<Option<Challenge>> {
        let statement = match self.has_queue() {
            true => select!("is_closed", "game = $1 AND date = $2"),
            false => select!("0", "game = $1 AND date = $2"),
        };
        Ok(self.challenges(statement, values![game, date]).await?.pop())
    }

    pub async fn challenge_with_id(&self, id: i64) -> Result<Option<Challenge>> {
        Ok(self.challenges(select!("is_closed", "id = $1"), values![id]).await?.pop())
    }

    /// In the order of their dates.
    pub async fn challenges_from(&self, game: &str, date: Date) -> Result<Vec<Challenge>> {
        self.challenges(
            select!("is_closed", "game = $1 AND date >= $2 ORDER BY date"),
            values![game, date],
        )
        .await
    }

    /// Those that were opened with a version, the latest first.
    pub async fn challenges_of(&self, game: &str, version: u32) -> Result<Vec<Challenge>> {
        let statement = select!("is_closed", "game = $1 AND version = $2 ORDER BY date DESC");
        self.challenges(statement, values![game, version]).await
    }

    pub async fn open_challenges(&self, now: Timestamp) -> Result<Vec<Challenge>> {
        self.challenges(
            select!("is_closed", "is_closed = 0 AND accepts_until > $1"),
            values![now.as_second()],
        )
        .await
    }

    async fn challenges(
        &self,
        statement: &'static str,
        values: Vec<Value>,
    ) -> Result<Vec<Challenge>> {
        type Row = (i64, String, Date, u32, String, String, String, i64, i64, Option<bool>);
        let read = |(
            id,
            game,
            date,
            version,
            seed,
            options,
            dealing,
            closes_at,
            accepts_until,
            is_closed,
        ): Row| {
            Ok(Challenge {
                id,
                game,
                date,
                version,
                seed,
                options: serde_json::from_str(&options).map_err(damaged)?,
                dealing: Dealing::from_name(&dealing),
                closes_at: Timestamp::from_second(closes_at).map_err(damaged)?,
                accepts_until: Timestamp::from_second(accepts_until).map_err(damaged)?,
                is_closed: is_closed == Some(true),
            })
        };
        self.reading().await?.all(statement, values).await?.into_iter().map(read).collect()
    }

    /// Gives `new` with its id. If another request has opened the challenge meanwhile, that one stands.
    pub async fn open_challenge(&self, new: &Challenge) -> Result<Challenge> {
        let statement = "INSERT INTO challenges (game, date, version, seed, options, dealing, closes_at, accepts_until, is_closed)
                         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0) ON CONFLICT DO NOTHING";
        let (options, dealing) = (
            serde_json::to_string(&new.options).map_err(damaged)?,
            new.dealing.map_or("none", Dealing::name),
        );
        let (closes_at, accepts_until) = (new.closes_at.as_second(), new.accepts_until.as_second());
        let columns = values![
            &*new.game,
            new.date,
            new.version,
            &*new.seed,
            options,
            dealing,
            closes_at,
            accepts_until
        ];
        self.writing().await?.run(statement, columns).await?;
        self.challenge(&new.game, new.date)
            .await?
            .ok_or_else(|| Trouble::Busy.because("a new board has been replaced"))
    }

    /// Closes a board for good, unless runs of it still wait. Gives whether it is closed.
    pub async fn close_challenge(&self, challenge: i64) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        self.lock_board(&mut transaction, challenge).await?;
        let statement = "UPDATE challenges SET is_closed = 1 WHERE id = $1
            AND NOT EXISTS (SELECT 1 FROM queue WHERE challenge = $1 AND is_set_aside = 0) RETURNING id";
        let closed: Option<i64> = transaction.first(statement, values![challenge]).await?;
        transaction.commit().await.map(|()| closed.is_some())
    }

    /// Release 0.1.0 did not note which boards it had revealed, so all that are over count.
    pub async fn close_older_challenges(&self, now: Timestamp) -> Result<()> {
        let statement =
            "UPDATE challenges SET is_closed = CASE WHEN accepts_until <= $1 THEN 1 ELSE 0 END
                         WHERE is_closed IS NULL";
        self.writing().await?.run(statement, values![now.as_second()]).await
    }

    /// Whether nobody had played the challenge, and so it is gone. `stranded` are the players whose
    /// attempts its rules cannot go on with. Runs that were set aside end with `outcome`.
    pub async fn forget_if_unplayed(
        &self,
        challenge: i64,
        stranded: usize,
        outcome: &Outcome,
    ) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        let statement = "SELECT EXISTS (SELECT 1 FROM tallies WHERE challenge = $1)
            OR EXISTS (SELECT 1 FROM queue WHERE challenge = $1 AND is_set_aside = 0)
            OR (SELECT COUNT(*) FROM attempts WHERE challenge = $1) > $2";
        if !self.lock_board(&mut transaction, challenge).await?
            || transaction.one(statement, values![challenge, stranded as i64]).await?
        {
            return Ok(false);
        }
        for run in transaction
            .all("SELECT run FROM queue WHERE challenge = $1", values![challenge])
            .await?
        {
            queue::finish(&mut transaction, run, outcome).await?;
        }
        transaction.run("DELETE FROM attempts WHERE challenge = $1", values![challenge]).await?;
        transaction.run("DELETE FROM challenges WHERE id = $1", values![challenge]).await?;
        transaction.commit().await.map(|()| true)
    }
}
