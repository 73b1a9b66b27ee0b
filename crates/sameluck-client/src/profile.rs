//! All that a game keeps on disk about one server: its player, its runs in progress and its outbox.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use sameluck::{Game, Session, Setup};
use sameluck_wire::Challenge;

use crate::client::require_version;
use crate::guest::Guest;
use crate::journal::Journal;
use crate::run::Assignment;
use crate::{BoardPeriod, Client, DealtRun, Error, LiveRun, Outbox, disk};

/// The last challenge that the server gave for a board.
const KEPT_CHALLENGE: &str = "challenge.json";
/// The dealt game that the player is in the middle of.
const ATTEMPT: &str = "attempt.json";

/// One player's runs on one server. Clones share everything, so give one to another thread for the
/// calls that block: [`sign_in`](Self::sign_in) and those that start or resume a run.
#[derive(Debug, Clone)]
pub struct Profile {
    client: Client,
    folder: PathBuf,
    guest: Guest,
    outbox: Arc<Outbox>,
    account_token: Arc<Mutex<Option<String>>>,
    unresumed: Arc<Mutex<Vec<Unresumed>>>,
}

/// A saved run that could not be resumed, of which the player should be told.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Unresumed {
    /// What it was played for, unless its file is damaged.
    pub board_period: Option<BoardPeriod>,
    /// [`Error::Closed`], [`Error::WrongVersion`], or what is wrong with the save.
    pub cause: Error,
}

impl Profile {
    /// Opens the profile in `folder`, which is made if need be, and starts to send the runs that wait
    /// there. Each server gets a folder of its own inside, so no token reaches another server.
    pub fn open(client: Client, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref().join(disk::file_name(client.server()));
        let folder =
            std::path::absolute(&folder).map_err(|it| disk::failure("open", &folder, it))?;
        let guest = Guest::open(client.clone(), folder.join("guest.json"))?;
        let outbox = Outbox::of_guest(client.clone(), &folder.join("outbox"), guest.clone())
            .map_err(|error| Error::Storage(error.to_string()))?;
        Ok(Self {
            client,
            folder,
            guest,
            outbox: Arc::new(outbox),
            account_token: Arc::default(),
            unresumed: Arc::default(),
        })
    }

    /// The client, for reading boards.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Where finished runs wait. [Poll](Outbox::poll) it for their verdicts.
    pub fn outbox(&self) -> &Outbox {
        &self.outbox
    }

    /// The guest's name, once they have signed in.
    pub fn name(&self) -> Option<String> {
        self.guest.name()
    }

    /// Makes a guest with this name, or renames them. Runs that were waiting for a player are then
    /// sent. If the server is out of reach, a first name is kept until it answers.
    pub fn sign_in(&self, name: &str) -> Result<(), Error> {
        self.guest.sign_in(name)?;
        self.outbox.flush();
        Ok(())
    }

    /// Erases the guest and all their runs on the server, and forgets them here.
    pub fn delete_guest(&self) -> Result<(), Error> {
        self.guest.delete()
    }

    /// Plays with a token from your own accounts, in place of the guest. It is not stored, and each
    /// account needs a folder of its own.
    pub fn use_token(&self, token: &str) {
        *lock(&self.account_token) = Some(token.to_owned());
        self.outbox.set_token(token);
    }

    /// The player's token, if they have one yet.
    pub fn token(&self) -> Option<String> {
        lock(&self.account_token).clone().or_else(|| self.guest.known_token())
    }

    /// Resumes the run that was saved for `board`, or else starts one with its open challenge and any
    /// ticket. If the server is out of reach, it uses the challenge from the last time, while that is open.
    ///
    /// Before any play, it fails with [`Error::WrongVersion`] if the board uses other rules than `G`,
    /// and with the status 403 if the player is banned.
    pub fn start_run<G: Game>(&self, board: &str) -> Result<LiveRun<G>, Error> {
        let open = self.open_challenge(G::ID, board);
        if let Some(run) = self.resume(board, &open)? {
            return Ok(run);
        }
        let mut assignment = match open {
            Err(error) if error.is_passing() => self.kept_challenge(G::ID, board).ok_or(error)?,
            open => open?,
        };
        require_version::<G>(&assignment.challenge)?;
        let seed = match &assignment.challenge {
            Challenge { seed: Some(seed), .. } => seed.clone(),
            Challenge { deal: Some(_), .. } => {
                return Err(Error::Invalid(format!("the server deals {}; use start_dealt", G::ID)));
            }
            _ => {
                let issued =
                    self.with_token(|it| self.client.ticket(it, &assignment.board_period))?;
                assignment.ticket = Some(issued.ticket);
                issued.seed
            }
        };
        self.begin(assignment, &seed)
    }

    /// Starts a run of a challenge that [`Client::challenge`] once gave, with no request. It must have a seed.
    pub fn start_offline<G: Game>(
        &self,
        board: &str,
        challenge: Challenge,
    ) -> Result<LiveRun<G>, Error> {
        require_version::<G>(&challenge)?;
        let (Some(seed), Some(period)) = (challenge.seed.clone(), &challenge.period) else {
            let cause = "only a challenge with a period and a seed can be played offline";
            return Err(Error::Invalid(cause.to_owned()));
        };
        if has_passed(challenge.accepts_until) {
            return Err(Error::Closed);
        }
        let board_period = BoardPeriod::new(G::ID, board, period);
        self.begin(Assignment { board_period, challenge, ticket: None }, &seed)
    }

    /// Resumes the run of `G` that was saved for `board`, if its board still accepts it. A build that
    /// keeps its previous rules calls this with them, so that a run from before the update is finished.
    pub fn resume_run<G: Game>(&self, board: &str) -> Result<Option<LiveRun<G>>, Error> {
        self.resume(board, &self.open_challenge(G::ID, board))
    }

    /// Starts or resumes the player's attempt at a game that the server deals.
    pub fn start_dealt<G: Game>(&self, board: &str) -> Result<DealtRun<G>, Error> {
        let reminder = self.folder_of(G::ID, board).join(ATTEMPT);
        self.with_token(|token| {
            let (board_period, challenge) = self.client.challenge_for(Some(token), G::ID, board)?;
            let open = Assignment { board_period, challenge, ticket: None };
            if let Some(begun) = disk::read_json::<Assignment>(&reminder).ok().flatten() {
                match self.resume_dealt(token, &begun, &open, &reminder) {
                    Err(cause) if !cause.is_passing() && cause.status() != Some(401) => {
                        _ = std::fs::remove_file(&reminder);
                        self.note_unresumed(Some(begun.board_period), cause);
                    }
                    resumed => return resumed,
                }
            }
            require_version::<G>(&open.challenge)?;
            if open.challenge.deal.is_none() {
                return Err(Error::Invalid(format!("{} is not dealt; use start_run", G::ID)));
            }
            // The attempt itself is on the server, so a disk that fails must not stop play.
            _ = disk::write_json(&reminder, &open);
            DealtRun::join(&self.client, token, &open, reminder.clone())
        })
    }

    /// The saved runs that were passed over since the last call. Ask after starting a run, even if that failed.
    pub fn take_unresumed(&self) -> Vec<Unresumed> {
        std::mem::take(&mut lock(&self.unresumed))
    }

    fn resume_dealt<G: Game>(
        &self,
        token: &str,
        begun: &Assignment,
        open: &Assignment,
        reminder: &Path,
    ) -> Result<DealtRun<G>, Error> {
        require_version::<G>(&begun.challenge)?;
        if !self.is_still_accepted(begun, Some(open)) {
            return Err(Error::Closed);
        }
        DealtRun::join(&self.client, token, begun, reminder.to_owned())
    }

    fn resume<G: Game>(
        &self,
        board: &str,
        open: &Result<Assignment, Error>,
    ) -> Result<Option<LiveRun<G>>, Error> {
        if let Err(banned) = open
            && banned.status() == Some(403)
        {
            return Err(banned.clone());
        }
        let folder = self.folder_of(G::ID, board);
        for mut journal in Journal::unclaimed(&folder) {
            let saved = match journal.read() {
                Ok(saved) => saved,
                Err(cause) => {
                    journal.set_aside();
                    self.note_unresumed(None, cause);
                    continue;
                }
            };
            let session = if self.is_still_accepted(&saved.assignment, open.as_ref().ok()) {
                require_version::<G>(&saved.assignment.challenge).and_then(|()| Ok(saved.play()?))
            } else {
                Err(Error::Closed)
            };
            match session {
                Ok(session) => {
                    let outbox = self.outbox.clone();
                    let run =
                        LiveRun::new(session, saved.assignment, folder, outbox, Some(journal));
                    return Ok(Some(run));
                }
                Err(cause) => {
                    // A build with the run's own rules could still finish it.
                    if !matches!(cause, Error::WrongVersion { .. }) {
                        journal.set_aside();
                    }
                    self.note_unresumed(Some(saved.assignment.board_period), cause);
                }
            }
        }
        Ok(None)
    }

    /// Whether the board of a saved run takes it yet. `open` is `None` if the server gave no challenge.
    fn is_still_accepted(&self, saved: &Assignment, open: Option<&Assignment>) -> bool {
        let Assignment { board_period, challenge, .. } = saved;
        let is_same =
            |other: &Challenge| other.version == challenge.version && other.seed == challenge.seed;
        let Some(open) = open else { return !has_passed(challenge.accepts_until) };
        if open.board_period == *board_period && is_same(&open.challenge) {
            return true;
        }
        // An update may have replaced the challenge, which then ends sooner than it said.
        match self.client.period(&board_period.of_version(challenge.version)) {
            Ok(now) => is_same(&now) && !has_passed(now.accepts_until),
            Err(error) => error.status() != Some(404) && !has_passed(challenge.accepts_until),
        }
    }

    fn begin<G: Game>(&self, assignment: Assignment, seed: &str) -> Result<LiveRun<G>, Error> {
        let session =
            Session::start(Setup::new(seed).options(assignment.challenge.options.clone()))?;
        let folder = self.folder_of(G::ID, &assignment.board_period.board);
        Ok(LiveRun::new(session, assignment, folder, self.outbox.clone(), None))
    }

    /// Asks the server, and keeps its answer for play without a network.
    fn open_challenge(&self, game: &str, board: &str) -> Result<Assignment, Error> {
        let (board_period, challenge) =
            self.client.challenge_for(self.token().as_deref(), game, board)?;
        let assignment = Assignment { board_period, challenge, ticket: None };
        _ = disk::write_json(&self.folder_of(game, board).join(KEPT_CHALLENGE), &assignment);
        Ok(assignment)
    }

    fn kept_challenge(&self, game: &str, board: &str) -> Option<Assignment> {
        let file = self.folder_of(game, board).join(KEPT_CHALLENGE);
        let assignment: Assignment = disk::read_json(&file).ok()??;
        (assignment.challenge.seed.is_some() && !has_passed(assignment.challenge.closes_at))
            .then_some(assignment)
    }

    fn with_token<T>(&self, call: impl Fn(&str) -> Result<T, Error>) -> Result<T, Error> {
        let account_token = lock(&self.account_token).clone();
        match account_token {
            Some(token) => call(&token),
            None => self.guest.with_token(call),
        }
    }

    fn note_unresumed(&self, board_period: Option<BoardPeriod>, cause: Error) {
        let unresumed = Unresumed { board_period, cause };
        let mut known = lock(&self.unresumed);
        if !known.contains(&unresumed) {
            known.push(unresumed);
        }
    }

    fn folder_of(&self, game: &str, board: &str) -> PathBuf {
        self.folder.join("runs").join(disk::file_name(game)).join(disk::file_name(board))
    }
}

fn has_passed(moment: Option<Timestamp>) -> bool {
    moment.is_some_and(|moment| moment <= Timestamp::now())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
