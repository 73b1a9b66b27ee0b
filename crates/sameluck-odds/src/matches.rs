//! Lets bots play many games, on every core.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

use sameluck::host::{Chance, Rules};
use sameluck::{Events, HostedSession, Json, Options, Setup};

use crate::{Cause, Refusal};

/// One game for bots to play.
///
/// **Unstable.** It is for sameluck's own crates, and any release may change it.
#[derive(Debug, Clone)]
pub struct Match<'a> {
    /// The game's seed.
    pub seed: String,
    /// The game's options.
    pub options: Options,
    /// The bots of the seats in order. The list starts again if there are more seats.
    pub bots: Vec<&'a str>,
}

/// How a [`Match`] has ended.
///
/// **Unstable.** It is for sameluck's own crates, and any release may change it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// Each seat's.
    pub scores: Vec<i64>,
    /// The game's length.
    pub steps: u64,
}

/// Plays the matches `0..count` as `sameluck run` would, and gives their results in that order.
/// `on_played` hears of each as it ends.
///
/// **Unstable.** It is for sameluck's own crates, and any release may change it.
pub fn play_matches<'a>(
    rules: &dyn Rules,
    count: usize,
    most_steps: u64,
    match_at: impl Fn(usize) -> Match<'a> + Sync,
    on_played: impl Fn() + Sync,
) -> Result<Vec<Played>, Refusal> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut results = Vec::new();
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && index < count
        {
            let game = match_at(index);
            let result = play_in_one_call(rules, &game, most_steps)
                .map_or_else(|| play(rules, &game, most_steps), Ok)
                .map_err(|refusal| refusal.within(format!("seed {}", Json::text(&game.seed))));
            // Earlier matches are all under way, so the first failure is the same on any number of cores.
            if result.is_err() {
                next.store(count, Ordering::Relaxed);
            }
            results.push((index, result));
            on_played();
        }
        results
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = std::thread::scope(|scope| {
        let start = |_| {
            std::thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, work)
                .expect("a thread can start")
        };
        let threads = Vec::from_iter((0..cores).map(start));
        Vec::from_iter(
            threads
                .into_iter()
                .flat_map(|thread| thread.join().expect("the rules' panics are caught")),
        )
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The quick way, for rules that are slow to call. `None` if the game has not simply come to its end,
/// and then [`play`] finds out why.
fn play_in_one_call(
    rules: &dyn Rules,
    Match { seed, options, bots }: &Match,
    most_steps: u64,
) -> Option<Played> {
    let info = rules.info();
    if !bots.iter().all(|bot| info.bots.iter().any(|own| own == bot)) {
        return None;
    }
    let mut host = rules.open().ok()?;
    let options = options.resolve(&info.options).ok()?;
    let conditions = host.conditions(&options).ok()?;
    let mut chance = Chance::new(seed, &conditions.generator).ok()?;
    host.setup(&options, &mut chance, &mut Events::default()).ok()?;
    let steps = Cell::new(0);
    if conditions.scores(&*host).ok()?.is_none() {
        let seated = Vec::from_iter(bots.iter().copied().cycle().take(conditions.seats));
        host.play_bots(&seated, seed, &mut chance, &steps, most_steps).ok()?;
    }
    Some(Played { scores: conditions.scores(&*host).ok()??, steps: steps.get() })
}

fn play(
    rules: &dyn Rules,
    Match { seed, options, bots }: &Match,
    most_steps: u64,
) -> Result<Played, Refusal> {
    let mut session =
        HostedSession::start_on(rules.open()?, Setup::new(seed).options(options.clone()))?;
    loop {
        if let Some(scores) = session.scores() {
            return Ok(Played { scores: scores.to_vec(), steps: session.steps() });
        }
        if session.steps() >= most_steps {
            let bots = bots.join(", ");
            return Err(Cause::NeverEnds.because(format!("with {bots} the game still runs after {most_steps} steps. Try other bots, or raise --max-steps")));
        }
        let bot = session.turn()?.checked_rem(bots.len()).map_or("random", |index| bots[index]);
        let action = session.bot_action_json(bot)?;
        session.act_json(&action)?;
    }
}
