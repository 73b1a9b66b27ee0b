use serde::{Deserialize, Serialize};

const RANKS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/// A card's suit. As JSON it is `"C"`, `"D"`, `"H"` or `"S"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Suit {
    /// ♣
    #[serde(rename = "C")]
    Clubs,
    /// ♦
    #[serde(rename = "D")]
    Diamonds,
    /// ♥
    #[serde(rename = "H")]
    Hearts,
    /// ♠
    #[serde(rename = "S")]
    Spades,
}

impl Suit {
    pub(super) const ALL: [Self; 4] = [Self::Clubs, Self::Diamonds, Self::Hearts, Self::Spades];
    const LETTERS: [&str; 4] = ["C", "D", "H", "S"];
}

/// One of the 52 cards. As JSON it is its rank and suit, such as `"10H"` or `"QS"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Card(u8);

impl Card {
    /// By suit, and within it from the ace to the king.
    pub(super) fn deck() -> impl Iterator<Item = Self> {
        (0..52).map(Self)
    }

    pub(super) fn suit(self) -> Suit {
        Suit::ALL[usize::from(self.0 / 13)]
    }

    /// From 1, the ace, to 13.
    pub(super) fn rank(self) -> u8 {
        self.0 % 13 + 1
    }

    pub(super) fn is_eight(self) -> bool {
        self.rank() == 8
    }

    /// What the card costs a seat that still holds it at the end.
    pub(super) fn penalty(self) -> i64 {
        if self.is_eight() { 50 } else { self.rank().min(10).into() }
    }

    fn name(self) -> (&'static str, &'static str) {
        (RANKS[usize::from(self.0 % 13)], Suit::LETTERS[usize::from(self.0 / 13)])
    }
}

impl From<Card> for String {
    fn from(card: Card) -> Self {
        let (rank, suit) = card.name();
        [rank, suit].concat()
    }
}

impl TryFrom<String> for Card {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let name = text.split_at_checked(text.len().saturating_sub(1));
        Self::deck().find(|card| Some(card.name()) == name).ok_or("a card is like 10H or QS")
    }
}
