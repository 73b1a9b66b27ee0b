//! The odds of the operator's own bets.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sameluck::{Options, Rules};
use sameluck_odds::{Limits, Question, Table, every_choice};

/// A server has other work, so it solves far less than `sameluck odds` would.
const TIME_FOR_ONE: Duration = Duration::from_secs(60);
const TIME_FOR_ALL: Duration = Duration::from_secs(300);
const MEMORY_BYTES: u64 = 256 << 20;
const MAX_BETS_OF_GAME: usize = 200;

/// A game is a bet where it has a stake. Why one is unsolved stays untold, since that quotes its states.
pub(super) fn table(games: &[Arc<dyn Rules>]) -> Table {
    let started = Instant::now();
    let mut table = Table::default();
    for game in games {
        for options in combinations(&**game).into_iter().filter(|it| has_stake(&**game, it)) {
            let mut limits = Limits::default();
            limits.memory_bytes = MEMORY_BYTES;
            limits.time = TIME_FOR_ONE.min(TIME_FOR_ALL.saturating_sub(started.elapsed()));
            let question = Question::new(game.clone()).options(options.clone()).limits(limits);
            match question.without_strategy().solve() {
                Ok(report) => table.reports.push(report),
                Err(_) => table.add_unsolved(&game.info().id, &options),
            }
        }
    }
    table
}

/// Every combination of the options that offer choices. An option that would make too many keeps its default.
pub(super) fn combinations(game: &dyn Rules) -> Vec<Options> {
    let info = game.info();
    let mut all = vec![Options::default()];
    for name in info.options.keys() {
        let more = all.iter().filter_map(|options| every_choice(info, options, name)).flatten();
        let more = Vec::from_iter(more);
        if (1..=MAX_BETS_OF_GAME).contains(&more.len()) {
            all = more;
        }
    }
    all
}

fn has_stake(game: &dyn Rules, options: &Options) -> bool {
    let conditions = || game.open()?.conditions(&options.resolve(&game.info().options)?);
    conditions().is_ok_and(|conditions| conditions.stake.is_some_and(|stake| stake > 0))
}
