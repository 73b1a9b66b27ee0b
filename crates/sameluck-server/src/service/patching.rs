//! What an operator does to boards once a game has a new version.

use jiff::Timestamp;
use sameluck::host::RankingRules;
use sameluck::{GameInfo, Limits, Period, Replay, Verdict};

use super::{Admin, Recheck};
use crate::Error;
use crate::boards::{BoardPeriod, Challenge, NEVER, NewRun, PeriodName, Settings};
use crate::judging::RulesWithFallbacks;
use crate::storage::{Ending, StoredRun, Submission};

impl Admin {
    /// Moves a board at once to the version that a server has last started with. The old ranking
    /// stays, and takes runs through the grace period. Gives the names that it has from now on, such
    /// as `2026-10-23.v1`; a `local` board can have several days open.
    pub async fn move_board(&self, game: &str, board: &str) -> Result<Vec<String>, Error> {
        let version = self.current_version(game).await?;
        let now = self.now();
        let mut names = Vec::new();
        for challenge in self.store.open_challenges(now).await? {
            let Challenge { name, closes_at, accepts_until, .. } = &challenge;
            let is_running = name.period.first_day().is_some() && now < *closes_at;
            if challenge.game == game
                && name.board == board
                && name.edition.is_none()
                && challenge.version != version
                && is_running
            {
                let grace = accepts_until.duration_since(*closes_at);
                let ending = Ending { closes_at: now, accepts_until: now + grace };
                names.push(self.store.replace(&challenge, ending).await?.to_string());
            }
        }
        if names.is_empty() {
            return Err(Error::Refused(format!(
                "{game} has no open board {board:?} to move: the server last started with version \
                 {version}, and no day, week or month of that board is open on another"
            )));
        }
        Ok(names)
    }

    /// Continues an all-time board in the version that a server has last started with. It keeps its
    /// seed and options, and its runs are scored again by the new rules. `each` gets every run, with
    /// a fault if it is no longer legal. Calling it again adds the runs that have come since.
    ///
    /// The runs come from the latest earlier version that has any, unless `board` is like `cliff/v1`.
    pub async fn carry_over(
        &self,
        game: &str,
        board: &str,
        mut each: impl FnMut(Recheck) -> std::io::Result<()>,
    ) -> Result<(), Error> {
        let version = self.current_version(game).await?;
        let old = self.board_to_carry(game, board, version).await?;
        let rules = self.rules_of(&Challenge { version, ..old.clone() }).await?;
        let new = self.open_successor(&old, rules.first.info()).await?;
        let mut after = 0;
        loop {
            let runs = self.store.runs_of(old.id, after).await?;
            let Some(last) = runs.last() else { return Ok(()) };
            after = last.id;
            for found in self.carry(runs, &new, &rules).await? {
                each(found)?;
            }
        }
    }

    fn now(&self) -> Timestamp {
        (self.clock)().try_into().unwrap_or_default()
    }

    async fn current_version(&self, game: &str) -> Result<u32, Error> {
        let version = self.migrated().await?.current_version(game).await?;
        version.ok_or_else(|| {
            Error::Refused(format!("start a server with the new version of {game:?} first"))
        })
    }

    async fn board_to_carry(
        &self,
        game: &str,
        board: &str,
        version: u32,
    ) -> Result<Challenge, Error> {
        for challenge in self.store.all_time_challenges(game).await? {
            let is_meant = challenge.name.board == board || challenge.name.to_string() == board;
            if is_meant
                && challenge.version < version
                && self.store.rows_of_players(challenge.id, &[]).await?.players > 0
            {
                return Ok(challenge);
            }
        }
        Err(Error::Refused(format!(
            "{game} has no all-time board {board:?} with runs from before version {version}"
        )))
    }

    /// The new version's challenge, with the seed and the options of `old`.
    async fn open_successor(&self, old: &Challenge, info: &GameInfo) -> Result<Challenge, Error> {
        let refused =
            |why: &str| Error::Refused(format!("{} cannot be carried over: {why}", old.name));
        if old.dealing.is_some() || info.hidden {
            return Err(refused("the server deals the game, and a deal is played only once"));
        }
        let board = info.boards.get(&old.name.board).filter(|it| it.period == Period::Forever);
        let board = board.ok_or_else(|| refused("the new version has no such all-time board"))?;
        let wanted = Challenge {
            name: BoardPeriod::new(&old.name.board, PeriodName::Version(info.version)),
            version: info.version,
            options: old.options.resolve(&info.options).map_err(|error| refused(&error.message))?,
            closes_at: NEVER,
            accepts_until: NEVER,
            settings: Settings {
                issues_seeds: old.settings.issues_seeds,
                has_predecessor: true,
                ..Settings::of(info, board, None)
            },
            ..old.clone()
        };
        // A server may have opened it with a seed of its own, and can do so again at any moment.
        for _ in 0..3 {
            let mut new = self.store.open_challenge(&wanted).await?;
            if new.seed == wanted.seed && new.options == wanted.options {
                if old.exposes_replays() {
                    self.store.note_seed_published(new.id).await?;
                    new.is_published = true;
                }
                return Ok(new);
            }
            let grace = old.accepts_until.duration_since(old.closes_at);
            let ending = Ending { closes_at: self.now(), accepts_until: self.now() + grace };
            self.store.replace(&new, ending).await?;
        }
        Err(refused("the servers keep opening it anew; try again"))
    }

    /// Scores some runs again, and stores those that are legal.
    async fn carry(
        &self,
        runs: Vec<StoredRun>,
        new: &Challenge,
        rules: &RulesWithFallbacks,
    ) -> Result<Vec<Recheck>, Error> {
        let mut findings = Vec::new();
        let mut submissions = Vec::new();
        for old in runs {
            let scored = score_again(&old, new, rules);
            let StoredRun { id, player, name, accepted_at, .. } = old;
            let mut found = Recheck { run: id, player, name, fault: None, undecided: None };
            match scored {
                Ok(run) => submissions.push(Submission {
                    id: None,
                    challenge: new.id,
                    player,
                    run,
                    accepted_at,
                    judged_by: new.fingerprint.clone(),
                }),
                Err(error) if RulesWithFallbacks::is_undecided(&error) => {
                    found.undecided = Some(error.message);
                }
                Err(error) => found.fault = Some(Verdict::Rejected(error).to_string()),
            }
            findings.push(found);
        }
        let answers = self.store.add_runs(submissions).await?;
        let sent = findings.iter_mut().filter(|it| it.fault.is_none() && it.undecided.is_none());
        for (found, answer) in sent.zip(answers) {
            let answer =
                answer.ok_or_else(|| Error::Refused(format!("{} has closed", new.name)))?;
            found.fault = answer.err().map(|error| Verdict::Rejected(error).to_string());
        }
        Ok(findings)
    }
}

fn score_again(
    run: &StoredRun,
    new: &Challenge,
    rules: &RulesWithFallbacks,
) -> Result<NewRun, sameluck::Error> {
    let mut replay = Replay::parse_within(&run.replay, &Limits::WIDEST)?;
    replay.version = new.version;
    replay.claim = None;
    // No fallback is tried, since it is the present code that must allow the run.
    new.judge(&*rules.first, run.player, None, replay)?.pack(usize::MAX, RankingRules::FULL_SPEED)
}
