use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;

use crate::copying::Method;
use crate::failure::guard;
use crate::game::legal_actions;
use crate::host::Native;
use crate::host::action_json::encode_exactly;
use crate::{Error, Game, HostedSession, Json, Reason, Replay, Setup, Snapshot, Snapshots};

/// One game of `G` in progress. It owns the generators and records the replay.
///
/// It also has the methods of [`HostedSession`], such as `scores`, `replay` and `save`.
pub struct Session<G: Game>(HostedSession<Native<G>>);

impl<G: Game> Deref for Session<G> {
    type Target = HostedSession<Native<G>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<G: Game> DerefMut for Session<G> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

// Where these bounds do not hold, a call goes on to the method of `HostedSession`. That is how a state
// is cloned if it can be, although `Game` does not ask for `Clone`. `Send` keeps out a state with an
// `Rc`, whose clone would change along with it.
impl<G: Game + Clone + Send> Session<G> {
    /// This moment, for [`rewind`](HostedSession::rewind). It costs one clone of the state, unless the
    /// game names [another way](Game::SNAPSHOTS).
    pub fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let method = match G::SNAPSHOTS.0 {
            Method::Automatic => Snapshots::by(G::clone).0,
            named => named,
        };
        self.0.snapshot_with(|host| host.snapshot_by(method))
    }
}

impl<G: Game> Session<G> {
    /// Starts the game of `seed`, with the default options.
    pub fn new(seed: &str) -> Result<Self, Error> {
        Self::start(Setup::new(seed))
    }

    /// Starts a game.
    pub fn start(setup: Setup) -> Result<Self, Error> {
        HostedSession::start_on(Box::default(), setup).map(Self)
    }

    /// Plays `replay`, and gives the session at its end. See [`from_replay_on`](HostedSession::from_replay_on).
    pub fn from_replay(replay: &Replay) -> Result<Self, Error> {
        HostedSession::from_replay_on(Box::default(), replay).map(Self)
    }

    /// Plays the first `steps` steps of `replay`, or all if it has fewer.
    pub fn from_replay_until(replay: &Replay, steps: u64) -> Result<Self, Error> {
        Self::from_replay(&Replay { actions: replay.actions.first(steps), ..replay.clone() })
    }

    /// Continues what [`save`](HostedSession::save) wrote. See [`resume_on`](HostedSession::resume_on).
    pub fn resume(save: &str) -> Result<Self, Error> {
        HostedSession::resume_on(Box::default(), save).map(Self)
    }

    /// Continues from a save's state, trusting it. See [`restore_on`](HostedSession::restore_on).
    pub fn restore(save: &str) -> Result<Self, Error> {
        HostedSession::restore_on(Box::default(), save).map(Self)
    }

    /// The whole state.
    pub fn state(&self) -> &G {
        self.host.game().expect("a session exists only once its game is set up")
    }

    /// The actions that the rules list; none once the game has ended.
    pub fn actions(&self) -> Result<Vec<G::Action>, Error> {
        if self.scores.is_some() { Ok(Vec::new()) } else { guard(|| legal_actions(self.state())) }
    }

    /// Plays one action. See [`act_json`](HostedSession::act_json). One that a replay would play as another is illegal.
    pub fn act(&mut self, action: G::Action) -> Result<(), Error> {
        let json = encode_exactly::<G>(&action, Reason::IllegalAction);
        let json = json.map_err(|error| error.at_step(self.steps))?;
        self.act_json(&json)
    }

    /// The action that the bot `name` chooses. It is not played.
    pub fn bot_action(&mut self, name: &str) -> Result<G::Action, Error> {
        let unfit = |error| {
            Reason::RulesFailed.because(format!("the bot's action does not read back: {error}"))
        };
        self.bot_action_json(name)?.to().map_err(unfit)
    }
}

// Through `DerefMut`, an argument could not read the session, as in `session.rewind(&by_step[session.steps()])`.
impl<G: Game> Session<G> {
    /// See [`HostedSession::rewind`].
    pub fn rewind(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        self.0.rewind(snapshot)
    }

    /// See [`HostedSession::act_json`].
    pub fn act_json(&mut self, action: &Json) -> Result<(), Error> {
        self.0.act_json(action)
    }

    /// See [`HostedSession::bot_action_json`].
    pub fn bot_action_json(&mut self, name: &str) -> Result<Json, Error> {
        self.0.bot_action_json(name)
    }

    /// See [`HostedSession::take_events_as`].
    pub fn take_events_as<E: DeserializeOwned>(&mut self, seat: usize) -> Result<Vec<E>, Error> {
        self.0.take_events_as(seat)
    }
}

/// A clone goes its own way with the same luck. Its bots start with no memory.
impl<G: Game + Clone> Clone for Session<G> {
    fn clone(&self) -> Self {
        Self(HostedSession {
            host: self.host.clone(),
            chance: self.chance.clone(),
            record: self.record.clone(),
            past: self.past.clone(),
            steps: self.steps,
            scores: self.scores.clone(),
            conditions: self.conditions.clone(),
            events: self.events.clone(),
            failure: self.failure.clone(),
        })
    }
}

/// It leaves out the seed, which may be a secret.
impl<G: Game + fmt::Debug> fmt::Debug for Session<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Session");
        fields
            .field("steps", &self.steps)
            .field("scores", &self.scores)
            .field("state", self.state());
        fields.finish_non_exhaustive()
    }
}
