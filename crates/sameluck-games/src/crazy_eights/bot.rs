use sameluck::Luck;

use super::{Action, View};

/// Saves its eights, steers towards the suit that it holds most of, and sheds costly cards first.
pub fn thrifty(view: &View, actions: &[Action], _: &mut Luck, _: &mut ()) -> Action {
    let merit = |action: &&Action| {
        let Action::Play { card, suit } = **action else { return None };
        let kept = view.hand.iter().filter(|&&held| held != card && !held.is_eight());
        Some((!card.is_eight(), kept.filter(|held| held.suit() == suit).count(), card.penalty()))
    };
    *actions.iter().max_by_key(merit).expect("a running game has an action")
}
