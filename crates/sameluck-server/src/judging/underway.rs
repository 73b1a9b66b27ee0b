//! Protects the dealt games that players are in the middle of from a change of the rules.
//!
//! Such a game has no score to compare yet. So it is played on to its end a few times, with the same
//! random moves by the old code and the new, and the player must be shown the same by both.

use std::sync::Arc;
use std::time::Duration;

use sameluck::host::Rules;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::{JobOwner, Judge, dealer};
use crate::Error;
use crate::boards::Challenge;
use crate::storage::Attempt;

const PLAYOUTS: u64 = 4;
/// A board's games that have not been looked at by then count as sound.
const EXAMINING_TIME: Duration = Duration::from_secs(15);

enum Finding {
    GoesOn,
    /// The rules that it began with cannot finish it.
    Stranded,
    Rewritten,
}

/// Gives how many of the board's games are stranded. `has_changed` says that the code on offer is
/// not the code that they began with.
pub(super) async fn examine(
    judge: &Arc<Judge>,
    challenge: &Challenge,
    has_changed: bool,
) -> Result<usize, Error> {
    let Challenge { id, game, version, name, .. } = challenge;
    let store = &judge.store;
    let Ok(new) = judge.games.catalog.find(game, *version) else { return Ok(0) };
    let mut attempts = store.attempts_under_way(*id, 0).await?;
    let old = if !has_changed {
        Some(new.clone())
    } else if attempts.is_empty() {
        None
    } else {
        let source = store.source(game, *version).await?;
        source.and_then(|bytes| Some(judge.games.load_stored(game, *version, &bytes).ok()?.0))
    };
    let mut stranded = 0;
    let deadline = Instant::now() + EXAMINING_TIME;
    while let Some(&(last_player, _)) = attempts.last() {
        let mut checks = JoinSet::new();
        for (player, attempt) in attempts {
            let judge = judge.clone();
            let challenge = challenge.clone();
            let old = old.clone();
            let new = has_changed.then(|| new.clone());
            checks.spawn(async move {
                let turn = judge.verifiers.turn(JobOwner::spare("")).await;
                (
                    player,
                    turn.run(move |_| {
                        Ok(examine_attempt(&judge, &challenge, player, &attempt, old, new))
                    })
                    .await,
                )
            });
        }
        while !checks.is_empty() {
            let Ok(Some(Ok((player, found)))) = timeout_at(deadline, checks.join_next()).await
            else {
                return Ok(stranded);
            };
            match found {
                Ok(Finding::Rewritten) => {
                    let what = format!(
                        "the dealt game of player {player} on {name} is under way, and would go on differently"
                    );
                    return Err(Error::needs_new_version(game, *version, &what));
                }
                Ok(Finding::Stranded) => stranded += 1,
                // One game that goes on keeps the board, and only changed code needs the others looked at.
                _ if !has_changed => return Ok(stranded),
                _ => {}
            }
        }
        attempts = store.attempts_under_way(*id, last_player).await?;
    }
    Ok(stranded)
}

/// Linked rules leave no `old` code, and then the `new` must at least play what has been played.
fn examine_attempt(
    judge: &Judge,
    challenge: &Challenge,
    player: i64,
    attempt: &Attempt,
    old: Option<Arc<dyn Rules>>,
    new: Option<Arc<dyn Rules>>,
) -> Finding {
    let stored: Vec<_> = serde_json::from_str(&attempt.actions).unwrap_or_default();
    let play_out = |rules: &Arc<dyn Rules>, number| {
        dealer::play_out(
            &**rules,
            challenge,
            challenge.deal(player, &attempt.text),
            &stored,
            number,
            &judge.settings.limits,
        )
    };
    let Some(old) = old else {
        let is_playable = new.is_some_and(|new| !play_out(&new, 0).views.is_empty());
        return if is_playable { Finding::GoesOn } else { Finding::Rewritten };
    };
    let mut finding = Finding::Stranded;
    for number in 0..PLAYOUTS {
        let before = play_out(&old, number);
        // Where the old code failed, the new may do better.
        if new.as_ref().is_some_and(|new| !play_out(new, number).views.starts_with(&before.views)) {
            return Finding::Rewritten;
        }
        if !before.has_failed {
            finding = Finding::GoesOn;
        }
    }
    finding
}
