//! Crazy Eights: follow the suit or the rank, eights are wild, and the first empty hand wins.

mod card;

pub use card::{Card, Suit};
use sameluck::{Actions, Bot, Events, Game, GameOption, Luck, Options, Range, Snapshots};
use serde::{Deserialize, Serialize};

const SEATS: Range = Range::new("seats", 2, 2..=4);

/// The state of a round of Crazy Eights.
#[derive(Debug, Serialize, Deserialize)]
pub struct CrazyEights {
    /// Each is sorted, so that its order says nothing of when a card came.
    hands: Vec<Vec<Card>>,
    /// Drawn from the end. It is never refilled, so every round ends.
    stock: Vec<Card>,
    /// The cards face up, with the one to follow last.
    pile: Vec<Card>,
    suit: Suit,
    turn: usize,
    /// How many seats in a row have passed.
    passes: usize,
}

/// What a player can do.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Action {
    /// Lays a card on the pile.
    Play {
        /// A card from the seat's hand.
        card: Card,
        /// The suit to follow next: any after an eight, and otherwise the card's own.
        suit: Suit,
    },
    /// Takes a card and keeps the turn. Only for a seat that cannot play.
    Draw,
    /// Only for a seat that can neither play nor draw.
    Pass,
}

#[derive(Serialize, Deserialize)]
struct View {
    hand: Vec<Card>,
    hand_sizes: Vec<usize>,
    stock_size: usize,
    pile: Vec<Card>,
    suit: Suit,
    turn: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event<'a> {
    Dealt { hand: &'a [Card] },
    Turned { card: Card },
    Played { seat: usize, card: Card, suit: Suit },
    Drew { seat: usize },
    Received { card: Card },
    Passed { seat: usize },
}

/// Takes `count` cards from the end of `stock`, as a sorted hand.
fn deal(stock: &mut Vec<Card>, count: usize) -> Vec<Card> {
    let mut hand = Vec::new();
    stock.drain(stock.len() - count..).for_each(|card| add(&mut hand, card));
    hand
}

fn add(hand: &mut Vec<Card>, card: Card) {
    hand.insert(hand.partition_point(|&held| held < card), card);
}

impl CrazyEights {
    fn playable(&self) -> impl Iterator<Item = Card> {
        let rank = self.pile.last().map(|top| top.rank());
        let follows = move |card: &Card| card.suit() == self.suit || Some(card.rank()) == rank;
        self.hands[self.turn].iter().copied().filter(move |card| card.is_eight() || follows(card))
    }
}

impl Game for CrazyEights {
    const ID: &str = "crazy-eights";
    const VERSION: u32 = 1;
    const SNAPSHOTS: Snapshots<Self> = Snapshots::BY_JSON;
    const OPTIONS: &[&dyn GameOption] = &[&SEATS];
    const HIDDEN: bool = true;
    const PUBLIC_RULES: bool = true;
    type Action = Action;

    fn seats(options: &Options) -> usize {
        options.get(&SEATS) as usize
    }

    fn setup(luck: &mut Luck, options: &Options, events: &mut Events) -> Self {
        let seats = Self::seats(options);
        let mut stock = Card::deck().collect::<Vec<_>>();
        luck.shuffle(&mut stock);
        let hand_size = if seats == 2 { 7 } else { 5 };
        let hands: Vec<_> = (0..seats).map(|_| deal(&mut stock, hand_size)).collect();
        for (seat, hand) in hands.iter().enumerate() {
            events.emit_to(seat, Event::Dealt { hand });
        }
        let pile = deal(&mut stock, 1);
        events.emit(Event::Turned { card: pile[0] });
        Self { hands, stock, suit: pile[0].suit(), pile, turn: 0, passes: 0 }
    }

    fn turn(&self) -> usize {
        self.turn
    }

    fn actions(&self, legal: &mut Actions<Action>) {
        for card in self.playable() {
            let suits =
                Suit::ALL.into_iter().filter(|&suit| card.is_eight() || suit == card.suit());
            legal.extend(suits.map(|suit| Action::Play { card, suit }));
        }
        if self.playable().next().is_none() {
            legal.push(if self.stock.is_empty() { Action::Pass } else { Action::Draw });
        }
    }

    fn step(&mut self, action: &Action, _: &mut Luck, events: &mut Events) {
        let seat = self.turn;
        match *action {
            Action::Play { card, suit } => {
                self.hands[seat].retain(|&held| held != card);
                self.pile.push(card);
                (self.suit, self.passes) = (suit, 0);
                events.emit(Event::Played { seat, card, suit });
            }
            Action::Draw => {
                let card = self.stock.pop().expect("a seat draws only while there is a stock");
                add(&mut self.hands[seat], card);
                events.emit(Event::Drew { seat });
                return events.emit_to(seat, Event::Received { card });
            }
            Action::Pass => {
                self.passes += 1;
                events.emit(Event::Passed { seat });
            }
        }
        self.turn = (seat + 1) % self.hands.len();
    }

    /// Each seat pays for the cards that it still holds, to the seat that has none.
    fn scores(&self) -> Option<Vec<i64>> {
        if self.passes < self.hands.len() && !self.hands.iter().any(Vec::is_empty) {
            return None;
        }
        let penalty = |hand: &Vec<Card>| hand.iter().map(|card| card.penalty()).sum::<i64>();
        let pot = self.hands.iter().map(penalty).sum();
        let net = |hand: &Vec<Card>| if hand.is_empty() { pot } else { -penalty(hand) };
        Some(self.hands.iter().map(net).collect())
    }

    fn view(&self, seat: usize) -> impl Serialize {
        View {
            hand: self.hands[seat].clone(),
            hand_sizes: self.hands.iter().map(Vec::len).collect(),
            stock_size: self.stock.len(),
            pile: self.pile.clone(),
            suit: self.suit,
            turn: self.turn,
        }
    }

    fn redeal(&mut self, seat: usize, luck: &mut Luck) {
        let is_unseen = |card: &Card| !self.hands[seat].contains(card) && !self.pile.contains(card);
        self.stock = Card::deck().filter(is_unseen).collect();
        luck.shuffle(&mut self.stock);
        for (_, hand) in self.hands.iter_mut().enumerate().filter(|&(other, _)| other != seat) {
            *hand = deal(&mut self.stock, hand.len());
        }
    }

    fn bots() -> Vec<Bot<Self>> {
        vec![Bot::new("thrifty", thrifty)]
    }
}

/// Saves its eights, steers towards the suit that it holds most of, and sheds costly cards first.
fn thrifty(view: &View, actions: &[Action], _: &mut Luck, _: &mut ()) -> Action {
    let merit = |action: &&Action| {
        let Action::Play { card, suit } = **action else { return None };
        let kept = view.hand.iter().filter(|&&held| held != card && !held.is_eight());
        Some((!card.is_eight(), kept.filter(|held| held.suit() == suit).count(), card.penalty()))
    };
    *actions.iter().max_by_key(merit).expect("a running game has an action")
}
