//! A board's challenge for one period, and what a run must be to count for it.

use jiff::Timestamp;
use sameluck::host::{Contest, Finish, Rules};
use sameluck::{Deal, Error, GeneratorSpec, Json, Options, Reason, Replay};
use serde::{Deserialize, Serialize};

use super::{BoardPeriod, NewRun, Ticket, derive};

/// Who gets which deal of a hidden game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Dealing {
    /// Everyone gets the same deal, which is revealed when the day closes.
    #[default]
    Shared,
    /// Each player gets a deal of their own, which is revealed when their game ends.
    PerPlayer,
}

impl Dealing {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Shared => "shared",
            Self::PerPlayer => "per-player",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        [Self::Shared, Self::PerPlayer].into_iter().find(|dealing| dealing.name() == name)
    }
}

/// Fixed when it is first asked for, so that new rules and settings wait for the next period, and a
/// period whose secrets are out never opens again.
#[derive(Clone)]
pub(crate) struct Challenge {
    pub id: i64,
    pub game: String,
    pub name: BoardPeriod,
    pub version: u32,
    /// For a dealt game, the period's secret. Empty where seeds are issued.
    pub seed: String,
    pub options: Options,
    pub dealing: Option<Dealing>,
    pub closes_at: Timestamp,
    pub accepts_until: Timestamp,
    /// Whether its secrets may have been shown. No clock takes that back.
    pub is_closed: bool,
    pub settings: Settings,
}

/// What the game and its board said when the challenge opened.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub is_local: bool,
    pub issues_seeds: bool,
    pub has_public_replays: bool,
    pub ticks_per_second: Option<f64>,
    pub contest: Contest,
}

impl Challenge {
    /// The deal of a dealt game for `player`. Its commitment does not depend on `text`.
    pub fn deal(&self, player: i64, text: &str) -> Deal {
        match self.dealing {
            Some(Dealing::PerPlayer) => {
                Deal::new(&derive(&self.seed, &format!("player {player}")), Some(text))
            }
            _ => Deal::new(&self.seed, None),
        }
    }

    /// Verifies a run of `player`, and gives it as it is to be stored. On a board that issues its
    /// seeds, only a run that is stored already comes without its `ticket`.
    pub fn judge(
        &self,
        rules: &dyn Rules,
        player: i64,
        ticket: Option<&Ticket>,
        run: Replay,
    ) -> Result<NewRun, Error> {
        require_same("game", &run.game, &self.game)?;
        require_same("version", &run.version, &self.version)?;
        if self.dealing.is_some() {
            run.require_commitment(&self.deal(player, "").commitment)?;
        } else if let Some(ticket) = ticket {
            require_same("seed", &run.seed, &ticket.seed)?;
            ticket.require_timely(run.actions.steps(), self.settings.ticks_per_second)?;
        } else if !self.settings.issues_seeds {
            require_same("seed", &run.seed, &self.seed)?;
        }
        // The rules may have gained an option since the challenge opened, which is then at its default.
        let [options, wanted] = [&run.options, &self.options].map(|options| {
            options.resolve(&rules.info().options).unwrap_or_else(|_| options.clone())
        });
        require_same("options", &options, &wanted)?;
        if let Some(generator) = run.generator.as_ref().filter(|_| self.dealing.is_none()) {
            require_same("generator", generator, &rules.open()?.conditions(&options)?.generator)?;
        }
        let Finish { scores, tiebreak } = self.settings.contest.verify(rules, &run)?;
        let (score, verified) = (scores[0], self.stored_form(run, scores));
        let issued_seed = ticket.map(|ticket| ticket.seed.clone());
        Ok(NewRun { issued_seed, ..NewRun::new(score, tiebreak, rules.info().ranking, &verified) })
    }

    /// Only what is verified is kept, with its runs merged so that one run has one form.
    pub fn stored_form(&self, run: Replay, scores: Vec<i64>) -> Replay {
        let mut stored = Replay::new(&self.game, self.version, &run.seed);
        stored.options = self.options.clone();
        stored.actions = run.actions.first(run.actions.steps());
        stored.claim = Some(Some(scores));
        if self.dealing.is_some() {
            (stored.generator, stored.deal) = (Some(GeneratorSpec::chacha20()), run.deal);
        }
        stored
    }
}

fn require_same<T: PartialEq + Serialize>(part: &str, played: &T, wanted: &T) -> Result<(), Error> {
    if played == wanted {
        return Ok(());
    }
    let [played, wanted] =
        [played, wanted].map(|value| Json::of(value).map(|json| json.brief()).unwrap_or_default());
    Err(Reason::WrongChallenge
        .because(format!("the replay has the {part} {played}, and the challenge has {wanted}")))
}
