use sameluck::Luck;

use super::{ACE, Action, Blackjack};

/// The well-known basic strategy, for an infinite deck. The dealer's ace counts 11 here.
pub fn basic(game: &Blackjack, actions: &[Action], _: &mut Luck, _: &mut ()) -> Action {
    let (hand, dealer) = (game.hand, game.dealer.total);
    let splits = matches!(
        (game.pair, dealer),
        (Some(ACE | 8), _)
            | (Some(2 | 3 | 7), 2..=7)
            | (Some(4), 5..=6)
            | (Some(6), 2..=6)
            | (Some(9), 2..=6 | 8..=9)
    );
    let doubles = match hand.soft {
        true => matches!(
            (hand.total, dealer),
            (12..=13, 6) | (14..=15, 5..=6) | (16, 4..=6) | (17..=18, 3..=6)
        ),
        false => matches!((hand.total, dealer), (9, 3..=6) | (10, 2..=9) | (11, 2..=10)),
    };
    let stands = match hand.soft {
        true => matches!((hand.total, dealer), (18, 2..=8) | (19.., _)),
        false => matches!((hand.total, dealer), (12, 4..=6) | (13..=16, 2..=6) | (17.., _)),
    };
    let wishes = [
        (splits, Action::Split),
        (doubles, Action::Double),
        (stands, Action::Stand),
        (true, Action::Hit),
    ];
    let granted =
        wishes.into_iter().find(|(is_wished, action)| *is_wished && actions.contains(action));
    granted.map_or(Action::Deal, |(_, action)| action)
}
