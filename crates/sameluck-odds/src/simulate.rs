//! Plays seeded games, as `sameluck run` would, and counts how they end.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Write;

use foldhash::HashMap;
use sameluck::host::{Chance, Draw};
use sameluck::{Events, Json};

use crate::budget::Budget;
use crate::open_game::OpenGame;
use crate::policy::legal_bot_action;
use crate::{Cause, Decision, Policy, Refusal};

/// With fewer games, the mean is too far from normal for its interval to say much.
pub(crate) const MIN_GAMES: u64 = 30;

/// Gives the strategy of best play, or `None` if random play is to stand in.
type Solve<'a> = &'a dyn Fn() -> Result<Option<Vec<Decision>>, Refusal>;

pub(crate) struct Simulator<'a> {
    open_game: &'a mut OpenGame,
    budget: &'a Budget<'a>,
    solve: Solve<'a>,
    strategy: Option<Vec<Decision>>,
    /// The steps of all games so far.
    pub steps: u64,
}

impl<'a> Simulator<'a> {
    pub fn new(open_game: &'a mut OpenGame, budget: &'a Budget, solve: Solve<'a>) -> Self {
        Self { open_game, budget, solve, strategy: None, steps: 0 }
    }

    pub fn count_endings(
        &mut self,
        games: u64,
        seed: &str,
    ) -> Result<BTreeMap<Vec<i64>, u64>, Refusal> {
        let mut counts = HashMap::<_, u64>::default();
        let mut seed = format!("{seed}:");
        let shared_bytes = seed.len();
        for game in 0..games {
            self.budget.set_progress("simulating", game as usize, games as usize);
            seed.truncate(shared_bytes);
            let _ = write!(seed, "{game}");
            let in_game = |refusal: Refusal| refusal.within(format!("seed {}", Json::text(&seed)));
            *counts
                .entry(self.play(&seed, None).map(|(scores, _)| scores).map_err(in_game)?)
                .or_default() += 1;
        }
        Ok(counts.into_iter().collect())
    }

    /// With a `tape`, the first draws have its outcomes, and all draws are given back.
    pub fn play(
        &mut self,
        seed: &str,
        tape: Option<Vec<u32>>,
    ) -> Result<(Vec<i64>, Vec<Draw>), Refusal> {
        let OpenGame { host, options, conditions, .. } = self.open_game;
        let mut chance = Chance::new(seed, &conditions.generator)?;
        let mut events = Events::default();
        if let Some(tape) = tape {
            chance.watch(tape);
        }
        host.setup(options, &mut chance, &mut events)?;
        let limit = self.budget.limits.simulated_steps.into();
        let steps = Cell::new(0);
        loop {
            if let Some(scores) = self.open_game.conditions.scores(&*self.open_game.host)? {
                return Ok((scores, chance.take_log()));
            }
            let before = steps.get();
            if before == limit {
                return Err(Cause::NeverEnds.because(format!(
                    "the game may never end: it still runs after {limit} steps. Try another \
                     --policy, or raise --max-steps"
                )));
            }
            let OpenGame { host, policy, .. } = self.open_game;
            let played = match policy {
                Policy::Best => Ok(()),
                Policy::Random => host.play_randomly(seed, &mut chance, &steps, limit),
                Policy::Bot(name) => host.play_bots(&[name], seed, &mut chance, &steps, limit),
            };
            played.map_err(|error| error.at_step(steps.get()))?;
            if steps.get() == before {
                let action = self.choose(seed, before)?;
                let played = self.open_game.host.step(&action, &mut chance, &mut events);
                played.map_err(|error| error.at_step(before))?;
                steps.set(before + 1);
            }
            self.steps += steps.get() - before;
            self.budget.tick_times(steps.get() - before);
        }
    }

    fn choose(&mut self, seed: &str, step: u64) -> Result<Json, Refusal> {
        if self.open_game.policy == Policy::Best
            && let Some(action) = self.best_action()?
        {
            return Ok(action);
        }
        let OpenGame { host, policy, .. } = self.open_game;
        let bot = if let Policy::Bot(name) = policy { name.as_str() } else { "random" };
        legal_bot_action(host.as_mut(), bot, &mut Chance::for_bot(seed, step))
    }

    /// `None` leaves the step to `random`. All earlier steps were forced, so the games so far
    /// are also those of `random`.
    fn best_action(&mut self) -> Result<Option<Json>, Refusal> {
        let OpenGame { host, conditions, policy, .. } = self.open_game;
        let mut actions = host.actions()?;
        if actions.iter().all(|action| *action == actions[0]) {
            return Ok(actions.pop());
        }
        if self.strategy.is_none() {
            let state = host.info().loads_state().then(|| host.state()).transpose()?;
            self.strategy = (self.solve)()?;
            // Solving took the wall-clock time that a sandbox allows this game.
            state.map_or(Ok(()), |state| host.load(&state))?;
        }
        let Some(strategy) = &self.strategy else {
            *policy = Policy::Random;
            return Ok(None);
        };
        let seat = conditions.turn(&**host)?;
        let view = host.view(seat)?;
        match strategy.binary_search_by(|known| (known.seat, &known.view).cmp(&(seat, &view))) {
            Ok(index) if strategy[index].history.is_empty() => Ok(Some(strategy[index].action.clone())),
            _ => Err(Cause::Clairvoyant.because(format!(
                "a simulation plays best by the view alone, and the solution has no single action for {}, \
                 since it goes by keys or by what was seen before. Leave out --simulate, or name a bot",
                view.brief()
            ))),
        }
    }
}
