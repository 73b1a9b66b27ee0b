//! Blackjack from an infinite deck.
//!
//! The state holds only what can still change the result, so that exact odds merge its rounds.
//! The cards are in the events, as values from 1 (an ace) to 10.

use sameluck::{Actions, Bot, Events, Game, GameOption, Luck, Options, Range, Snapshots};
use serde::{Deserialize, Serialize};

/// Two credits, so that a natural's 3:2 is a whole number.
const STAKE: u8 = 2;

const ACE: u8 = 1;

/// How many of the 13 ranks have each value, from the ace to 10.
const DECK: [u32; 10] = [1, 1, 1, 1, 1, 1, 1, 1, 1, 4];

const HANDS: Range = Range::new("hands", 2, 2..=4);

/// The state of a round of blackjack. It holds no secret: the hole card is drawn when it is turned.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Blackjack {
    dealer: Hand,
    /// The hand in play. It has no cards before the deal, and once the dealer plays.
    hand: Hand,
    /// The value of the hand's two cards, if they may be split.
    pair: Option<u8>,
    splits_left: u8,
    /// The first card of each split hand that is still to be played.
    waiting: Vec<u8>,
    /// The credits on finished hands of 16 or less, then of 17, 18, 19, 20 and 21.
    standing: [u8; 6],
    /// The credits on hands that went over 21.
    lost: u8,
    net: Option<i64>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Hand {
    total: u8,
    /// Whether an ace counts 11 in the total.
    soft: bool,
    /// 3 stands for three or more.
    cards: u8,
}

impl Hand {
    fn with(self, card: u8) -> Self {
        let hard = self.total - if self.soft { 10 } else { 0 } + card;
        let soft = (self.soft || card == ACE) && hard <= 11;
        Self { total: if soft { hard + 10 } else { hard }, soft, cards: (self.cards + 1).min(3) }
    }

    /// The value of a hand's only card.
    fn card(self) -> u8 {
        if self.soft { ACE } else { self.total }
    }

    /// The card that would make this one card a natural.
    fn completed_by(self) -> Option<u8> {
        match (self.cards, self.total) {
            (1, 11) => Some(10),
            (1, 10) => Some(ACE),
            _ => None,
        }
    }
}

/// What a player can do.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// The only action where there is no choice: it deals the round, a split hand's second card,
    /// or one card to the dealer.
    Deal,
    /// Ends the hand.
    Stand,
    /// Takes a card.
    Hit,
    /// Doubles the hand's bet, and takes exactly one card.
    Double,
    /// Makes two hands of two cards of equal value.
    Split,
}

/// A player's card goes to the hand in play; after `Finished` that is the next split hand.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event {
    Card { to: &'static str, value: u8, total: u8, soft: bool },
    Peeked { natural: bool },
    Split,
    Finished { total: u8, bet: u8 },
    Settled { net: i64 },
}

fn draw(luck: &mut Luck, without: Option<u8>) -> u8 {
    let mut deck = DECK;
    if let Some(value) = without {
        deck[usize::from(value) - 1] = 0;
    }
    luck.weighted(&deck) as u8 + 1
}

fn give(hand: &mut Hand, to: &'static str, value: u8, events: &mut Events) {
    *hand = hand.with(value);
    events.emit(Event::Card { to, value, total: hand.total, soft: hand.soft });
}

impl Blackjack {
    fn deal_round(&mut self, luck: &mut Luck, events: &mut Events) {
        self.take_card(luck, events);
        give(&mut self.dealer, "dealer", draw(luck, None), events);
        self.take_card(luck, events);
        let has_natural = self.hand.total == 21;
        if let Some(hole_card) = self.dealer.completed_by() {
            let natural = luck.ratio(DECK[usize::from(hole_card) - 1], DECK.iter().sum());
            events.emit(Event::Peeked { natural });
            if natural {
                give(&mut self.dealer, "dealer", hole_card, events);
                return self.settle(if has_natural { 0 } else { -i64::from(STAKE) }, events);
            }
        }
        if has_natural {
            self.settle(i64::from(STAKE) * 3 / 2, events);
        }
    }

    fn take_card(&mut self, luck: &mut Luck, events: &mut Events) {
        let card = draw(luck, None);
        let is_pair = self.hand.cards == 1 && self.hand.card() == card;
        self.pair = (is_pair && self.splits_left > 0).then_some(card);
        give(&mut self.hand, "player", card, events);
        if self.hand.cards > 1 && self.pair.is_none() && self.waiting.is_empty() {
            // No split can follow, and forgetting the count lets more rounds merge.
            self.splits_left = 0;
        }
    }

    fn hit(&mut self, luck: &mut Luck, events: &mut Events) {
        let is_split_ace = self.hand.cards == 1 && self.hand.soft;
        self.take_card(luck, events);
        if is_split_ace || self.hand.total >= 21 {
            self.finish_hand(STAKE, events);
        }
    }

    fn split(&mut self, events: &mut Events) {
        let card = self.pair.take().expect("only a pair is split");
        self.splits_left = if card == ACE { 0 } else { self.splits_left - 1 };
        self.hand = Hand::default().with(card);
        self.waiting.push(card);
        events.emit(Event::Split);
    }

    fn finish_hand(&mut self, bet: u8, events: &mut Events) {
        let total = self.hand.total;
        events.emit(Event::Finished { total, bet });
        match total {
            ..=21 => self.standing[usize::from(total.saturating_sub(16))] += bet,
            _ => self.lost += bet,
        }
        self.pair = None;
        self.hand = self.waiting.pop().map_or(Hand::default(), |card| Hand::default().with(card));
        if self.hand.cards == 0 {
            self.splits_left = 0;
            if self.standing == [0; 6] {
                self.settle(-i64::from(self.lost), events);
            }
        }
    }

    fn deal_to_dealer(&mut self, luck: &mut Luck, events: &mut Events) {
        // The peek has shown that the hole card makes no natural.
        let card = draw(luck, self.dealer.completed_by());
        give(&mut self.dealer, "dealer", card, events);
        if self.dealer.total >= 17 {
            let to_beat = if self.dealer.total > 21 { 0 } else { i64::from(self.dealer.total) };
            let won = |(total, bet): (i64, u8)| (total - to_beat).signum() * i64::from(bet);
            let won: i64 = (16..).zip(self.standing).map(won).sum();
            self.settle(won - i64::from(self.lost), events);
        }
    }

    fn settle(&mut self, net: i64, events: &mut Events) {
        self.net = Some(net);
        events.emit(Event::Settled { net });
    }
}

impl Game for Blackjack {
    const ID: &str = "blackjack";
    const VERSION: u32 = 1;
    const SNAPSHOTS: Snapshots<Self> = Snapshots::BY_JSON;
    const OPTIONS: &[&dyn GameOption] = &[&HANDS];
    type Action = Action;

    fn stake(_: &Options) -> Option<u64> {
        Some(STAKE.into())
    }

    fn setup(_: &mut Luck, options: &Options, _: &mut Events) -> Self {
        Self { splits_left: options.get(&HANDS) as u8 - 1, ..Self::default() }
    }

    fn actions(&self, legal: &mut Actions<Action>) {
        if self.hand.cards < 2 {
            return legal.push(Action::Deal);
        }
        legal.extend([Action::Stand, Action::Hit]);
        legal.extend((self.hand.cards == 2).then_some(Action::Double));
        legal.extend(self.pair.map(|_| Action::Split));
    }

    fn step(&mut self, action: &Action, luck: &mut Luck, events: &mut Events) {
        match action {
            Action::Deal if self.dealer.cards == 0 => self.deal_round(luck, events),
            Action::Deal if self.hand.cards == 0 => self.deal_to_dealer(luck, events),
            Action::Deal | Action::Hit => self.hit(luck, events),
            Action::Stand => self.finish_hand(STAKE, events),
            Action::Double => {
                self.take_card(luck, events);
                self.finish_hand(2 * STAKE, events);
            }
            Action::Split => self.split(events),
        }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.net.map(|net| vec![net])
    }

    fn bots() -> Vec<Bot<Self>> {
        vec![Bot::new("basic", basic)]
    }
}

/// The well-known basic strategy, for an infinite deck. The dealer's ace counts 11 here.
fn basic(game: &Blackjack, actions: &[Action], _: &mut Luck, _: &mut ()) -> Action {
    let hand = game.hand;
    let dealer = game.dealer.total;
    let splits = matches!(
        (game.pair, dealer),
        (Some(ACE | 8), _)
            | (Some(2 | 3 | 7), 2..=7)
            | (Some(4), 5..=6)
            | (Some(6), 2..=6)
            | (Some(9), 2..=6 | 8..=9)
    );
    let doubles = if hand.soft {
        matches!(
            (hand.total, dealer),
            (12..=13, 6) | (14..=15, 5..=6) | (16, 4..=6) | (17..=18, 3..=6)
        )
    } else {
        matches!((hand.total, dealer), (9, 3..=6) | (10, 2..=9) | (11, 2..=10))
    };
    let stands = if hand.soft {
        matches!((hand.total, dealer), (18, 2..=8) | (19.., _))
    } else {
        matches!((hand.total, dealer), (12, 4..=6) | (13..=16, 2..=6) | (17.., _))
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
