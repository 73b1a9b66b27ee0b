//! When replays, deals and the rules' code are given out.
//!
//! A replay is an answer to its seed and options, and not only to its challenge. So it stays private
//! for as long as any board can still rank a run on them.

use sameluck::{Board, GameInfo, Options, Period};
use sameluck_sandbox::Source;

use super::Service;
use crate::boards::{BoardPeriod, Challenge, Fault, NEVER, PeriodName, Refusal, boards_of};
use crate::judging::JobOwner;

impl Service {
    pub async fn shows_replays(&self, challenge: &Challenge) -> Result<bool, Fault> {
        Ok(challenge.settings.has_public_replays || self.secret_until(challenge).await?.is_none())
    }

    /// Call it before a replay is given out.
    pub async fn require_public(&self, challenge: &Challenge) -> Result<(), Fault> {
        if challenge.settings.has_public_replays {
            return Ok(());
        }
        let Some(until) = self.publish(challenge).await? else { return Ok(()) };
        Err(Refusal::StillPrivate
            .because(format!("the replays of {} are private until {until}", challenge.name)))
    }

    /// Notes that the challenge's secrets are out, or else says until when they must be kept.
    pub(super) async fn publish(&self, challenge: &Challenge) -> Result<Option<String>, Fault> {
        if let Some(until) = self.secret_until(challenge).await? {
            return Ok(Some(until));
        }
        let is_published = challenge.is_published || self.store.publish(challenge.id).await?;
        Ok((!is_published).then(|| "it closes again".to_owned()))
    }

    /// The end of the sentence "it is private until …", or `None` if it need not be.
    async fn secret_until(&self, challenge: &Challenge) -> Result<Option<String>, Fault> {
        if !self.is_final(challenge).await? {
            return Ok(Some(match challenge.accepts_until {
                _ if self.is_over(challenge) => "its last runs have been judged".to_owned(),
                moment if moment == NEVER => "the game has a new version".to_owned(),
                moment => moment.to_string(),
            }));
        }
        // A rollback would bring it back.
        let may_return = challenge.name.edition.is_some_and(|edition| edition.id.is_none());
        if may_return && self.is_in_time(challenge.name.period, challenge.settings.is_local) {
            return Ok(Some("its period is over".to_owned()));
        }
        let board = self.board_that_ranks_the_seed_of(challenge).await?;
        Ok(board.map(|board| format!("the board {board:?} no longer ranks runs on their seed")))
    }

    /// Whether its grace is over and no run of it waits, in which case it is closed.
    async fn is_final(&self, challenge: &Challenge) -> Result<bool, Fault> {
        Ok(challenge.is_closed
            || (self.is_over(challenge) && self.store.close_challenge(challenge.id).await?))
    }

    fn is_in_time(&self, period: PeriodName, is_local: bool) -> bool {
        let times = self.calendar.closing_times(period, is_local);
        times.is_some_and(|(_, accepts_until)| self.judge.now() < accepts_until)
    }

    async fn board_that_ranks_the_seed_of(
        &self,
        challenge: &Challenge,
    ) -> Result<Option<String>, Fault> {
        let Challenge { game, seed, options, .. } = challenge;
        if !challenge.has_common_seed() {
            return Ok(None);
        }
        if let Some(rules) = self.judge.games.current().get(&**game) {
            for (name, board) in boards_of(rules.info()) {
                if self.may_open_on(challenge, rules.info(), &name, &board).await? {
                    return Ok(Some(name));
                }
            }
        }
        for other in self.store.unclosed_challenges_on(game, seed).await? {
            if agree(options, &other.options) && !self.is_final(&other).await? {
                return Ok(Some(other.name.board));
            }
        }
        Ok(None)
    }

    /// Whether a challenge that is not stored yet may get the seed and the options of `past`.
    async fn may_open_on(
        &self,
        past: &Challenge,
        info: &GameInfo,
        name: &str,
        board: &Board,
    ) -> Result<bool, Fault> {
        // A day's other options come from the rules, and may be any.
        let options = match board.period {
            Period::Day => board.options.clone(),
            _ => board.options.resolve(&info.options).unwrap_or_default(),
        };
        if info.hidden || board.issued || !agree(&past.options, &options) {
            return Ok(false);
        }
        if let Some(seed) = &board.seed {
            return Ok(*seed == past.seed);
        }
        // The board takes its seeds from the names of its periods.
        let Ok(period) = PeriodName::parse(&past.seed) else { return Ok(false) };
        let its_own =
            PeriodName::of(board.period, period.first_day().unwrap_or_default(), info.version);
        Ok(!self.secret_seeds
            && period == its_own
            && self.is_in_time(period, board.local)
            && self.store.challenge(&past.game, &BoardPeriod::new(name, period)).await?.is_none())
    }

    /// The code that pages are to play. A hidden game's may hold its answers, so it is given out only
    /// if the game allows that.
    pub async fn source_for_pages(
        &self,
        game: &str,
        version: u32,
    ) -> Result<Option<Source>, Fault> {
        let games = &self.judge.games;
        if games.declared.get(game).is_none_or(|info| games.is_secret(info)) {
            return Ok(None);
        }
        let (rules, source) = match self.judge.stored_rules(game, version).await {
            Ok(None) => return Ok(None),
            Ok(Some(stored)) => {
                let source = stored.source.clone();
                let rules = match stored.loaded() {
                    Some(rules) => rules,
                    None => {
                        self.judge
                            .verifiers
                            .run(JobOwner::spare(""), move |_| stored.rules())
                            .await??
                    }
                };
                (rules, source)
            }
            // Pages still load while the database is away.
            Err(_) => {
                let Ok(rules) = games.catalog.find(game, version) else { return Ok(None) };
                (rules.clone(), games.sources.get(&(game.to_owned(), version)).cloned())
            }
        };
        Ok(source.filter(|_| !games.is_secret(rules.info())))
    }
}

/// Whether no option that both have differs. A later version may have gained or lost some.
fn agree(these: &Options, those: &Options) -> bool {
    these.iter().all(|(name, value)| {
        those.iter().all(|(other_name, other_value)| name != other_name || value == other_value)
    })
}
