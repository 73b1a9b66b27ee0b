//! Puts verified runs on their boards, many in one transaction.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use super::bests::{self, Best};
use super::sql::{Connection, ErrorKind, Result, values};
use super::{Store, claims, retention, tallies};
use crate::boards::{NewRun, Ranked};

#[derive(Clone)]
pub(crate) struct Submission {
    /// The id that the queue has kept for it.
    pub id: Option<i64>,
    pub challenge: i64,
    pub player: i64,
    pub run: NewRun,
    pub accepted_at: Timestamp,
    /// The challenge's fingerprint when the run was judged.
    pub judged_by: Option<Vec<u8>>,
}

/// A run's place on its board, or why it has none.
pub(super) type Verdict = std::result::Result<Ranked, sameluck::Error>;

/// `None` if the board has closed meanwhile.
pub(super) type Added = Option<Verdict>;

impl Store {
    /// An answer for each of `batch`, in order.
    pub async fn add_runs(&self, batch: Vec<Submission>) -> Result<Vec<Added>> {
        let mut answers = vec![None; batch.len()];
        // Every server locks boards in the order of their ids, so none waits in a circle.
        let mut boards = BTreeMap::<i64, Vec<(usize, Submission)>>::new();
        for (index, submission) in batch.into_iter().enumerate() {
            boards.entry(submission.challenge).or_default().push((index, submission));
        }
        let mut transaction = self.begin_writing().await?;
        for (challenge, sent) in boards {
            let Some(board) = self.lock_open_board(&mut transaction, challenge).await? else {
                continue;
            };
            if sent.iter().any(|(_, submission)| submission.judged_by != board.fingerprint) {
                return Err(ErrorKind::Busy.because("another server has just changed the rules"));
            }
            let mut indices = Vec::new();
            let mut admitted = Vec::new();
            for (index, submission) in sent {
                if let Some(rejection) = claims::stake(&mut transaction, &submission).await? {
                    answers[index] = Some(Err(rejection));
                } else {
                    indices.push(index);
                    admitted.push(submission);
                }
            }
            let ranked = self.rank(&mut transaction, challenge, admitted).await?;
            for (index, ranked) in indices.into_iter().zip(ranked) {
                answers[index] = Some(Ok(ranked));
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
        if submissions.is_empty() {
            return Ok(Vec::new());
        }
        let ids = self.insert(transaction, challenge, &submissions).await?;
        let players = Vec::from_iter(submissions.iter().map(|submission| submission.player));
        let old = bests::of_players(transaction, challenge, &players).await?;
        let mut new = old.clone();
        for (Submission { player, run, .. }, id) in submissions.iter().zip(&ids) {
            // A run from the queue can be older than a best of the same score.
            if let Some(id) = *id
                && new.get(player).is_none_or(|best| (run.key, id) < (best.key, best.run))
            {
                new.insert(*player, Best { run: id, score: run.score, key: run.key });
            }
        }
        bests::replace(transaction, challenge, &old, &new).await?;

        let bests: Option<Vec<_>> = players.iter().map(|player| new.get(player)).collect();
        let bests =
            bests.ok_or_else(|| ErrorKind::Faulty.because("a player has a run and no best"))?;
        let keys = Vec::from_iter(bests.iter().map(|best| best.key));
        let ranks = tallies::ranks(transaction, challenge, &keys).await?;

        let counts = retention::counts(transaction, challenge, old.keys().copied()).await?;
        let mut answers = Vec::new();
        for (index, Submission { player, run, .. }) in submissions.iter().enumerate() {
            let may_have_lost_runs = counts
                .iter()
                .any(|&(owner, count)| owner == *player && count > retention::KEPT_LATEST);
            let is_repeat = ids[index].is_none()
                || (may_have_lost_runs
                    && retention::was_let_go(transaction, challenge, *player, &run.replay_sha256)
                        .await?);
            let best = bests[index].score;
            answers.push(Ranked { score: run.score, rank: ranks[index], best, is_new: !is_repeat });
        }
        for (player, count) in counts {
            retention::trim(transaction, challenge, player, count).await?;
        }
        Ok(answers)
    }

    /// Gives each run's id, or `None` for one that its player has on the board already.
    async fn insert(
        &self,
        transaction: &mut Connection,
        challenge: i64,
        submissions: &[Submission],
    ) -> Result<Vec<Option<i64>>> {
        let mut columns = Vec::new();
        let mut rows = Vec::new();
        for Submission { id, player, run, accepted_at, .. } in submissions {
            let first = columns.len() + 1;
            columns.extend(values![
                challenge,
                *player,
                run.replay_sha256.clone(),
                run.score,
                run.key.score_key,
                run.key.tiebreak,
                *accepted_at,
                &*run.replay.plain,
                run.replay.packed.clone(),
            ]);
            columns.extend(id.map(Into::into));
            let places = (first..=columns.len()).map(|number| format!("${number}"));
            rows.push(Vec::from_iter(places).join(", "));
        }
        let has_ids = submissions.iter().any(|submission| submission.id.is_some());
        let id = if has_ids { ", id" } else { "" };
        let own_id = if has_ids { self.own_id() } else { "" };
        let statement = format!(
            "INSERT INTO runs (challenge, player, replay_sha256, score, place, tiebreak, created_at, replay, packed{id})
             {own_id} VALUES ({}) ON CONFLICT DO NOTHING RETURNING player, replay_sha256, id",
            rows.join("), (")
        );
        let inserted: Vec<((i64, Vec<u8>), i64)> = transaction.all(statement, columns).await?;
        let mut ids = HashMap::<_, _>::from_iter(inserted);
        // Of two equal runs in one batch, the second finds the id gone and is a repeat.
        let id_of = |it: &Submission| ids.remove(&(it.player, it.run.replay_sha256.clone()));
        Ok(submissions.iter().map(id_of).collect())
    }
}
