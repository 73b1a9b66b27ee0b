//! What an operator does to a database, whether or not servers are running on it.

use std::path::Path;

use sameluck::{Limits, Reason, Replay, Verdict};

use crate::Error;
use crate::boards::Challenge;
use crate::boards::parse_date;
use crate::judging::Games;
use crate::judging::Judges;
use crate::judging::versions::load_stored;
use crate::storage::{BoardRow, Cursor, Store, StoredRun};

const PAGE_ROWS: u32 = 1000;

/// A database that is open for an operator. [`Config::admin`](crate::Config::admin) makes one.
pub struct Admin {
    pub(crate) store: Store,
    pub(crate) games: Games,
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
}

impl Admin {
    /// Passes `each` the first `rows` rows of a board, in order.
    pub async fn board(
        &self,
        game: &str,
        date: &str,
        rows: usize,
        mut each: impl FnMut(BoardRow) -> std::io::Result<()>,
    ) -> Result<(), Error> {
        let challenge = self.challenge(game, date).await?;
        let (mut after, mut left) = (Some(Cursor::START), rows);
        while let Some(cursor) = after.filter(|_| left > 0) {
            let page = self.store.board(challenge.id, cursor, PAGE_ROWS).await?;
            page.scores.into_iter().take(left).try_for_each(&mut each)?;
            left = left.saturating_sub(PAGE_ROWS as usize);
            after = page.next.as_deref().and_then(Cursor::parse);
        }
        Ok(())
    }

    /// Removes a run. Its player's next best run, if there is one, takes its row.
    pub async fn remove_run(&self, run: i64) -> Result<(), Error> {
        let removed = self.store.remove_run(run).await?.then_some(());
        removed.ok_or_else(|| Error::Refused(format!("there is no run {run}")))
    }

    /// Removes a player's name, token and runs from every board.
    pub async fn remove_player(&self, player: i64) -> Result<(), Error> {
        let removed = self.store.remove_player(player).await?.then_some(());
        removed.ok_or_else(|| Error::Refused(format!("there is no player {player}")))
    }

    /// Verifies every run of a board again, by the configured rules of its version or else by the
    /// stored ones, and passes `each` the finding. The rules run on the caller's thread.
    pub async fn verify_board(
        &self,
        game: &str,
        date: &str,
        mut each: impl FnMut(Recheck) -> std::io::Result<()>,
    ) -> Result<(), Error> {
        let challenge = self.challenge(game, date).await?;
        let judges = self.judges_of(&challenge).await?;
        let mut after = 0;
        loop {
            let runs = self.store.runs_of(challenge.id, after).await?;
            let Some(last) = runs.last() else { return Ok(()) };
            after = last.id;
            for run in runs {
                let fault = fault_of(&judges, &challenge, &run)?;
                each(Recheck { run: run.id, player: run.player, name: run.name, fault })?;
            }
        }
    }

    /// Writes a consistent copy of an SQLite database to a new file.
    pub async fn back_up(&self, file: impl AsRef<Path>) -> Result<(), Error> {
        self.store.back_up(file.as_ref()).await
    }

    /// Closes the database.
    pub async fn close(self) {
        self.store.close().await;
    }

    async fn challenge(&self, game: &str, date: &str) -> Result<Challenge, Error> {
        let day = parse_date(date).map_err(|fault| Error::Refused(fault.to_owned()))?;
        let challenge = self.store.challenge(game, day).await?;
        challenge.ok_or_else(|| Error::Refused(format!("there is no board of {game:?} on {date}")))
    }

    async fn judges_of(
        &self,
        Challenge { game, version, .. }: &Challenge,
    ) -> Result<Judges, Error> {
        if let Ok(rules) = self.games.catalog.find(game, *version) {
            let source = self.games.sources.get(&(game.clone(), *version));
            return Ok(self.games.judges_of(rules.clone(), source));
        }
        let mut stored = self.store.all_rules().await?.into_iter();
        let found = stored.find(|rules| (&rules.game, &rules.version) == (game, version));
        let source = found.and_then(|rules| rules.source).ok_or_else(|| {
            Error::Refused(format!(
                "version {version} of {game} was linked into its server, so its code is not stored; \
                 give it as a file"
            ))
        })?;
        let (rules, source) = load_stored(game, *version, &source, &self.games)?;
        Ok(self.games.judges_of(rules, Some(&source)))
    }
}

fn fault_of(
    judges: &Judges,
    challenge: &Challenge,
    run: &StoredRun,
) -> Result<Option<String>, Error> {
    let replay = Replay::parse_within(&run.replay, &Limits::WIDEST);
    match replay
        .and_then(|replay| judges.hear(|rules| challenge.judge(rules, run.player, replay.clone())))
    {
        Ok(judged) if judged.score == run.score => Ok(None),
        Ok(judged) => {
            Ok(Some(format!("stored with the score {}, and earns {}", run.score, judged.score)))
        }
        Err(error) if error.reason == Reason::OutOfTime => {
            Err(Error::Refused(format!("cannot verify run {}: {error}", run.id)))
        }
        Err(error) => Ok(Some(Verdict::Rejected(error).to_string())),
    }
}
