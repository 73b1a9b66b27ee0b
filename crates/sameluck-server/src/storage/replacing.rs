//! What becomes of a challenge when its game gets another version.
//!
//! A challenge that is replaced keeps its id, its runs and its ranking. It only gives up its name,
//! and is known from then on by its edition, as in `2026-10-23.v1`.

use jiff::Timestamp;

use super::sql::{Connection, Result, values};
use super::{Store, damaged, queue};
use crate::boards::{BoardPeriod, Challenge, Edition, NEVER, Outcome, Settings};

/// When a challenge's period ends, and when it stops taking runs.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    pub closes_at: Timestamp,
    pub accepts_until: Timestamp,
}

impl Store {
    /// The challenges of a period that have been replaced, the latest first.
    pub async fn predecessors(&self, game: &str, name: &BoardPeriod) -> Result<Vec<Challenge>> {
        let condition = "game = $1 AND date LIKE $2 ORDER BY id DESC";
        let mut found = self.challenges(condition, values![game, format!("{name}.v%")]).await?;
        // To LIKE, an underscore in the board's name stands for any character.
        found.retain(|challenge| challenge.name.board == name.board);
        Ok(found)
    }

    /// Frees a challenge's name for the next one of its period, and gives its new name.
    pub async fn replace(&self, challenge: &Challenge, ending: Ending) -> Result<BoardPeriod> {
        let mut transaction = self.begin_writing().await?;
        self.lock_board(&mut transaction, challenge.id).await?;
        let name = rename(&mut transaction, challenge, ending).await?;
        transaction.commit().await.map(|()| name)
    }

    /// Replaces a challenge on which no run is ranked or waiting, and gives whether it did.
    pub async fn replace_if_unplayed(&self, challenge: &Challenge, ending: Ending) -> Result<bool> {
        let mut transaction = self.begin_writing().await?;
        if !self.lock_board(&mut transaction, challenge.id).await?
            || is_played(&mut transaction, challenge.id, 0, false).await?
        {
            return Ok(false);
        }
        rename(&mut transaction, challenge, ending).await?;
        transaction.commit().await.map(|()| true)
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
        if !self.lock_board(&mut transaction, challenge).await?
            || is_played(&mut transaction, challenge, stranded, may_judge_them).await?
        {
            return Ok(false);
        }
        let set_aside = "SELECT run FROM queue WHERE challenge = $1";
        for run in transaction.all(set_aside, values![challenge]).await? {
            queue::discard(&mut transaction, run, outcome).await?;
        }
        transaction.run("DELETE FROM attempts WHERE challenge = $1", values![challenge]).await?;
        transaction.run("DELETE FROM challenges WHERE id = $1", values![challenge]).await?;
        transaction.commit().await.map(|()| true)
    }

    /// After a rollback, gives a replaced challenge its name back, unless another has that by now.
    pub async fn reinstate(&self, challenge: &Challenge, ending: Ending) -> Result<()> {
        let statement = "UPDATE challenges SET date = $3, closes_at = $4, accepts_until = $5, settings = $6, is_closed = 0
            WHERE id = $1 AND is_published = 0 AND NOT EXISTS (SELECT 1 FROM challenges WHERE game = $2 AND date = $3)";
        let settings = Settings { has_predecessor: true, ..challenge.settings.clone() };
        let columns = values![
            challenge.id,
            &*challenge.game,
            challenge.name.without_edition(),
            ending.closes_at.as_second(),
            ending.accepts_until.as_second(),
            serde_json::to_string(&settings).map_err(damaged)?,
        ];
        self.writing().await?.run(statement, columns).await
    }

    /// Ends the all-time challenges of the versions before `version`.
    pub async fn end_earlier_versions(&self, game: &str, version: u32, end: Ending) -> Result<()> {
        let statement = "UPDATE challenges SET closes_at = $3, accepts_until = $4
                         WHERE game = $1 AND version < $2 AND closes_at = $5";
        let columns = values![
            game,
            version,
            end.closes_at.as_second(),
            end.accepts_until.as_second(),
            NEVER.as_second(),
        ];
        self.writing().await?.run(statement, columns).await
    }

    /// After a rollback, lets an all-time challenge go on. Any replays that were published meanwhile
    /// are to be marked, so that copies of them are known.
    pub async fn resume(&self, challenge: i64) -> Result<()> {
        let statement = "UPDATE challenges SET closes_at = $2, accepts_until = $2, is_closed = 0,
                         is_marked = is_marked * (1 - is_published) WHERE id = $1";
        self.writing().await?.run(statement, values![challenge, NEVER.as_second()]).await
    }
}

async fn is_played(
    transaction: &mut Connection,
    challenge: i64,
    stranded: usize,
    counts_set_aside: bool,
) -> Result<bool> {
    let statement = "SELECT EXISTS (SELECT 1 FROM tallies WHERE challenge = $1)
        OR EXISTS (SELECT 1 FROM queue WHERE challenge = $1 AND is_set_aside <= $3)
        OR (SELECT COUNT(*) FROM attempts WHERE challenge = $1) > $2";
    transaction.one(statement, values![challenge, stranded as i64, counts_set_aside]).await
}

async fn rename(
    transaction: &mut Connection,
    challenge: &Challenge,
    ending: Ending,
) -> Result<BoardPeriod> {
    let named = |id| {
        let edition = Edition { version: challenge.version, id };
        BoardPeriod { edition: Some(edition), ..challenge.name.clone() }
    };
    let is_taken =
        "SELECT EXISTS (SELECT 1 FROM challenges WHERE game = $1 AND date = $2 AND id <> $3)";
    // An all-time challenge is only ever replaced by one of the same version.
    let needs_id = challenge.name.period.first_day().is_none()
        || transaction.one(is_taken, values![&*challenge.game, named(None), challenge.id]).await?;
    let name = named(needs_id.then_some(challenge.id));
    let statement =
        "UPDATE challenges SET date = $2, closes_at = $3, accepts_until = $4 WHERE id = $1";
    let columns = values![
        challenge.id,
        name.clone(),
        ending.closes_at.min(challenge.closes_at).as_second(),
        ending.accepts_until.min(challenge.accepts_until).as_second(),
    ];
    transaction.run(statement, columns).await.map(|()| name)
}
