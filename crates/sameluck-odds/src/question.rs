//! The entry point: what is asked, and how the answer is put together.

use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::Options;
use sameluck::host::Rules;
use serde::Serialize;

use crate::budget::Budget;
use crate::exact::{SolveOptions, Solved};
use crate::fraction::ratio;
use crate::open_game::OpenGame;
use crate::plan::{Dealing, Extent, Plan, Views};
use crate::proof::{solve_rules, test_promises};
use crate::reliability::{is_reliable, search_for_extremes};
use crate::simulate::{MIN_GAMES, Simulator};
use crate::{Cause, Distribution, Limits, Method, Policy, Progress, Refusal, Report};

/// A simulation spends no more on finding best play, unless that was asked for by name.
const RUNS_FOR_UNASKED_BEST_PLAY: u64 = 3_000_000;
const STATES_FOR_UNASKED_BEST_PLAY: u32 = 200_000;
const RUNS_PER_CHECKED_STATE: u64 = 100;

/// A game, its options and a way to play it, whose odds can be solved or simulated.
#[derive(Clone)]
pub struct Question {
    rules: Arc<dyn Rules>,
    options: Options,
    policy: Option<Policy>,
    limits: Limits,
    most_runs: u64,
    in_floats: bool,
    solves_secrets: bool,
    wants_strategy: bool,
    listener: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Question {
    /// About the default options, under best play for one seat and random play for several.
    pub fn new(rules: Arc<dyn Rules>) -> Self {
        Self {
            rules,
            options: Options::default(),
            policy: None,
            limits: Limits::default(),
            most_runs: u64::MAX,
            in_floats: false,
            solves_secrets: true,
            wants_strategy: true,
            listener: Arc::new(|_| ()),
        }
    }

    /// Sets one of the game's options.
    pub fn option(self, name: &str, value: impl Serialize) -> Self {
        Self { options: self.options.with(name, value), ..self }
    }

    /// Replaces all options.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Says who plays: `"best"`, `"random"` or a bot's name.
    pub fn policy(self, policy: impl Into<Policy>) -> Self {
        Self { policy: Some(policy.into()), ..self }
    }

    /// Replaces the default limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Solves in floating point, for a game whose fractions are too long or whose states have no end.
    pub fn in_floats(self) -> Self {
        Self { in_floats: true, ..self }
    }

    /// Leaves [`Report::strategy`] empty, which saves time and memory in a large game.
    pub fn without_strategy(self) -> Self {
        Self { wants_strategy: false, ..self }
    }

    /// Calls `listener` many times a second while the engine works.
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// The odds, which are exact unless they are asked for [in floats](Self::in_floats).
    pub fn solve(&self) -> Result<Report, Refusal> {
        if !self.rules.info().loads_state() {
            return Err(Cause::Sealed.or_simulate(
                "exact odds copy the state, and a sealed game, like a Rust game with a fingerprint, may keep more of it",
                "If its state is plain JSON, use defineGame in place of sealGame",
            ));
        }
        let mut open_game = self.open()?;
        let plan = self.plan(&open_game);
        let options = SolveOptions {
            solves_secrets: self.solves_secrets,
            wants_strategy: self.wants_strategy,
            may_stop_early: self.in_floats,
            always_tests_key: false,
        };
        let Solved {
            solution,
            strategy,
            states,
            unexplored,
            sees_whole_state,
            is_rounded,
            rests_on,
            ..
        } = solve_rules(&self.rules, &mut open_game, &plan, &self.budget(), options)?;
        let in_floats = self.in_floats || is_rounded;
        let method = if in_floats {
            Method::Float { states, is_complete: unexplored.is_none() }
        } else {
            Method::Exact { states }
        };
        let mut report =
            self.report(open_game, method, solution.endings.as_deref().unwrap_or_default());
        // What is left unexplored may be worth more than anything that was seen, so this is generous.
        let errors = solution
            .moments
            .iter()
            .map(|it| it.error + 4.0 * unexplored.unwrap_or(0.0) * (1.0 + it.scale));
        report.error = errors.reduce(f64::max).filter(|_| in_floats);
        for (scores, moments) in report.seats.iter_mut().zip(solution.moments) {
            scores.set_moments(moments.mean, moments.variance);
        }
        Ok(Report {
            strategy,
            sees_whole_state,
            rests_on,
            has_rounded_chance: is_rounded,
            unlisted: solution.endings.err(),
            ..report
        })
    }

    /// Tests what the game's `points`, its `mergeKey` and the keys of its draws promise, within the limit
    /// on states. Gives the number of pairs of states whose futures it has compared, or
    /// [`Cause::BrokenPromise`].
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn check_promises(&self) -> Result<u64, Refusal> {
        let plan = Plan { policy: Policy::Best, ..self.plan(&self.open()?) };
        let most_runs = RUNS_PER_CHECKED_STATE * u64::from(self.limits.states);
        test_promises(&self.rules, &plan, &Budget::new(&self.limits, most_runs, &*self.listener))
    }

    fn budget(&self) -> Budget<'_> {
        Budget::new(&self.limits, self.most_runs, &*self.listener)
    }

    fn plan(&self, OpenGame { options, conditions, policy, .. }: &OpenGame) -> Plan {
        Plan {
            options: options.clone(),
            conditions: conditions.clone(),
            policy: policy.clone(),
            limits: self.limits.clone(),
            in_floats: self.in_floats,
            merges_by_key: self.rules.info().merge_key,
            dealing: Dealing::ByKeys,
            unread: Vec::new(),
            views: Views::None,
            wants_observations: false,
            extent: Extent::Whole,
        }
    }

    /// The solve that gives a simulation its best play. It is in floats, since only the actions count.
    fn for_strategy(&self) -> Self {
        let mut question = Self { in_floats: true, wants_strategy: true, ..self.clone() };
        if self.policy.is_none() {
            question.solves_secrets = false;
            question.most_runs = RUNS_FOR_UNASKED_BEST_PLAY;
            question.limits.states = self.limits.states.min(STATES_FOR_UNASKED_BEST_PLAY);
            question.limits.outcomes = self.limits.outcomes.min(RUNS_FOR_UNASKED_BEST_PLAY);
        }
        question
    }

    /// An estimate from `games` games on the game's own generator, with the seeds `{seed}:0`,
    /// `{seed}:1` and so on.
    ///
    /// Best play solves the game when it first meets a choice. If that is refused, takes long or goes by
    /// more than the view, and no policy was named, `random` plays instead, as the report then says.
    pub fn simulate(&self, games: u64, seed: &str) -> Result<Report, Refusal> {
        if games < MIN_GAMES {
            return Err(Cause::BadQuestion.because(format!(
                "a confidence interval needs at least {MIN_GAMES} games, not {games}"
            )));
        }
        let mut open_game = self.open()?;
        let budget = self.budget();
        let sees_whole_state = std::cell::Cell::new(false);
        let solve = || match self.for_strategy().solve() {
            Ok(report) => {
                sees_whole_state.set(report.sees_whole_state);
                Ok(Some(report.strategy))
            }
            Err(_) if self.policy.is_none() => Ok(None),
            Err(refusal) => Err(refusal.within(
                "best play needs the exact solution, so simulate --policy random or a bot",
            )),
        };
        let mut simulator = Simulator::new(&mut open_game, &budget, &solve);
        let counts = match simulator.count_endings(games, seed) {
            Err(refusal) if refusal.cause == Cause::Clairvoyant && self.policy.is_none() => {
                return self.clone().policy(Policy::Random).simulate(games, seed);
            }
            counts => counts?,
        };
        let extremes =
            search_for_extremes(&mut simulator, games, seed, !self.rules.info().loads_state());
        let endings: Vec<_> =
            counts.into_iter().map(|(scores, count)| (scores, ratio(count, games))).collect();
        let report =
            self.report(open_game, Method::Simulated { games, seed: seed.to_owned() }, &endings);
        let reliable = (0..).zip(&report.seats).all(|(seat, scores)| {
            is_reliable(scores, games, extremes.iter().map(|ending| ending[seat]))
        });
        Ok(Report { reliable, sees_whole_state: sees_whole_state.get(), ..report })
    }

    fn open(&self) -> Result<OpenGame, Refusal> {
        OpenGame::new(&*self.rules, &self.options, self.policy.as_ref())
    }

    fn report(&self, open_game: OpenGame, method: Method, endings: &[(Vec<i64>, RBig)]) -> Report {
        let OpenGame { options, conditions, policy, .. } = open_game;
        let info = self.rules.info();
        let stake = conditions.stake.filter(|&stake| stake > 0);
        let games = match method {
            Method::Exact { .. } | Method::Float { .. } => None,
            Method::Simulated { games, .. } => Some(games),
        };
        let distribution = |seat: usize| {
            let scores = endings.iter().map(|(scores, probability)| (scores[seat], probability));
            Distribution::new(scores, stake, games)
        };
        Report {
            game: info.id.clone(),
            version: info.version,
            options,
            policy,
            stake,
            method,
            seats: (0..conditions.seats).map(distribution).collect(),
            strategy: Vec::new(),
            sees_whole_state: false,
            rests_on: Vec::new(),
            has_rounded_chance: false,
            reliable: true,
            error: None,
            unlisted: None,
        }
    }
}
