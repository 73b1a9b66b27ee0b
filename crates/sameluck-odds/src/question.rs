use std::fmt;
use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::host::{Host, Rules, Table};
use sameluck::{HostedSession, Json, Options, Setup};
use serde::Serialize;

use crate::budget::Budget;
use crate::copies::spot_check;
use crate::explore::{Views, explore};
use crate::fraction::ratio;
use crate::graph::Graph;
use crate::reliability::{is_reliable, search_for_extremes};
use crate::simulate::{MIN_GAMES, Simulator};
use crate::solve::solve;
use crate::{Cause, Decision, Distribution, Limits, Method, Progress, Refusal, Report};

/// Who plays every seat.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// The listed action with the best mean score for the seat that takes it.
    Best,
    /// Each listed action equally often.
    Random,
    /// One of the game's bots.
    Bot(String),
}

impl From<&str> for Policy {
    fn from(name: &str) -> Self {
        match name {
            "best" => Self::Best,
            "random" => Self::Random,
            bot => Self::Bot(bot.to_owned()),
        }
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Best => "best",
            Self::Random => "random",
            Self::Bot(name) => name,
        })
    }
}

/// A game, its options and a way to play it, whose odds can be solved or simulated.
#[derive(Clone)]
pub struct Question {
    rules: Arc<dyn Rules>,
    options: Options,
    policy: Option<Policy>,
    limits: Limits,
    listener: Arc<dyn Fn(Progress) + Send + Sync>,
}

/// A question with its defaults filled in, and a host to ask.
pub(crate) struct Seating {
    pub host: Box<dyn Host>,
    pub options: Options,
    pub table: Table,
    pub policy: Policy,
}

impl Question {
    /// About the default options, under best play for one seat and random play for several.
    pub fn new(rules: Arc<dyn Rules>) -> Self {
        let (options, limits) = Default::default();
        Self { rules, options, policy: None, limits, listener: Arc::new(|_| ()) }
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

    /// Calls `listener` many times a second while the engine works.
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// The exact odds.
    pub fn solve(&self) -> Result<Report, Refusal> {
        if self.rules.info().sealed {
            return Err(Cause::Sealed.or_simulate(
                "exact odds copy the state, and a sealed game's modules may keep more of it",
                "If its state is plain JSON, use defineGame in place of sealGame",
            ));
        }
        let mut seating = self.seat()?;
        let Seating { host, options, table, policy } = &mut seating;
        let budget = Budget::new(&self.limits, &*self.listener);
        let (graph, views) = explore(host.as_mut(), options, table, policy, &budget)?;
        let sees_whole_state = sees_whole_state(host.as_mut(), &graph, &views)?;
        if sees_whole_state && self.rules.info().hidden {
            return Err(Cause::Clairvoyant.because(
                "best play would be clairvoyant: the game is hidden and has no view, so the player would see the whole \
                 state. Give it a view that leaves the secrets out, or name a player with --policy random or --policy BOT",
            ));
        }
        let seats = table.seats;
        spot_check(&*self.rules, &mut seating)?;
        let solution = solve(&graph, seats, self.rules.info().ranking, &budget)?;
        let mut strategy: Vec<_> = (views.into_iter())
            .map(|((seat, view), (state, mut actions))| Decision {
                seat,
                view,
                action: actions.swap_remove(solution.chosen[state as usize]),
            })
            .collect();
        strategy.sort_unstable_by(|a, b| (a.seat, &a.view).cmp(&(b.seat, &b.view)));
        let method = Method::Exact { states: graph.states.len() as u64 - 1 };
        let endings: Vec<_> = graph.endings.into_iter().zip(solution.endings).collect();
        Ok(Report { strategy, sees_whole_state, ..self.report(seating, method, &endings) })
    }

    /// An estimate from `games` games on the game's own generator, with the seeds `{seed}:0`,
    /// `{seed}:1` and so on.
    ///
    /// Best play solves the game when it first meets a choice. If that is refused and no policy
    /// was named, `random` plays instead, as the report then says.
    pub fn simulate(&self, games: u64, seed: &str) -> Result<Report, Refusal> {
        if games < MIN_GAMES {
            return Err(Cause::BadQuestion.because(format!(
                "a confidence interval needs at least {MIN_GAMES} games, not {games}"
            )));
        }
        let mut seating = self.seat()?;
        let budget = Budget::new(&self.limits, &*self.listener);
        let sees_whole_state = std::cell::Cell::new(false);
        let solve = || match self.solve() {
            Ok(report) => {
                sees_whole_state.set(report.sees_whole_state);
                Ok(Some(report.strategy))
            }
            Err(_) if self.policy.is_none() => Ok(None),
            Err(refusal) => Err(refusal.within(
                "best play needs the exact solution, so simulate --policy random or a bot",
            )),
        };
        let mut simulator = Simulator::new(&mut seating, &budget, &solve);
        let counts = simulator.count_endings(games, seed)?;
        let extremes = search_for_extremes(&mut simulator, games, seed, self.rules.info().sealed);
        let endings: Vec<_> =
            counts.into_iter().map(|(scores, count)| (scores, ratio(count, games))).collect();
        let report =
            self.report(seating, Method::Simulated { games, seed: seed.to_owned() }, &endings);
        let reliable = (0..).zip(&report.seats).all(|(seat, scores)| {
            is_reliable(scores, games, extremes.iter().map(|ending| ending[seat]))
        });
        Ok(Report { reliable, sees_whole_state: sees_whole_state.get(), ..report })
    }

    fn seat(&self) -> Result<Seating, Refusal> {
        let info = self.rules.info();
        if let Some(Policy::Bot(name)) = &self.policy {
            info.require_bot(name)?;
        }
        // A session validates what the game says about itself, such as its number of seats.
        HostedSession::start_on(
            self.rules.open()?,
            Setup::new("odds").options(self.options.clone()),
        )?;
        let (host, options) = (self.rules.open()?, self.options.resolve(&info.options)?);
        let table = host.table(&options)?;
        let usual = if table.seats == 1 { Policy::Best } else { Policy::Random };
        Ok(Seating { host, options, table, policy: self.policy.clone().unwrap_or(usual) })
    }

    fn report(&self, seating: Seating, method: Method, endings: &[(Vec<i64>, RBig)]) -> Report {
        let Seating { options, table, policy, .. } = seating;
        let (info, stake) = (self.rules.info(), table.stake.filter(|&stake| stake > 0));
        let games = match method {
            Method::Exact { .. } => None,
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
            seats: (0..table.seats).map(distribution).collect(),
            strategy: Vec::new(),
            sees_whole_state: false,
            reliable: true,
        }
    }
}

/// Whether best play has a choice, and makes it with no view of the game's own. A module cannot say
/// if it has one, so there it goes by whether every view is its state.
fn sees_whole_state(host: &mut dyn Host, graph: &Graph, views: &Views) -> Result<bool, Refusal> {
    let text_of = |&(state, _): &(u32, _)| &*graph.texts[state as usize];
    let Some(first) = views.values().next() else { return Ok(false) };
    host.load(text_of(first))?;
    let parts = host.parts()?;
    let is_state = |((_, view), choice): (&(_, Json), _)| {
        Json::parse(text_of(choice)).is_ok_and(|state| state == *view)
    };
    Ok(parts.lacks_view || (!parts.has_view && views.iter().all(is_state)))
}
