//! Snake on a 20×20 board with deadly walls. An action is one tick's button.

mod body;

use sameluck::{
    Actions, Board, Bot, Events, Game, GeneratorSpec, Luck, Options, Period, Replays, Snapshots,
};
use serde::{Deserialize, Serialize};

use body::{Body, CELLS, Cell, SIDE};

/// One tick's button.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Button {
    Up,
    Right,
    Down,
    Left,
    None,
}

const WAYS: [Button; 4] = [Button::Up, Button::Right, Button::Down, Button::Left];

impl Button {
    fn reverses(self, heading: Self) -> bool {
        self as u8 ^ 2 == heading as u8
    }

    /// The next cell this way, unless a wall is there.
    #[inline]
    fn next_cell(self, cell: Cell) -> Option<Cell> {
        let x = cell % SIDE;
        let y = cell / SIDE;
        match self {
            Self::Up => (y > 0).then(|| cell - SIDE),
            Self::Right => (x < SIDE - 1).then(|| cell + 1),
            Self::Down => (y < SIDE - 1).then(|| cell + SIDE),
            Self::Left => (x > 0).then(|| cell - 1),
            Self::None => Some(cell),
        }
    }
}

/// The state of a game of Snake.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snake {
    body: Body,
    heading: Button,
    /// `None` once the board is full.
    fruit: Option<Cell>,
    eaten: u16,
    crashed: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event {
    Ate { cell: Cell },
    Crashed,
}

impl Snake {
    /// Apart from `step`, so that the common tick is small enough to be inlined.
    #[inline(never)]
    fn eat(&mut self, cell: Cell, luck: &mut Luck, events: &mut Events) {
        self.body.grow_to(cell);
        self.eaten += 1;
        self.fruit = place_fruit(&self.body, luck);
        events.emit(Event::Ate { cell });
    }
}

impl Game for Snake {
    const ID: &str = "snake";
    const VERSION: u32 = 1;
    const SNAPSHOTS: Snapshots<Self> = Snapshots::BY_JSON;
    type Action = Button;

    fn generator(_: &Options) -> GeneratorSpec {
        GeneratorSpec::mulberry32().salt(0x1234_ABCD).stream_salt("music", 0x9E37_79B9)
    }

    fn boards() -> Vec<(&'static str, Board)> {
        vec![
            ("weekly", Board::new(Period::Week)),
            ("all-time", Board::new(Period::Forever).replays(Replays::Public)),
        ]
    }

    fn setup(luck: &mut Luck, _: &Options, _: &mut Events) -> Self {
        let body = Body::new(&[8, 9, 10].map(|x| 10 * SIDE + x));
        Self {
            fruit: place_fruit(&body, luck),
            body,
            heading: Button::Right,
            eaten: 0,
            crashed: false,
        }
    }

    #[inline]
    fn actions(&self, legal: &mut Actions<Button>) {
        legal.extend(WAYS);
        legal.push(Button::None);
    }

    #[inline(always)]
    fn step(&mut self, &button: &Button, luck: &mut Luck, events: &mut Events) {
        if button != Button::None && !button.reverses(self.heading) {
            self.heading = button;
        }
        let Some(cell) =
            self.heading.next_cell(self.body.head()).filter(|&cell| self.body.can_enter(cell))
        else {
            self.crashed = true;
            return events.emit(Event::Crashed);
        };
        if self.fruit == Some(cell) {
            self.eat(cell, luck, events);
        } else {
            self.body.move_to(cell);
        }
    }

    #[inline]
    fn scores(&self) -> Option<Vec<i64>> {
        (self.crashed || self.fruit.is_none()).then(|| vec![self.eaten.into()])
    }

    fn bots() -> Vec<Bot<Self>> {
        vec![Bot::new("greedy", greedy)]
    }
}

/// A pick from the free cells in row-major order, without listing them.
fn place_fruit(body: &Body, luck: &mut Luck) -> Option<Cell> {
    let free = CELLS - body.length();
    (free > 0).then(|| body.free_cell(luck.below(free)))
}

/// Heads for the fruit by the safe cell that is nearest to it, and looks no further.
fn greedy(snake: &Snake, _: &[Button], luck: &mut Luck, _: &mut ()) -> Button {
    let Some(fruit) = snake.fruit else { return Button::None };
    let mut ways = WAYS;
    // A fixed order between equal ways could circle for ever.
    luck.shuffle(&mut ways);
    let safe_ways = ways.into_iter().filter(|way| !way.reverses(snake.heading)).filter_map(|way| {
        let cell = way.next_cell(snake.body.head()).filter(|&cell| snake.body.can_enter(cell))?;
        Some((way, distance(cell, fruit)))
    });
    match safe_ways.min_by_key(|&(way, distance)| (distance, way != snake.heading)) {
        Some((way, _)) if way != snake.heading => way,
        _ => Button::None,
    }
}

fn distance(a: Cell, b: Cell) -> u16 {
    (a % SIDE).abs_diff(b % SIDE) + (a / SIDE).abs_diff(b / SIDE)
}
