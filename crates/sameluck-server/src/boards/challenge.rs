//! A board's challenge for one period, and what a run must be to count for it.

use jiff::Timestamp;
use sameluck::host::{Finish, RankingRules, Rules};
use sameluck::{
    Board, Deal, Error, GameInfo, GeneratorSpec, Json, Options, Reason, Replay, Replays,
};
use serde::{Deserialize, Serialize};

use super::{BoardPeriod, Claims, Pace, SortKey, Ticket, VerifiedRun, derive, marks_of};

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
    /// Whether it has stopped taking runs. No clock takes that back.
    pub is_closed: bool,
    /// Whether a replay or the deal was given out after it closed.
    pub is_published: bool,
    pub settings: Settings,
    /// That of the code which the database has for its version. Linked rules have none.
    pub fingerprint: Option<Vec<u8>>,
}

/// What the game and its board said when the challenge opened.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub is_local: bool,
    pub issues_seeds: bool,
    pub has_public_replays: bool,
    pub ticks_per_second: Option<f64>,
    #[serde(rename = "contest")]
    pub ranking_rules: RankingRules,
    /// Whether it took the place of another challenge of its period.
    pub has_predecessor: bool,
}

impl Settings {
    pub fn of(info: &GameInfo, board: &Board, dealing: Option<Dealing>) -> Self {
        Self {
            is_local: board.local,
            issues_seeds: board.issued && dealing.is_none(),
            // One replay would give a shared deal away.
            has_public_replays: board.replays == Replays::Public
                && dealing != Some(Dealing::Shared),
            ticks_per_second: info.ticks_per_second,
            ranking_rules: RankingRules::of(info),
            has_predecessor: false,
        }
    }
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

    /// Whether all its players play one seed that they know.
    pub fn has_common_seed(&self) -> bool {
        self.dealing.is_none() && !self.settings.issues_seeds
    }

    /// Whether others may have its replays while it takes runs.
    pub fn exposes_replays(&self) -> bool {
        self.settings.has_public_replays || self.is_published
    }

    /// Whether an equal run must be a copy. In a turn-based game, two players can find one solution.
    pub fn can_tell_copies(&self) -> bool {
        self.has_common_seed() && self.settings.ticks_per_second.is_some()
    }

    /// Like [`Self::judge_at`], for a caller who has nothing else to run.
    pub fn judge(
        &self,
        rules: &dyn Rules,
        player: i64,
        ticket: Option<&Ticket>,
        run: Replay,
    ) -> Result<VerifiedRun, Error> {
        self.judge_at(RankingRules::FULL_SPEED, rules, player, ticket, run)
    }

    /// Verifies a run of `player`. On a board that issues its seeds, only a run that is stored
    /// already comes without its `ticket`.
    pub fn judge_at(
        &self,
        pace: Pace,
        rules: &dyn Rules,
        player: i64,
        ticket: Option<&Ticket>,
        run: Replay,
    ) -> Result<VerifiedRun, Error> {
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
        let resolved = |options: &Options| {
            options.resolve(&rules.info().options).unwrap_or_else(|_| options.clone())
        };
        let options = resolved(&run.options);
        require_same("options", &options, &resolved(&self.options))?;
        if let Some(generator) = run.generator.as_ref().filter(|_| self.dealing.is_none()) {
            require_same("generator", generator, &rules.open()?.conditions(&options)?.generator)?;
        }
        let Finish { scores, tiebreak } = self.settings.ranking_rules.verify(rules, &run, pace)?;
        let score = scores[0];
        let replay = self.stored_form(run, scores);
        let claims = Claims {
            issued_seed: ticket.map(|ticket| ticket.seed.clone()),
            marks: if self.may_get_copies(rules.info()) { marks_of(&replay) } else { Vec::new() },
            is_public: self.exposes_replays(),
        };
        let key = SortKey::new(rules.info().ranking, score, tiebreak);
        Ok(VerifiedRun { score, key, replay, claims })
    }

    /// Another board of the game may have the same seed, and show its replays.
    fn may_get_copies(&self, info: &GameInfo) -> bool {
        let has_public_board = info.boards.values().any(|board| board.replays == Replays::Public);
        self.can_tell_copies() && (self.exposes_replays() || has_public_board)
    }

    /// Only what is verified is kept, with its runs merged so that one run has one form.
    pub fn stored_form(&self, run: Replay, scores: Vec<i64>) -> Replay {
        let mut stored = Replay::new(&self.game, self.version, &run.seed);
        stored.options = self.options.clone();
        stored.actions = run.actions.first(run.actions.steps());
        stored.claim = Some(Some(scores));
        if self.dealing.is_some() {
            stored.generator = Some(GeneratorSpec::chacha20());
            stored.deal = run.deal;
        }
        stored
    }
}

fn require_same<T: PartialEq + Serialize>(part: &str, played: &T, wanted: &T) -> Result<(), Error> {
    if played == wanted {
        return Ok(());
    }
    let brief = |value: &T| Json::of(value).map(|json| json.brief()).unwrap_or_default();
    let played = brief(played);
    let wanted = brief(wanted);
    Err(Reason::WrongChallenge
        .because(format!("the replay has the {part} {played}, and the challenge has {wanted}")))
}
