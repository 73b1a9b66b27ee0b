//! A run that is saved as it goes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sameluck::{Game, Json, Reason, Session};
use sameluck_wire::Challenge;
use serde::de::DeserializeOwned;

use crate::journal::Journal;
use crate::run::Assignment;
use crate::{BoardPeriod, Error, Outbox, Run, RunId, disk};

/// How long a run goes on without trying again a disk that has failed.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// A run in progress, which [`Profile::start_run`](crate::Profile::start_run) gives. Each action is
/// saved as it is played, so the run can be resumed however the program ends.
pub struct LiveRun<G: Game> {
    session: Session<G>,
    assignment: Assignment,
    folder: PathBuf,
    outbox: Arc<Outbox>,
    journal: Option<Journal>,
    saving: Saving,
}

enum Saving {
    UpToDate,
    /// The session may have gone back, so the journal must be written anew.
    Outdated,
    Failed {
        error: Error,
        at: Instant,
    },
}

impl<G: Game> LiveRun<G> {
    /// `journal` is the one that `session` was resumed from, if any.
    pub(crate) fn new(
        session: Session<G>,
        assignment: Assignment,
        folder: PathBuf,
        outbox: Arc<Outbox>,
        journal: Option<Journal>,
    ) -> Self {
        let mut run =
            Self { session, assignment, folder, outbox, journal, saving: Saving::Outdated };
        _ = run.save();
        run
    }

    /// The challenge that it was begun with.
    pub fn challenge(&self) -> &Challenge {
        &self.assignment.challenge
    }

    /// Where it will go.
    pub fn board_period(&self) -> &BoardPeriod {
        &self.assignment.board_period
    }

    /// The game, for its state, actions and scores.
    pub fn session(&self) -> &Session<G> {
        &self.session
    }

    /// The game, for undo. The next action then saves the whole run again, so prefer the other methods.
    pub fn session_mut(&mut self) -> &mut Session<G> {
        if matches!(self.saving, Saving::UpToDate) {
            self.saving = Saving::Outdated;
        }
        &mut self.session
    }

    /// Plays one action, and saves it. Play goes on if the disk fails; see [`save_error`](Self::save_error).
    pub fn act(&mut self, action: G::Action) -> Result<(), sameluck::Error> {
        let json = Json::of(&action);
        self.session.act(action)?;
        match (&self.saving, &mut self.journal, json) {
            (Saving::UpToDate, Some(journal), Ok(json)) => {
                if let Err(cause) = journal.append(&json) {
                    self.note_failure(disk::failure("write to", &self.folder, cause));
                }
            }
            (Saving::Failed { at, .. }, ..) if at.elapsed() < PAUSE_AFTER_FAILURE => {}
            _ => _ = self.save(),
        }
        Ok(())
    }

    /// The action that the bot `name` chooses. It is not played.
    pub fn bot_action(&mut self, name: &str) -> Result<G::Action, sameluck::Error> {
        self.session.bot_action(name)
    }

    /// Keeps the events of later actions, for [`take_events_as`](Self::take_events_as).
    pub fn listen(&mut self) {
        self.session.listen();
    }

    /// The events since the last call that `seat` may see, if the run [listens](Self::listen).
    pub fn take_events_as<E: DeserializeOwned>(
        &mut self,
        seat: usize,
    ) -> Result<Vec<E>, sameluck::Error> {
        self.session.take_events_as(seat)
    }

    /// Why the latest actions are not on disk, if they are not.
    pub fn save_error(&self) -> Option<&Error> {
        match &self.saving {
            Saving::Failed { error, .. } => Some(error),
            _ => None,
        }
    }

    /// Saves what was done through [`session_mut`](Self::session_mut). The next action does that too,
    /// and so does dropping the run.
    pub fn save(&mut self) -> Result<(), Error> {
        if matches!(self.saving, Saving::UpToDate) {
            return Ok(());
        }
        match Journal::create(&self.folder, &self.assignment, self.session.save()?) {
            Ok(journal) => {
                if let Some(outdated) = self.journal.replace(journal) {
                    outdated.remove();
                }
                self.saving = Saving::UpToDate;
                Ok(())
            }
            Err(cause) => {
                let error = disk::failure("write to", &self.folder, cause);
                self.note_failure(error.clone());
                Err(error)
            }
        }
    }

    /// Hands the ended game to the profile's outbox, whose updates with this id give the verdict.
    /// A game that has not ended is an error, and stays saved.
    pub fn finish(mut self) -> Result<RunId, Error> {
        if self.session.scores().is_none() {
            return Err(Reason::Unfinished.because("the game has not ended").into());
        }
        let Assignment { board_period, ticket, .. } = self.assignment.clone();
        let run = Run { board_period, replay: self.session.replay(), ticket };
        self.saving = Saving::UpToDate;
        Ok(self.outbox.add_in_place_of(run, self.journal.take()))
    }

    /// Gives the run up, so that the next one starts afresh.
    pub fn abandon(mut self) {
        self.saving = Saving::UpToDate;
        if let Some(journal) = self.journal.take() {
            journal.remove();
        }
    }

    fn note_failure(&mut self, error: Error) {
        self.saving = Saving::Failed { error, at: Instant::now() };
    }
}

impl<G: Game> Drop for LiveRun<G> {
    fn drop(&mut self) {
        _ = self.save();
    }
}

impl<G: Game> std::fmt::Debug for LiveRun<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LiveRun")
            .field("board_period", self.board_period())
            .field("steps", &self.session.steps())
            .finish_non_exhaustive()
    }
}
