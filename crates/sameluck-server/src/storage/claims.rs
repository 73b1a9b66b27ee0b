//! What a run must have to itself: its ticket, and in a real-time game its input.

use sameluck::Reason;

use super::sql::{Connection, Result, rows_of, values};
use super::{Store, Submission, retention};
use crate::boards::{Challenge, NewRun};

/// Takes a run's claims on a locked board. Gives the rejection if another run has one of them.
pub(super) async fn stake(
    transaction: &mut Connection,
    submission: &Submission,
) -> Result<Option<sameluck::Error>> {
    let Submission { player, run, .. } = submission;
    if is_copy(transaction, submission).await? {
        return Ok(Some(Reason::Copied.because("the run repeats another player's")));
    }
    if !spend_ticket(transaction, run).await? {
        let rejection = Reason::WrongChallenge.because("the ticket has been used for another run");
        return Ok(Some(rejection));
    }
    if run.claims.is_public {
        keep_marks(transaction, *player, &run.claims.marks).await?;
    }
    Ok(None)
}

/// False if the run's ticket has been spent on another.
async fn spend_ticket(transaction: &mut Connection, run: &NewRun) -> Result<bool> {
    let Some(seed) = &run.claims.issued_seed else { return Ok(true) };
    let statement = "INSERT INTO spent_tickets (seed, replay_sha256) VALUES ($1, $2)
                     ON CONFLICT (seed) DO UPDATE SET seed = excluded.seed RETURNING replay_sha256";
    let holder: Vec<u8> =
        transaction.one(statement, values![&**seed, run.replay_sha256.clone()]).await?;
    Ok(holder == run.replay_sha256)
}

async fn is_copy(transaction: &mut Connection, submission: &Submission) -> Result<bool> {
    let Submission { challenge, player, run, .. } = submission;
    if run.claims.marks.is_empty() {
        return Ok(false);
    }
    let (marks, values) = rows_of(run.claims.marks.iter().map(|&mark| [mark]));
    let statement = format!("SELECT player FROM copy_marks WHERE mark IN ({marks})");
    let owners: Vec<i64> = transaction.all(statement, values).await?;
    // A run that was ranked once keeps its answer.
    Ok(owners.iter().any(|owner| owner != player)
        && !retention::was_ranked(transaction, *challenge, *player, &run.replay_sha256).await?)
}

async fn keep_marks(database: &mut Connection, player: i64, marks: &[i64]) -> Result<()> {
    if marks.is_empty() {
        return Ok(());
    }
    let (rows, values) = rows_of(marks.iter().map(|&mark| [mark, player]));
    let statement =
        format!("INSERT INTO copy_marks (mark, player) VALUES {rows} ON CONFLICT DO NOTHING");
    database.run(statement, values).await
}

impl Store {
    pub async fn is_ticket_spent(&self, seed: &str) -> Result<bool> {
        let statement = "SELECT EXISTS (SELECT 1 FROM spent_tickets WHERE seed = $1)";
        self.reading().await?.one(statement, values![seed]).await
    }

    /// The challenges that may take runs, and may have some that were stored without their marks.
    pub async fn unmarked_challenges(&self) -> Result<Vec<Challenge>> {
        self.challenges("is_closed = 0 AND is_marked = 0", values![]).await
    }

    pub async fn keep_marks(&self, player: i64, marks: &[i64]) -> Result<()> {
        keep_marks(&mut self.writing().await?, player, marks).await
    }

    pub async fn note_marked(&self, challenge: i64) -> Result<()> {
        let statement = "UPDATE challenges SET is_marked = 1 WHERE id = $1";
        self.writing().await?.run(statement, values![challenge]).await
    }
}
