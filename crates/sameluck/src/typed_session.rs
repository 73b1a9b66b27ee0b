use crate::game::legal_actions;
use crate::host::{Native, native::guard};
use crate::{Error, Game, HostedSession, Json, Reason, Replay, Setup};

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

    /// Plays one action. See [`act_json`](Self::act_json).
    pub fn act(&mut self, action: G::Action) -> Result<(), Error> {
        let not_json =
            |error| Reason::IllegalAction.because(format!("the action is not JSON: {error}"));
        self.act_json(&Json::of(&action).map_err(|error| not_json(error).at_step(self.steps))?)
    }

    /// The action that the bot `name` chooses. It is not played.
    pub fn bot_action(&mut self, name: &str) -> Result<G::Action, Error> {
        let unfit = |error| {
            Reason::RulesFailed.because(format!("the bot's action does not read back: {error}"))
        };
        self.bot_action_json(name)?.to().map_err(unfit)
    }
}
