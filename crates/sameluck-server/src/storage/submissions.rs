//! Puts verified runs on their boards, many in one transaction.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::batching::Batched;
use super::bests::{self, Best, Bests};
use super::boards::Standing;
use super::{Store, parameters, tallies};
use crate::boards::NewRun;

/// A larger replay is stored alone, since waiting in a batch takes a copy of it.
const BATCHED_REPLAY_BYTES: usize = 32 << 10;

#[derive(Clone)]
pub(super) struct Submission {
    pub challenge: i64,
    pub player: i64,
    pub run: NewRun,
    pub at: Timestamp,
}

impl Store {
    /// Gives false if the player has sent these actions before, and where the player now stands.
    pub async fn add_run(
        &self,
        challenge: i64,
        player: i64,
        run: NewRun,
        now: Timestamp,
    ) -> sqlx::Result<(bool, Standing)> {
        let submission = Submission { challenge, player, run, at: now };
        match submission.run.replay.len() <= BATCHED_REPLAY_BYTES {
            true => self.submissions.ask(self, submission).await,
            false => submission.answer_alone(self).await,
        }
    }
}

impl Batched for Submission {
    type Answer = (bool, Standing);

    async fn answer_all(store: &Store, batch: Vec<Self>) -> sqlx::Result<Vec<Self::Answer>> {
        // Every server locks boards in the order of their ids, so none waits in a circle.
        let mut boards = BTreeMap::<i64, (Vec<usize>, Vec<Self>)>::new();
        for (index, submission) in batch.into_iter().enumerate() {
            boards.entry(submission.challenge).or_default().extend([(index, submission)]);
        }
        let (mut transaction, mut answers) = (store.begin_writing().await?, BTreeMap::new());
        for (challenge, (indices, submissions)) in boards {
            store.lock_board(&mut transaction, challenge).await?;
            let added = insert(&mut transaction, challenge, submissions).await?;
            let places = Vec::from_iter(added.iter().map(|(_, best)| best.place));
            let ranks = tallies::ranks(&mut transaction, challenge, &places).await?;
            for (index, ((is_new, best), rank)) in indices.into_iter().zip(added.iter().zip(ranks))
            {
                answers
                    .insert(index, (*is_new, Standing { best: best.score, rank, run: best.run }));
            }
        }
        transaction.commit().await?;
        Ok(answers.into_values().collect())
    }
}

/// Adds runs to a locked board. For each it gives whether it is new, and its player's best.
pub(super) async fn insert(
    connection: &mut AnyConnection,
    challenge: i64,
    submissions: Vec<Submission>,
) -> sqlx::Result<Vec<(bool, Best)>> {
    let mut query = sqlx::query_as(AssertSqlSafe(format!(
        "INSERT INTO runs (challenge, player, replay_sha256, score, place, created_at, replay)
         VALUES {} ON CONFLICT DO NOTHING RETURNING id, player, replay_sha256",
        parameters(submissions.len(), 7)
    )));
    let (mut players, mut sent) = (Vec::new(), Vec::new());
    for Submission { player, run, at, .. } in submissions {
        let NewRun { score, place, replay, replay_sha256 } = run;
        query = query.bind(challenge).bind(player).bind(replay_sha256.clone()).bind(score);
        query = query.bind(place).bind(at.to_string()).bind(replay);
        players.push(player);
        sent.push(((player, replay_sha256), score, place));
    }
    let rows = query.fetch_all(&mut *connection).await?.into_iter();
    let mut new_ids: HashMap<(i64, Vec<u8>), i64> =
        rows.map(|(id, player, sha256)| ((player, sha256), id)).collect();

    let old = bests::of_players(connection, challenge, &players).await?;
    let (mut new, mut are_new): (Bests, Vec<_>) = (old.clone(), Vec::new());
    for (key, score, place) in sent {
        // Of two equal runs in one batch, the second finds the id gone and is a repeat.
        let id = new_ids.remove(&key);
        are_new.push(id.is_some());
        if let Some(run) = id.filter(|_| new.get(&key.0).is_none_or(|best| place < best.place)) {
            new.insert(key.0, Best { run, score, place });
        }
    }
    bests::replace(connection, challenge, &old, &new).await?;
    let answer = |(player, is_new)| Ok((is_new, *new.get(player).ok_or(sqlx::Error::RowNotFound)?));
    players.iter().zip(are_new).map(answer).collect()
}
