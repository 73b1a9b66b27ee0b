//! Puts verified runs on their boards, many in one transaction.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use super::bests::{self, Best};
use super::sql::{Connection, Result, Trouble, values};
use super::{Store, tallies};
use crate::boards::{NewRun, Ranked};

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
pub(super) type Added = Option<Ranked>;

impl Store {
    /// An answer for each of `batch`, in order.
    pub(super) async fn add_runs(&self, batch: Vec<Submission>) -> Result<Vec<Added>> {
        let mut answers = vec![None; batch.len()];
        // Every server locks boards in the order of their ids, so none waits in a circle.
        let mut boards = BTreeMap::<i64, (Vec<usize>, Vec<Submission>)>::new();
        for (index, submission) in batch.into_iter().enumerate() {
            boards.entry(submission.challenge).or_default().extend([(index, submission)]);
        }
        let mut transaction = self.begin_writing().await?;
        for (challenge, (indices, submissions)) in boards {
            if self.lock_board(&mut transaction, challenge).await? {
                let ranked = self.rank(&mut transaction, challenge, submissions).await?;
                indices
                    .into_iter()
                    .zip(ranked)
                    .for_each(|(index, ranked)| answers[index] = Some(ranked));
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
        let statement = self.insertion(submissions.len(), submissions[0].id.is_some());
        let (mut columns, mut players, mut sent) = (Vec::new(), Vec::new(), Vec::new());
        for Submission { id, player, run, accepted_at, .. } in submissions {
            let NewRun { score, place, replay, replay_sha256 } = run;
            columns.extend(values![
                challenge,
                player,
                replay_sha256.clone(),
                score,
                place,
                accepted_at,
                replay
            ]);
            columns.extend(id.map(Into::into));
            players.push(player);
            sent.push(((player, replay_sha256), score, place));
        }
        let new_ids: Vec<((i64, Vec<u8>), i64)> = transaction.all(statement, columns).await?;
        let mut new_ids = HashMap::<_, _>::from_iter(new_ids);

        let old = bests::of_players(transaction, challenge, &players).await?;
        let (mut new, mut runs) = (old.clone(), Vec::new());
        for (key, score, place) in sent {
            // Of two equal runs in one batch, the second finds the id gone and is a repeat.
            let id = new_ids.remove(&key);
            runs.push((key.0, score, id.is_some()));
            // A run from the queue can be older than a best of the same score.
            let is_better = |&run: &i64| {
                new.get(&key.0).is_none_or(|best| (place, run) < (best.place, best.run))
            };
            if let Some(run) = id.filter(is_better) {
                new.insert(key.0, Best { run, score, place });
            }
        }
        bests::replace(transaction, challenge, &old, &new).await?;
        let bests: Option<Vec<_>> = players.iter().map(|player| new.get(player)).collect();
        let bests =
            bests.ok_or_else(|| Trouble::Faulty.because("a player has a run and no best"))?;
        let places = Vec::from_iter(bests.iter().map(|best| best.place));
        let ranks = tallies::ranks(transaction, challenge, &places).await?;
        let ranked = runs.into_iter().zip(bests).zip(ranks);
        Ok(ranked
            .map(|(((_, score, is_new), best), rank)| Ranked {
                score,
                rank,
                best: best.score,
                is_new,
            })
            .collect())
    }

    fn insertion(&self, rows: usize, has_ids: bool) -> Cow<'static, str> {
        // The usual one is constant, so that it stays compiled.
        if (rows, has_ids) == (1, false) {
            return "INSERT INTO runs (challenge, player, replay_sha256, score, place, created_at, replay)
                    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING player, replay_sha256, id"
                .into();
        }
        let (width, id, own_id) = if has_ids { (8, ", id", self.own_id()) } else { (7, "", "") };
        let row = |row| {
            Vec::from_iter((1..=width).map(|column| format!("${}", row * width + column)))
                .join(", ")
        };
        format!(
            "INSERT INTO runs (challenge, player, replay_sha256, score, place, created_at, replay{id}) {own_id}
             VALUES ({}) ON CONFLICT DO NOTHING RETURNING player, replay_sha256, id",
            Vec::from_iter((0..rows).map(row)).join("), (")
        )
        .into()
    }
}
