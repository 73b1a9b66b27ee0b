//! Craps: one credit on the pass line or against it, and one roll a step.

use sameluck::{Actions, Choice, Events, Game, GameOption, Luck, Options, Snapshots};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Bet {
    Pass,
    DontPass,
}

const BET: Choice<Bet> = Choice::new("bet", Bet::Pass, &[Bet::Pass, Bet::DontPass]);

/// The state of a round of craps.
#[derive(Debug, Serialize, Deserialize)]
pub struct Craps {
    bet: Bet,
    /// The total that must come again before a 7, once the first roll has set it.
    point: Option<u8>,
    net: Option<i64>,
}

/// The one thing that a player does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Throws both dice.
    Roll,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event {
    Rolled { dice: [u8; 2] },
    Point { point: u8 },
    Settled { net: i64 },
}

impl Game for Craps {
    const ID: &str = "craps";
    const VERSION: u32 = 1;
    const SNAPSHOTS: Snapshots<Self> = Snapshots::BY_JSON;
    const OPTIONS: &[&dyn GameOption] = &[&BET];
    type Action = Action;

    fn stake(_: &Options) -> Option<u64> {
        Some(1)
    }

    fn setup(_: &mut Luck, options: &Options, _: &mut Events) -> Self {
        Self { bet: options.get(&BET), point: None, net: None }
    }

    fn actions(&self, legal: &mut Actions<Action>) {
        legal.push(Action::Roll);
    }

    fn step(&mut self, _: &Action, luck: &mut Luck, events: &mut Events) {
        let dice = [luck.int(1, 6), luck.int(1, 6)];
        events.emit(Event::Rolled { dice });
        let pass_line_wins = match (self.point, dice[0] + dice[1]) {
            (None, 12) if self.bet == Bet::DontPass => 0,
            (None, 7 | 11) => 1,
            (None, 2 | 3 | 12) | (Some(_), 7) => -1,
            (None, point) => {
                self.point = Some(point);
                return events.emit(Event::Point { point });
            }
            (Some(point), total) if total == point => 1,
            (Some(_), _) => return,
        };
        let net = if self.bet == Bet::Pass { pass_line_wins } else { -pass_line_wins };
        self.net = Some(net);
        events.emit(Event::Settled { net });
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.net.map(|net| vec![net])
    }
}
