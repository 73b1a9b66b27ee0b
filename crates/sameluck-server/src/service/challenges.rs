//! Opens each period's challenge, and says which are open.
//!
//! Clocks are set back and time zones are changed, so the stored challenges have the last word: a
//! period is over when its own challenge says so, and one that has been closed stays closed.

use std::sync::Arc;

use sameluck::host::Rules;
use sameluck::{Board, Options, Reason};

use super::Service;
use crate::boards::{
    BoardPeriod, Challenge, DAILY, Dealing, Edition, Fault, NEVER, PeriodName, Refusal, Settings,
    boards_of, derive,
};
use crate::judging::{JobOwner, Priority};
use crate::storage::Ending;

impl Service {
    /// The rules that new challenges get, and their board of this name.
    fn declared(&self, game: &str, name: &str) -> Result<(Arc<dyn Rules>, Board), Fault> {
        let rules = self.judge.games.current().get(game).map(|&rules| rules.clone());
        let found = rules.and_then(|rules| Some((boards_of(rules.info()).remove(name)?, rules)));
        let (board, rules) = found
            .ok_or_else(|| Refusal::NotFound.because(format!("{game} has no board {name:?}")))?;
        Ok((rules, board))
    }

    /// The first period, from the clock's on, that has not turned. One has turned too if the next
    /// has begun, except where each player has their own midnight.
    async fn present(
        &self,
        game: &str,
        name: &str,
    ) -> Result<(BoardPeriod, Option<Challenge>), Fault> {
        let (rules, board) = self.declared(game, name)?;
        let now = self.judge.now();
        let mut present = BoardPeriod::new(
            name,
            PeriodName::of(board.period, self.calendar.date_at(now), rules.info().version),
        );
        let mut stored = self.store.challenge(game, &present).await?;
        while let Some((challenge, next)) = stored.as_ref().zip(present.period.next()) {
            let next = BoardPeriod::new(name, next);
            let following = self.store.challenge(game, &next).await?;
            if !(challenge.is_closed
                || now >= challenge.closes_at
                || (following.is_some() && !board.local))
            {
                break;
            }
            present = next;
            stored = following;
        }
        Ok((present, stored))
    }

    /// The open challenge of a board: the `wanted` one, or else the present one.
    pub async fn open_challenge(
        &self,
        game: &str,
        board: &str,
        wanted: Option<BoardPeriod>,
    ) -> Result<Challenge, Fault> {
        if let Some(name) = wanted {
            let challenge = self.challenge(game, &name).await?;
            return self.require_open(&challenge).await.map(|()| challenge);
        }
        match self.present(game, board).await? {
            // Another server has started with a later version, and ended this all-time board.
            (_, Some(challenge)) if self.is_over(&challenge) => Err(Refusal::Unavailable
                .because(format!("this server has an outdated version of {game}; try again"))),
            (_, Some(challenge)) => Ok(challenge),
            (name, None) => self.open(game, name).await,
        }
    }

    /// `None` if nobody has asked for it while it was open.
    pub async fn stored_challenge(
        &self,
        game: &str,
        name: &BoardPeriod,
    ) -> Result<Option<Challenge>, Fault> {
        let stored = self.store.challenge(game, name).await?;
        if stored.is_none() {
            let (rules, board) = self.declared(game, &name.board)?;
            let example = PeriodName::of(
                board.period,
                self.calendar.date_at(self.judge.now()),
                rules.info().version,
            );
            if std::mem::discriminant(&example) != std::mem::discriminant(&name.period) {
                return Err(Refusal::Malformed
                    .because(format!("the periods of this board are named like {example}")));
            }
        }
        Ok(stored)
    }

    /// If it is new and its period is open, it gets the current rules.
    pub async fn challenge(&self, game: &str, name: &BoardPeriod) -> Result<Challenge, Fault> {
        if let Some(challenge) = self.stored_challenge(game, name).await? {
            return Ok(challenge);
        }
        if name.edition.is_some() {
            return Err(Refusal::NotFound.because(format!("{game} has had no challenge {name}")));
        }
        let is_local = self.declared(game, &name.board)?.1.local;
        let now = self.judge.now();
        let is_in_time = self
            .calendar
            .closing_times(name.period, is_local)
            .is_some_and(|(_, until)| now < until && until != NEVER);
        if !(is_in_time && self.calendar.has_begun(name.period, is_local, now))
            && *name != self.present(game, &name.board).await?.0
        {
            return Err(self.not_open(game, name).await);
        }
        self.open(game, name.clone()).await
    }

    async fn open(&self, game: &str, name: BoardPeriod) -> Result<Challenge, Fault> {
        let (rules, board) = self.declared(game, &name.board)?;
        let info = rules.info();
        let times = self.calendar.closing_times(name.period, board.local);
        let (closes_at, accepts_until) =
            times.ok_or_else(|| Fault::internal(format!("{name} has no end")))?;

        // After a rollback, the challenge that this version had before goes on.
        let predecessors = self.store.predecessors(game, &name).await?;
        let own_edition = Some(Edition { version: info.version, id: None });
        if let Some(earlier) = predecessors.iter().find(|it| it.name.edition == own_edition) {
            self.store.reinstate(earlier, Ending { closes_at, accepts_until }).await?;
        }

        // A deal of one's own is a seed that nobody has practised.
        let dealing =
            info.hidden.then_some(if board.issued { Dealing::PerPlayer } else { self.dealing });
        let new = Challenge {
            id: 0,
            game: game.to_owned(),
            version: info.version,
            seed: self.seed_of(game, &name, &board, dealing, &predecessors),
            options: self.options_of(&rules, &board, &name).await?,
            name,
            dealing,
            closes_at,
            accepts_until,
            is_closed: false,
            is_published: false,
            settings: Settings {
                has_predecessor: !predecessors.is_empty(),
                ..Settings::of(info, &board, dealing)
            },
            fingerprint: None,
        };
        Ok(self.store.open_challenge(&new).await?)
    }

    fn seed_of(
        &self,
        game: &str,
        name: &BoardPeriod,
        board: &Board,
        dealing: Option<Dealing>,
        predecessors: &[Challenge],
    ) -> String {
        // Players have seen part of an earlier deal, or replays of an earlier seed.
        let is_spoilt = predecessors.iter().any(|it| it.is_published || it.dealing.is_some());
        let suffix = if is_spoilt { format!("-{}", predecessors.len() + 1) } else { String::new() };
        let secret = |purpose| derive(&self.secret, &format!("{purpose} {game} {name}{suffix}"));
        match (dealing, &board.seed) {
            (Some(dealing), _) => secret(dealing.name()),
            (None, Some(seed)) => seed.clone(),
            _ if board.issued => String::new(),
            _ if self.secret_seeds => secret("seed"),
            _ => format!("{}{suffix}", name.period),
        }
    }

    /// For a day, the options that the game's `daily` gives. The board's own override them.
    async fn options_of(
        &self,
        rules: &Arc<dyn Rules>,
        board: &Board,
        name: &BoardPeriod,
    ) -> Result<Options, Fault> {
        let game = &rules.info().id;
        let rules = rules.clone();
        let declared = board.options.clone();
        let name = name.clone();
        let judge = self.judge.clone();
        let owner = JobOwner::new(Priority::Live, game, "", 0);
        let choosing = self.judge.verifiers.run(owner, move |_| {
            let of_period = match name.period {
                PeriodName::Day(date) => rules.open()?.daily(&date.to_string())?,
                _ => Options::default(),
            };
            let options = declared
                .iter()
                .fold(of_period, |options, (name, value)| options.with(name, value))
                .resolve(&rules.info().options)?;
            // A day's options can seat more players than the board's own do.
            match judge.games.unfair_seats(&*rules, &name.board, &options)? {
                Some(fault) => Err(Reason::BadOptions.because(fault)),
                None => Ok(options),
            }
        });
        choosing.await?.map_err(|error| Fault::internal(error.within(format!("daily of {game}"))))
    }

    pub(super) fn is_over(&self, challenge: &Challenge) -> bool {
        challenge.is_closed || self.judge.now() >= challenge.accepts_until
    }

    /// Whether its period is still to come. Only a wrong clock can have opened such a challenge.
    pub async fn is_early(
        &self,
        Challenge { game, name, settings, .. }: &Challenge,
    ) -> Result<bool, Fault> {
        Ok(!self.calendar.has_begun(name.period, settings.is_local, self.judge.now())
            && name.period > self.present(game, &name.board).await?.0.period)
    }

    pub(super) async fn require_open(&self, challenge: &Challenge) -> Result<(), Fault> {
        if self.is_over(challenge) || self.is_early(challenge).await? {
            return Err(self.not_open(&challenge.game, &challenge.name).await);
        }
        Ok(())
    }

    /// No new run may begin in the grace period.
    pub(super) async fn require_before_grace(&self, challenge: &Challenge) -> Result<(), Fault> {
        if self.judge.now() >= challenge.closes_at {
            return Err(self.not_open(&challenge.game, &challenge.name).await);
        }
        self.require_open(challenge).await
    }

    pub(super) async fn not_open(&self, game: &str, name: &BoardPeriod) -> Fault {
        let now = if name.board == DAILY { "today is" } else { "it is now" };
        match self.present(game, &name.board).await {
            Ok((present, _)) => Reason::WrongChallenge
                .because(format!("the board of {name} is not open; {now} {}", present.period))
                .into(),
            Err(fault) => fault,
        }
    }
}
