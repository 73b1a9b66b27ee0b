//! Opens each period's challenge, and says which are open.
//!
//! Clocks are set back and time zones are changed, so the stored challenges have the last word: a
//! period is over when its own challenge says so, and one that has been closed stays closed.

use std::sync::Arc;

use sameluck::host::{Contest, Rules};
use sameluck::{Board, Options, Reason, Replays};

use super::Service;
use crate::boards::{
    BoardPeriod, Challenge, DAILY, Dealing, Fault, NEVER, PeriodName, Refusal, Settings, boards_of,
    derive,
};
use crate::judging::{JobOwner, Priority};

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
        let ((rules, board), now) = (self.declared(game, name)?, self.judge.now());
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
            (present, stored) = (next, following);
        }
        Ok((present, stored))
    }

    /// The open challenge of a board: that of `period`, or else the present one.
    pub async fn open_challenge(
        &self,
        game: &str,
        board: &str,
        period: Option<PeriodName>,
    ) -> Result<Challenge, Fault> {
        if let Some(period) = period {
            let challenge = self.challenge(game, &BoardPeriod::new(board, period)).await?;
            return self.require_open(&challenge).await.map(|()| challenge);
        }
        match self.present(game, board).await? {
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
        let (is_local, now) = (self.declared(game, &name.board)?.1.local, self.judge.now());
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
        let (info, options) = (rules.info(), self.options_of(&rules, &board, name.period).await?);
        // A deal of one's own is a seed that nobody has practised.
        let dealing =
            info.hidden.then_some(if board.issued { Dealing::PerPlayer } else { self.dealing });
        let seed = match (dealing, board.seed) {
            (Some(dealing), _) => {
                derive(&self.secret, &format!("{} {game} {name}", dealing.name()))
            }
            (None, Some(seed)) => seed,
            _ if board.issued => String::new(),
            _ if self.secret_seeds => derive(&self.secret, &format!("seed {game} {name}")),
            _ => name.period.to_string(),
        };
        let settings = Settings {
            is_local: board.local,
            issues_seeds: board.issued && dealing.is_none(),
            // One replay would give a shared deal away.
            has_public_replays: board.replays == Replays::Public
                && dealing != Some(Dealing::Shared),
            ticks_per_second: info.ticks_per_second,
            contest: Contest::of(info),
        };
        let times = self.calendar.closing_times(name.period, board.local);
        let (closes_at, accepts_until) =
            times.ok_or_else(|| Fault::internal(format!("{name} has no end")))?;
        let (game, version) = (game.to_owned(), info.version);
        let new = Challenge {
            id: 0,
            game,
            name,
            version,
            seed,
            options,
            dealing,
            closes_at,
            accepts_until,
            is_closed: false,
            settings,
        };
        Ok(self.store.open_challenge(&new).await?)
    }

    /// For a day, the options that the game's `daily` gives. The board's own override them.
    async fn options_of(
        &self,
        rules: &Arc<dyn Rules>,
        board: &Board,
        period: PeriodName,
    ) -> Result<Options, Fault> {
        let (game, rules, declared) = (&rules.info().id, rules.clone(), board.options.clone());
        let choosing =
            self.judge.verifiers.run(JobOwner::new(Priority::Live, game, "", 0), move || {
                let of_period = match period {
                    PeriodName::Day(date) => rules.open()?.daily(&date.to_string())?,
                    _ => Options::default(),
                };
                declared
                    .iter()
                    .fold(of_period, |options, (name, value)| options.with(name, value))
                    .resolve(&rules.info().options)
            });
        choosing.await?.map_err(|error| Fault::internal(error.within(format!("daily of {game}"))))
    }

    pub(super) fn is_over(&self, challenge: &Challenge) -> bool {
        challenge.is_closed || self.judge.now() >= challenge.accepts_until
    }

    /// Whether the period's secrets may be shown: its grace is over, and no run of it waits.
    pub(super) async fn is_final(&self, challenge: &Challenge) -> Result<bool, Fault> {
        Ok(challenge.is_closed
            || (self.is_over(challenge) && self.store.close_challenge(challenge.id).await?))
    }

    pub async fn shows_replays(&self, challenge: &Challenge) -> Result<bool, Fault> {
        Ok(challenge.settings.has_public_replays || self.is_final(challenge).await?)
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
        match self.is_over(challenge) || self.is_early(challenge).await? {
            true => Err(self.not_open(&challenge.game, &challenge.name).await),
            false => Ok(()),
        }
    }

    /// No new run may begin in the grace period.
    pub(super) async fn require_before_grace(&self, challenge: &Challenge) -> Result<(), Fault> {
        match self.judge.now() < challenge.closes_at {
            true => self.require_open(challenge).await,
            false => Err(self.not_open(&challenge.game, &challenge.name).await),
        }
    }

    pub async fn require_public(&self, challenge: &Challenge) -> Result<(), Fault> {
        if self.shows_replays(challenge).await? {
            return Ok(());
        }
        let until = match challenge.accepts_until {
            _ if self.is_over(challenge) => "its last runs have been judged".to_owned(),
            moment if moment == NEVER => "the game has a new version".to_owned(),
            moment => moment.to_string(),
        };
        Err(Refusal::StillPrivate
            .because(format!("the replays of {} are private until {until}", challenge.name)))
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

    /// During an update, another server on the same database may have opened it with newer rules.
    pub(super) fn rules_of(
        &self,
        Challenge { game, version, .. }: &Challenge,
    ) -> Result<Arc<dyn Rules>, Fault> {
        let rules = self.judge.games.catalog.find(game, *version).cloned();
        rules.map_err(|_| {
            Refusal::Unavailable.because(format!("this server lacks version {version} of {game}"))
        })
    }
}
