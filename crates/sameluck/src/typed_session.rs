use std::fmt;

use crate::failure::guard;
use crate::game::legal_actions;
use crate::host::Native;
use crate::host::native::encode_exactly;
use crate::{Error, Game, HostedSession, Reason, Replay, Setup};

/// One game of `G` in progress. It owns the generators and records the replay.
pub type Session<G> = HostedSession<Native<G>>;

impl<G: Game> Session<G> {
    /// Starts the game of `seed`, with the default options.
    pub fn new(seed: &str) -> Result<Self, Error> {
        Self::start(Setup::new(seed))
    }

    /// Starts a game.
    pub fn start(setup: Setup) -> Result<Self, Error> {
        Self::start_on(Box::default(), setup)
    }

    /// Plays `replay`, and gives the session at its end. See [`from_replay_on`](Self::from_replay_on).
    pub fn from_replay(replay: &Replay) -> Result<Self, Error> {
        Self::from_replay_on(Box::default(), replay)
    }

    /// Plays the first `steps` steps of `replay`, or all if it has fewer.
    pub fn from_replay_until(replay: &Replay, steps: u64) -> Result<Self, Error> {
        Self::from_replay(&Replay { actions: replay.actions.first(steps), ..replay.clone() })
    }

    /// Continues what [`save`](Self::save) wrote. See [`resume_on`](Self::resume_on).
    pub fn resume(save: &str) -> Result<Self, Error> {
        Self::resume_on(Box::default(), save)
    }

    /// Continues from a save's state, trusting it. See [`restore_on`](Self::restore_on).
    pub fn restore(save: &str) -> Result<Self, Error> {
        Self::restore_on(Box::default(), save)
    }

    /// The whole state.
    pub fn state(&self) -> &G {
        self.host.game().expect("a session exists only once its game is set up")
    }

    /// The actions that the rules list; none once the game has ended.
    pub fn actions(&self) -> Result<Vec<G::Action>, Error> {
        if self.scores.is_some() { Ok(Vec::new()) } else { guard(|| legal_actions(self.state())) }
    }

    /// Plays one action. See [`act_json`](Self::act_json). One that a replay would play as another is illegal.
    pub fn act(&mut self, action: G::Action) -> Result<(), Error> {
        let json = encode_exactly::<G>(&action, Reason::IllegalAction);
        self.act_json(&json.map_err(|error| error.at_step(self.steps))?)
    }

    /// The action that the bot `name` chooses. It is not played.
    pub fn bot_action(&mut self, name: &str) -> Result<G::Action, Error> {
        let unfit = |error| {
            Reason::RulesFailed.because(format!("the bot's action does not read back: {error}"))
        };
        self.bot_action_json(name)?.to().map_err(unfit)
    }
}

/// A clone goes its own way with the same luck. Its bots start with no memory.
impl<G: Game + Clone> Clone for Session<G> {
    fn clone(&self) -> Self {
        Self {
            host: self.host.clone(),
            chance: self.chance.clone(),
            record: self.record.clone(),
            past: self.past.clone(),
            steps: self.steps,
            scores: self.scores.clone(),
            conditions: self.conditions.clone(),
            events: self.events.clone(),
            failure: self.failure.clone(),
        }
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
