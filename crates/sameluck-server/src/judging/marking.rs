//! Gives marks to the runs that were stored without them, so that copies of those are known too.

use sameluck::{Limits, Replay};

use super::{JobOwner, Judge};
use crate::boards::{Challenge, marks_of};
use crate::storage::{DatabaseError, StoredRun};

pub(super) async fn mark_earlier_runs(judge: &Judge) -> Result<(), DatabaseError> {
    for challenge in judge.store.unmarked_challenges().await? {
        if challenge.can_tell_copies() && challenge.exposes_replays() {
            mark_runs_of(judge, &challenge).await?;
            judge.store.note_marked(challenge.id).await?;
        }
    }
    Ok(())
}

async fn mark_runs_of(judge: &Judge, challenge: &Challenge) -> Result<(), DatabaseError> {
    let mut after = 0;
    loop {
        let runs = judge.store.runs_of(challenge.id, after).await?;
        let Some(last) = runs.last() else { return Ok(()) };
        after = last.id;
        for StoredRun { player, replay, .. } in runs {
            let turn = judge.verifiers.turn(JobOwner::spare("")).await;
            let marking =
                turn.run(move |_| Ok(marks_of(&Replay::parse_within(&replay, &Limits::WIDEST)?)));
            judge.store.keep_marks(player, &marking.await.unwrap_or_default()).await?;
        }
    }
}
