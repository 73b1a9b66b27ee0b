//! Memory: find 12 pairs on 4 rows of 6 in as few moves as possible.

use sameluck::{
    Actions, Bot, Choice, Events, Game, GameOption, GeneratorSpec, Luck, Options, Ranking,
    Snapshots,
};
use serde::{Deserialize, Serialize};

const CELLS: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Dealer {
    Shuffle,
    /// Biased, and offered only to match an Arduboy game's boards.
    Probing,
}

const DEALER: Choice<Dealer> =
    Choice::new("dealer", Dealer::Shuffle, &[Dealer::Shuffle, Dealer::Probing]);

/// The state of a game of Memory.
#[derive(Debug, Serialize, Deserialize)]
pub struct Memory {
    /// Each cell's pair, row by row.
    board: [u8; CELLS],
    matched: [bool; CELLS],
    seen: [bool; CELLS],
    /// The cells that are turned up and not matched.
    open: Vec<usize>,
    moves: i64,
}

#[derive(Serialize, Deserialize)]
struct View {
    /// The pair of each card that is face up.
    cards: [Option<u8>; CELLS],
    open: Vec<usize>,
    moves: i64,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event {
    Turned { cell: usize, pair: u8 },
    Matched { cells: [usize; 2] },
    Missed { cells: [usize; 2] },
}

impl Game for Memory {
    const ID: &str = "memory";
    const VERSION: u32 = 1;
    const SNAPSHOTS: Snapshots<Self> = Snapshots::BY_JSON;
    const OPTIONS: &[&dyn GameOption] = &[&DEALER];
    const HIDDEN: bool = true;
    const PUBLIC_RULES: bool = true;
    const RANKING: Ranking = Ranking::Lowest;
    type Action = usize;

    fn generator(options: &Options) -> GeneratorSpec {
        match options.get(&DEALER) {
            Dealer::Shuffle => GeneratorSpec::sfc32(),
            Dealer::Probing => GeneratorSpec::arduino(),
        }
    }

    fn setup(luck: &mut Luck, options: &Options, _: &mut Events) -> Self {
        let mut board = std::array::from_fn(|card| card as u8 / 2);
        match options.get(&DEALER) {
            Dealer::Shuffle => luck.shuffle(&mut board),
            Dealer::Probing => board = deal_by_probing(board, luck),
        }
        Self {
            board,
            matched: [false; CELLS],
            seen: [false; CELLS],
            open: Vec::with_capacity(2),
            moves: 0,
        }
    }

    /// A mismatched pair turns back as the next action begins, so either card may be chosen.
    fn actions(&self, legal: &mut Actions<usize>) {
        legal.extend((0..CELLS).filter(|&cell| !self.matched[cell] && self.open != [cell]));
    }

    fn step(&mut self, &cell: &usize, _: &mut Luck, events: &mut Events) {
        if self.open.len() == 2 {
            self.open.clear();
        }
        self.open.push(cell);
        self.seen[cell] = true;
        events.emit(Event::Turned { cell, pair: self.board[cell] });
        let [first, second] = self.open[..] else { return };
        self.moves += 1;
        if self.board[first] == self.board[second] {
            (self.matched[first], self.matched[second]) = (true, true);
            self.open.clear();
            events.emit(Event::Matched { cells: [first, second] });
        } else {
            events.emit(Event::Missed { cells: [first, second] });
        }
    }

    fn scores(&self) -> Option<Vec<i64>> {
        (self.matched == [true; CELLS]).then(|| vec![self.moves])
    }

    fn view(&self, _: usize) -> impl Serialize {
        let card =
            |cell| (self.matched[cell] || self.open.contains(&cell)).then_some(self.board[cell]);
        View { cards: std::array::from_fn(card), open: self.open.clone(), moves: self.moves }
    }

    fn redeal(&mut self, _: usize, luck: &mut Luck) {
        let unseen: Vec<_> = (0..CELLS).filter(|&cell| !self.seen[cell]).collect();
        let mut pairs: Vec<_> = unseen.iter().map(|&cell| self.board[cell]).collect();
        luck.shuffle(&mut pairs);
        for (cell, pair) in unseen.into_iter().zip(pairs) {
            self.board[cell] = pair;
        }
    }

    fn bots() -> Vec<Bot<Self>> {
        vec![Bot::new("recall", recall)]
    }
}

/// Puts each card in the first free cell from a random one on.
fn deal_by_probing(cards: [u8; CELLS], luck: &mut Luck) -> [u8; CELLS] {
    let mut board = [0; CELLS];
    let mut taken = [false; CELLS];
    for card in cards {
        let mut cell = luck.below(CELLS);
        while taken[cell] {
            cell = (cell + 1) % CELLS;
        }
        (board[cell], taken[cell]) = (card, true);
    }
    board
}

/// Never forgets a card: completes a pair where it can, and otherwise turns a new one.
fn recall(
    view: &View,
    actions: &[usize],
    luck: &mut Luck,
    known: &mut [Option<u8>; CELLS],
) -> usize {
    for (known, card) in known.iter_mut().zip(view.cards) {
        *known = known.or(card);
    }
    let partner = |cell: usize| {
        actions
            .iter()
            .copied()
            .find(|&other| other != cell && known[other].is_some() && known[other] == known[cell])
    };
    let sure = match view.open[..] {
        [first] => partner(first),
        _ => actions.iter().find_map(|&cell| partner(cell)),
    };
    let unseen: Vec<_> = actions.iter().copied().filter(|&cell| known[cell].is_none()).collect();
    sure.unwrap_or_else(|| *luck.pick(if unseen.is_empty() { actions } else { &unseen }))
}
