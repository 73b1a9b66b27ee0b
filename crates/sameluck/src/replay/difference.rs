use serde::Serialize;

use super::Replay;
use crate::Json;

/// Where two replays first part.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `the seed` or `step 3`.
    pub place: String,
    /// What the first replay has there.
    pub first: String,
    /// What the second has.
    pub second: String,
}

impl Replay {
    /// The first place, in the order of play, where the replays tell of different games.
    ///
    /// How steps are grouped makes no difference, nor does `meta`, nor a checkpoint or a claim
    /// that only one of them has.
    pub fn first_difference(&self, other: &Self) -> Option<Difference> {
        let same_steps = self
            .actions
            .expanded()
            .zip(other.actions.expanded())
            .take_while(|(a, b)| a == b)
            .count() as u64;
        let at_checkpoint = || {
            self.checkpoints.iter().take_while(|ours| ours.steps <= same_steps).find_map(|ours| {
                let index = other
                    .checkpoints
                    .binary_search_by_key(&ours.steps, |theirs| theirs.steps)
                    .ok()?;
                let place = format!(
                    "the checkpoint after {} steps, with the same actions so far",
                    ours.steps
                );
                compare(&place, &ours.digest, &other.checkpoints[index].digest)
            })
        };
        let at_step = || {
            let first = self.actions.get(same_steps);
            let second = other.actions.get(same_steps);
            let describe = |action: Option<&Json>| {
                action.map_or("(the replay has ended)".to_owned(), Json::to_string)
            };
            let place = format!("step {same_steps}");
            (first != second).then(|| Difference {
                place,
                first: describe(first),
                second: describe(second),
            })
        };
        compare("the game", &self.game, &other.game)
            .or_else(|| compare("the version", &self.version, &other.version))
            .or_else(|| compare("the seed", &self.seed, &other.seed))
            .or_else(|| compare("the options", &self.options, &other.options))
            .or_else(|| compare("the generator", &self.generator, &other.generator))
            .or_else(at_checkpoint)
            .or_else(at_step)
            .or_else(|| compare("the claimed scores", self.claim.as_ref()?, other.claim.as_ref()?))
    }
}

fn compare<T: PartialEq + Serialize>(place: &str, first: &T, second: &T) -> Option<Difference> {
    let describe = |value| serde_json::to_string(value).unwrap_or_default();
    (first != second).then(|| Difference {
        place: place.to_owned(),
        first: describe(first),
        second: describe(second),
    })
}
