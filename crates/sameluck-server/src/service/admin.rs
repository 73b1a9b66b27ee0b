//! What an operator does to a database, whether or not servers are running on it.

use std::path::Path;
use std::sync::Arc;

use sameluck::{Limits, Reason, Replay, Verdict};
use sameluck_sandbox::Source;
use sameluck_wire::BoardRow;

use crate::Error;
use crate::boards::{BoardPeriod, Challenge, Fault, clean_name, fold_name};
use crate::judging::{Clock, Games, RulesWithFallbacks};
use crate::storage::{
    Cursor, DatabaseError, QueuedRun, RejectedRun, Removal, RemovedRun, Store, StoredRun,
};

const PAGE_ROWS: u32 = 1000;

/// A database that is open for an operator. [`Config::admin`](crate::Config::admin) makes one.
#[derive(Clone)]
pub struct Admin {
    pub(crate) store: Store,
    pub(crate) games: Arc<Games>,
    pub(crate) clock: Clock,
}

/// What verifying a stored run again has found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Recheck {
    /// The run's id.
    pub run: i64,
    /// The player's id.
    pub player: i64,
    /// The player's name.
    pub name: String,
    /// Why the run does not earn its stored score, if it does not.
    pub fault: Option<String>,
    /// Why there is no finding, if the run took more time or memory than this check allows.
    pub undecided: Option<String>,
}

impl Admin {
    /// Each game and period that has opened, in the form that the other methods take.
    pub async fn boards(&self) -> Result<Vec<(String, String)>, Error> {
        Ok(self.store.challenge_names().await?)
    }

    /// Passes `each` the first `rows` rows of a board, in order. For any board but the daily one,
    /// `date` is like `weekly/2026-W43`.
    pub async fn board(
        &self,
        game: &str,
        date: &str,
        rows: usize,
        mut each: impl FnMut(BoardRow) -> std::io::Result<()>,
    ) -> Result<(), Error> {
        let challenge = self.challenge(game, date).await?;
        let mut after = Some(Cursor::START);
        let mut left = rows;
        while let Some(cursor) = after.filter(|_| left > 0) {
            let page = self.store.board(challenge.id, cursor, PAGE_ROWS).await?;
            page.scores.into_iter().take(left).try_for_each(&mut each)?;
            left = left.saturating_sub(PAGE_ROWS as usize);
            after = page.next.as_deref().and_then(Cursor::parse);
        }
        Ok(())
    }

    /// A run's replay, whether it is public, private, removed or still in the queue.
    pub async fn replay(&self, run: i64) -> Result<Vec<u8>, Error> {
        // A run moves from the queue to its board, so in this order it cannot be missed.
        if self.store.is_migrated()
            && let Some(replay) = self.queued_replay(run).await?
        {
            return Ok(replay);
        }
        let replay = self.store.replay(run).await?.map(String::into_bytes);
        replay.ok_or_else(|| Error::Refused(format!("there is no run {run}")))
    }

    /// Removes a run, until [`restore_run`](Self::restore_run). Its player's next best run, if there
    /// is one, takes its row.
    pub async fn remove_run(&self, run: i64) -> Result<(), Error> {
        require(self.migrated().await?.remove_run(run).await?, format!("there is no run {run}"))
    }

    /// Removes a player's name, token and runs from every board, until
    /// [`restore_player`](Self::restore_player). Their queued runs are rejected until then.
    pub async fn remove_player(&self, player: i64) -> Result<(), Error> {
        self.remove(player, Removal::Undoable).await
    }

    /// Removes a player, and refuses their token or account until [`restore_player`](Self::restore_player).
    pub async fn ban_player(&self, player: i64) -> Result<(), Error> {
        self.remove(player, Removal::Ban).await
    }

    /// Gives a player another name, even one that players themselves are refused.
    pub async fn rename_player(&self, player: i64, name: &str) -> Result<(), Error> {
        let name = clean_name(name).map_err(|fault| match fault {
            Fault::Refused(_, why) => Error::Refused(why),
            _ => Error::Refused("the name cannot be used".to_owned()),
        })?;
        require(
            self.store.rename_player(player, name).await?,
            format!("there is no player {player}"),
        )
    }

    /// Refuses new names that hold `part`, or allows them again. Case, accents, spaces and
    /// punctuation make no difference.
    pub async fn set_name_refused(&self, part: &str, is_refused: bool) -> Result<(), Error> {
        let letters = fold_name(part);
        require(!letters.is_empty(), format!("{part:?} would refuse every name"))?;
        Ok(self.migrated().await?.set_name_refused(&letters, is_refused).await?)
    }

    /// What no new name may hold.
    pub async fn refused_names(&self) -> Result<Vec<String>, Error> {
        self.listed(self.store.refused_names()).await
    }

    async fn remove(&self, player: i64, manner: Removal) -> Result<(), Error> {
        let outcome = super::players::removed_meanwhile().into();
        require(
            self.migrated().await?.remove_player(player, &outcome, manner).await?,
            format!("there is no player {player}"),
        )
    }

    /// What [`remove_run`](Self::remove_run) would remove.
    pub async fn run(&self, run: i64) -> Result<RemovedRun, Error> {
        self.store
            .runs_with(run, 0)
            .await?
            .pop()
            .ok_or_else(|| Error::Refused(format!("there is no run {run}")))
    }

    /// The runs that [`remove_player`](Self::remove_player) would remove.
    pub async fn runs_of(&self, player: i64) -> Result<Vec<RemovedRun>, Error> {
        require(
            self.store.name_of(player).await?.is_some(),
            format!("there is no player {player}"),
        )?;
        Ok(self.store.runs_with(0, player).await?)
    }

    /// The runs that have been removed and not purged.
    pub async fn removed_runs(&self) -> Result<Vec<RemovedRun>, Error> {
        self.listed(self.store.removed_runs()).await
    }

    /// Puts a removed run back, with its place among ties.
    pub async fn restore_run(&self, run: i64) -> Result<(), Error> {
        let absent = format!("no removed run {run} is kept, or its player must be restored first");
        require(self.migrated().await?.restore_run(run).await?, absent)
    }

    /// Puts a removed player back, with their token and the runs that went with them.
    pub async fn restore_player(&self, player: i64) -> Result<(), Error> {
        require(
            self.migrated().await?.restore_player(player).await?,
            format!(
                "no removed player {player} is kept, or their account has a new player or a ban"
            ),
        )
    }

    /// Erases all that has been removed, for good.
    pub async fn purge(&self) -> Result<(), Error> {
        Ok(self.migrated().await?.purge().await?)
    }

    /// The runs that wait for a verdict or have been set aside, in the order of their acceptance.
    pub async fn queue(&self) -> Result<Vec<QueuedRun>, Error> {
        self.listed(self.store.queued_runs(true)).await
    }

    /// What the player sent, unless the run has left the queue.
    pub async fn queued_replay(&self, run: i64) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.migrated().await?.queued_entry(run).await?.map(|(body, _)| body.into_vec()))
    }

    /// Gives a run that was set aside, or all of them, new tries. Gives their number.
    pub async fn retry(&self, run: Option<i64>) -> Result<usize, Error> {
        match (self.migrated().await?.retry(run).await?, run) {
            (0, Some(run)) => Err(Error::Refused(format!("no run {run} is set aside"))),
            (count, _) => Ok(count),
        }
    }

    /// Rejects one run of the queue, or else all that are set aside, for good. Gives their number.
    pub async fn drop_set_aside(&self, run: Option<i64>) -> Result<usize, Error> {
        let outcome = Reason::OverLimit
            .because("the run got no verdict, and the server's operator has dropped it")
            .into();
        match (self.migrated().await?.drop_set_aside(run, &outcome).await?, run) {
            (0, Some(run)) => Err(Error::Refused(format!("no run {run} is in the queue"))),
            (count, _) => Ok(count),
        }
    }

    /// The latest rejected runs of each game and reason.
    pub async fn rejected_runs(&self) -> Result<Vec<RejectedRun>, Error> {
        self.listed(self.store.rejections()).await
    }

    /// What the player sent, unless newer rejections have taken its place.
    pub async fn rejected_replay(&self, id: i64) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.migrated().await?.rejected_body(id).await?)
    }

    /// Verifies every run of a board again, by the configured rules of its version or else by the
    /// stored ones, and passes `each` the finding. The rules run on the caller's thread. If a run
    /// is undecided, this fails once all have been tried.
    pub async fn verify_board(
        &self,
        game: &str,
        date: &str,
        mut each: impl FnMut(Recheck) -> std::io::Result<()>,
    ) -> Result<(), Error> {
        let challenge = self.challenge(game, date).await?;
        let candidates = self.rules_of(&challenge).await?;
        let mut after = 0;
        let mut result = Ok(());
        loop {
            let runs = self.store.runs_of(challenge.id, after).await?;
            let Some(last) = runs.last() else { return result };
            after = last.id;
            for run in runs {
                let found = recheck(&candidates, &challenge, run);
                if let (Some(why), Ok(())) = (&found.undecided, &result) {
                    result = Err(Error::Refused(format!("cannot verify run {}: {why}", found.run)));
                }
                each(found)?;
            }
        }
    }

    /// Writes a consistent copy of an SQLite database to a new file.
    pub async fn back_up(&self, file: impl AsRef<Path>) -> Result<(), Error> {
        self.store.back_up(file.as_ref()).await
    }

    /// Closes the database.
    pub async fn close(self) {
        self.store.close();
    }

    async fn challenge(&self, game: &str, date: &str) -> Result<Challenge, Error> {
        let name = BoardPeriod::parse(date).map_err(|fault| Error::Refused(fault.to_owned()))?;
        let challenge = self.store.challenge(game, &name).await?;
        challenge.ok_or_else(|| Error::Refused(format!("there is no board of {game:?} on {date}")))
    }

    /// An older database has none of these, and reading leaves it as it is.
    async fn listed<T>(
        &self,
        listing: impl Future<Output = Result<Vec<T>, DatabaseError>>,
    ) -> Result<Vec<T>, Error> {
        Ok(if self.store.has_schema(3) { listing.await? } else { Vec::new() })
    }

    /// For a change, which needs today's tables.
    pub(super) async fn migrated(&self) -> Result<&Store, Error> {
        self.store.migrate().await?;
        Ok(&self.store)
    }

    pub(super) async fn rules_of(
        &self,
        Challenge { game, version, .. }: &Challenge,
    ) -> Result<RulesWithFallbacks, Error> {
        if let Ok(rules) = self.games.catalog.find(game, *version) {
            let source = self.games.sources.get(&(game.clone(), *version));
            return Ok(self.games.with_fallbacks(rules.clone(), source));
        }
        let source = self.store.source(game, *version).await?.ok_or_else(|| {
            Error::Refused(format!(
                "version {version} of {game} was linked into its server, so its code is not stored; \
                 give it as a file"
            ))
        })?;
        let (rules, source) = self.games.load_stored(game, *version, &source)?;
        let earlier = self
            .store
            .earlier_source(game, *version)
            .await?
            .and_then(|bytes| Source::from_bytes(&bytes).ok());
        Ok(self.games.with_fallbacks(rules, Some(&source)).or_else(
            "by its earlier code",
            earlier,
            self.games.engine,
        ))
    }
}

fn require(is_done: bool, otherwise: String) -> Result<(), Error> {
    is_done.then_some(()).ok_or(Error::Refused(otherwise))
}

fn recheck(candidates: &RulesWithFallbacks, challenge: &Challenge, run: StoredRun) -> Recheck {
    let replay = Replay::parse_within(&run.replay, &Limits::WIDEST);
    let judged = replay.and_then(|replay| {
        candidates.try_each(|rules| challenge.judge(rules, run.player, None, replay.clone()))
    });
    let (fault, undecided) = match judged {
        Ok(judged) if judged.score == run.score && judged.key.tiebreak == run.key.tiebreak => {
            (None, None)
        }
        Ok(judged) if judged.score == run.score => (
            Some(format!(
                "stored with the tiebreak {}, and earns {}",
                run.key.tiebreak, judged.key.tiebreak
            )),
            None,
        ),
        Ok(judged) => {
            (Some(format!("stored with the score {}, and earns {}", run.score, judged.score)), None)
        }
        Err(error) if RulesWithFallbacks::is_undecided(&error) => (None, Some(error.message)),
        Err(error) => (Some(Verdict::Rejected(error).to_string()), None),
    };
    Recheck { run: run.id, player: run.player, name: run.name, fault, undecided }
}
