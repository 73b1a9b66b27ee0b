//! Puts verified runs on their boards, many in one transaction.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use sameluck::Reason;

use super::bests::{self, Best};
use super::sql::{Connection, ErrorKind, Result, values};
use super::{Store, tallies};
use crate::boards::{NewRun, Outcome, Ranked};

#[derive(Clone)]
pub(crate) struct Submission {
    /// The id that the queue has kept for it.
    pub id: Option<i64>,
    pub challenge: i64,
    pub player: i64,
    pub run: NewRun,
    pub accepted_at: Timestamp,
}

/// `None` if the board has closed meanwhile.
pub(super) type Added = Option<Outcome>;

impl Store {
    /// An answer for each of `batch`, in order.
    pub(super) async fn add_runs(&self, batch: Vec<Submission>) -> Result<Vec<Added>> {
        let mut answers = vec![None; batch.len()];
        // Every server locks boards in the order of their ids, so none waits in a circle.
        let mut boards = BTreeMap::<i64, Vec<(usize, Submission)>>::new();
        for (index, submission) in batch.into_iter().enumerate() {
            boards.entry(submission.challenge).or_default().push((index, submission));
        }
        let mut transaction = self.begin_writing().await?;
        for (challenge, sent) in boards {
            if !self.lock_board(&mut transaction, challenge).await? {
                continue;
            }
            let (mut indices, mut admitted) = (Vec::new(), Vec::new());
            for (index, submission) in sent {
                answers[index] = spend_ticket(&mut transaction, &submission.run).await?;
                if answers[index].is_none() {
                    indices.push(index);
                    admitted.push(submission);
                }
            }
            for (index, ranked) in
                indices.into_iter().zip(self.rank(&mut transaction, challenge, admitted).await?)
            {
                answers[index] = Some(Outcome::Ranked(ranked));
            }
        }
        transaction.commit().await.map(|()| answers)
    }

    /// Adds runs to a locked board. Either all of them have an id, or none.
    pub(super) async fn rank(
        &self,
        transaction: &mut Connection,
        challenge: i64,
        submissions: Vec<Submission>,
    ) -> Result<Vec<Ranked>> {
        let Some(first) = submissions.first() else { return Ok(Vec::new()) };
        let statement = self.insertion(submissions.len(), first.id.is_some());
        let (mut columns, mut players, mut sent) = (Vec::new(), Vec::new(), Vec::new());
        for Submission { id, player, run, accepted_at, .. } in submissions {
            let NewRun { score, key, replay, replay_sha256, .. } = run;
            columns.extend(values![
                challenge,
                player,
                replay_sha256.clone(),
                score,
                key.score_key,
                key.tiebreak,
                accepted_at,
                replay
            ]);
            columns.extend(id.map(Into::into));
            players.push(player);
            sent.push(((player, replay_sha256), score, key));
        }
        let new_ids: Vec<((i64, Vec<u8>), i64)> = transaction.all(statement, columns).await?;
        let mut new_ids = HashMap::<_, _>::from_iter(new_ids);

        let old = bests::of_players(transaction, challenge, &players).await?;
        let (mut new, mut runs) = (old.clone(), Vec::new());
        for (sent @ (player, _), score, key) in &sent {
            let (score, key) = (*score, *key);
            // Of two equal runs in one batch, the second finds the id gone and is a repeat.
            let id = new_ids.remove(sent);
            runs.push((score, id.is_some()));
            // A run from the queue can be older than a best of the same score.
            let is_better =
                |&run: &i64| new.get(player).is_none_or(|best| (key, run) < (best.key, best.run));
            if let Some(run) = id.filter(is_better) {
                new.insert(*player, Best { run, score, key });
            }
        }
        bests::replace(transaction, challenge, &old, &new).await?;
        let bests: Option<Vec<_>> = players.iter().map(|player| new.get(player)).collect();
        let bests =
            bests.ok_or_else(|| ErrorKind::Faulty.because("a player has a run and no best"))?;
        let keys = Vec::from_iter(bests.iter().map(|best| best.key));
        let ranks = tallies::ranks(transaction, challenge, &keys).await?;
        let ranked = runs.into_iter().zip(bests).zip(ranks);
        Ok(ranked
            .map(|(((score, is_new), best), rank)| Ranked { score, rank, best: best.score, is_new })
            .collect())
    }

    fn insertion(&self, rows: usize, has_ids: bool) -> String {
        let (width, id, own_id) = if has_ids { (9, ", id", self.own_id()) } else { (8, "", "") };
        let row = |row| {
            Vec::from_iter((1..=width).map(|column| format!("${}", row * width + column)))
                .join(", ")
        };
        format!(
            "INSERT INTO runs (challenge, player, replay_sha256, score, place, tiebreak, created_at, replay{id}) {own_id}
             VALUES ({}) ON CONFLICT DO NOTHING RETURNING player, replay_sha256, id",
            Vec::from_iter((0..rows).map(row)).join("), (")
        )
    }
}

/// Gives the rejection if the run's ticket has been spent on another.
pub(super) async fn spend_ticket(
    transaction: &mut Connection,
    run: &NewRun,
) -> Result<Option<Outcome>> {
    let Some(seed) = &run.issued_seed else { return Ok(None) };
    let statement = "INSERT INTO spent_tickets (seed, replay_sha256) VALUES ($1, $2)
                     ON CONFLICT (seed) DO UPDATE SET seed = excluded.seed RETURNING replay_sha256";
    let holder: Vec<u8> =
        transaction.one(statement, values![&**seed, run.replay_sha256.clone()]).await?;
    Ok((holder != run.replay_sha256)
        .then(|| Reason::WrongChallenge.because("the ticket has been used for another run").into()))
}
