//! Blackjack's basic-strategy chart, read off the engine's best action for each view.

use std::collections::BTreeMap;

use sameluck_games::blackjack::Action;
use sameluck_odds::Decision;
use serde::Deserialize;

/// As much of the game's view as the chart needs.
#[derive(Deserialize)]
struct View {
    dealer: Hand,
    hand: Hand,
    pair: Option<u8>,
    waiting: Vec<u8>,
    standing: Vec<u8>,
    lost: u8,
}

#[derive(Deserialize)]
struct Hand {
    total: u8,
    soft: bool,
    cards: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    Hard(u8),
    Soft(u8),
    Pair(u8),
}

/// The table's rows, with a cell for each of the dealer's cards from 2 to the ace.
pub(super) fn rows(strategy: &[Decision]) -> String {
    let actions: BTreeMap<_, _> = strategy.iter().filter_map(unsplit).collect();
    let cell = |row, dealer| {
        let with_cards = |cards: u8| actions.get(&(row, dealer, cards));
        let (class, letters) = match (with_cards(2), with_cards(3)) {
            (Some(Action::Double), Some(Action::Stand)) => ("double", "Ds"),
            (Some(Action::Double), _) => ("double", "D"),
            (Some(Action::Hit), _) => ("hit", "H"),
            (Some(Action::Stand), _) => ("stand", "S"),
            (Some(Action::Split), _) => ("split", "P"),
            _ => ("", ""),
        };
        format!(r#"<td class="{class}">{letters}</td>"#)
    };
    let hard = (8..=17).map(|total| (Row::Hard(total), format!("Hard {total}")));
    let soft = (13..=19).map(|total| (Row::Soft(total), format!("Soft {total}")));
    let pairs = (2..=10).map(|card| (Row::Pair(card), format!("{card}, {card}")));
    let all = hard.chain(soft).chain(pairs).chain([(Row::Pair(1), "A, A".to_owned())]);
    all.map(|(row, name)| {
        let cells: String = (2..=11).map(|dealer| cell(row, dealer)).collect();
        format!("<tr><th scope=\"row\">{name}</th>{cells}</tr>\n")
    })
    .collect()
}

/// The row, the dealer's card and the count of cards, for a round with a single hand.
fn unsplit(decision: &Decision) -> Option<((Row, u8, u8), Action)> {
    let View { dealer, hand, pair, waiting, standing, lost } = decision.view.to().ok()?;
    let is_unsplit = waiting.is_empty() && lost == 0 && standing.iter().all(|&bet| bet == 0);
    let by_total = if hand.soft { Row::Soft(hand.total) } else { Row::Hard(hand.total) };
    let cell = (pair.map_or(by_total, Row::Pair), dealer.total, hand.cards);
    is_unsplit.then_some((cell, decision.action.to().ok()?))
}
