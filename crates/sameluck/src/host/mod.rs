//! One interface for native, WebAssembly and JavaScript rules.
//!
//! **Unstable.** This module is for sameluck's own crates, and any release may change it. Of its items,
//! only [`Rules`] and [`GameInfo`], which the crate's root also has, are covered by the promise of
//! compatibility. To play the rules that [`Rules::open`] gives, hand them to a
//! [`HostedSession`](crate::HostedSession).
//!
//! The verifier, the check, the odds engine and the server are each written once, against [`Host`].
//! [`Native`] implements it for a Rust game, and the sandbox crate for scripts and modules.
//!
//! A host holds one game's state, but never its generators: the caller lends it a [`Chance`] for each
//! call. That is how a session saves the generators, the check logs every [`Draw`], and the odds engine
//! forces each outcome in turn.
//!
//! ```
//! use sameluck::host::Chance;
//! use sameluck::{Error, Events, Options, Rules};
//!
//! /// How many draws a game's set-up makes.
//! fn draws_in_setup(rules: &dyn Rules, seed: &str) -> Result<usize, Error> {
//!     let mut host = rules.open()?;
//!     let options = Options::default().resolve(&rules.info().options)?;
//!     let mut chance = Chance::new(seed, &host.conditions(&options)?.generator)?;
//!     chance.watch(Vec::new());
//!     host.setup(&options, &mut chance, &mut Events::default())?;
//!     Ok(chance.take_log().len())
//! }
//! ```

pub(crate) mod action_json;
pub(crate) mod as_generator;
mod chance;
mod draws;
mod hooks;
mod info;
mod kept;
mod log;
pub(crate) mod native;
pub(crate) mod portrait;
mod random_bot;
mod ranked;
mod unsaved;

use std::cell::Cell;

pub use chance::Chance;
pub use draws::Draws;
pub use hooks::{Hooks, Question, Script};
pub use info::{Abilities, Conditions, GameInfo, StateForm};
pub use kept::KeptState;
pub use log::{Draw, MAX_LOGGED_DRAWS, Odds};
pub use native::Native;
pub use random_bot::RandomBot;
pub use ranked::{Finish, RankingRules};
pub use unsaved::Unsaved;

pub use crate::replay::Run;
#[doc(inline)]
pub use crate::wasm::{ABI, Reply, Request};
use crate::{ActionLog, Error, Events, Json, Options, Reason};

/// A loaded game in any language, shared between threads. Only sameluck implements it.
pub trait Rules: Send + Sync {
    /// What the game says about itself.
    fn info(&self) -> &GameInfo;

    /// A host for a [`HostedSession`](crate::HostedSession), with no game in progress and, where
    /// rules are sandboxed, fresh module state.
    fn open(&self) -> Result<Box<dyn Host>, Error>;

    /// What to do if an honest run of these rules diverges, where `host` is at the first difference.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    fn divergence_advice(&self, _host: &dyn Host) -> Option<String> {
        None
    }

    /// From how many checkpoints a rejection is explained at most, since each costs a digest.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    fn explaining_checkpoints(&self) -> usize {
        64
    }
}

/// Runs a game's rules, and holds one state at a time.
///
/// Errors have the reason `RulesFailed`, `OverLimit` or `OutOfTime`, and no step. After one,
/// only [`setup`](Self::setup) or [`load`](Self::load) gives a state to rely on. Those two also
/// restart a sandbox's time budget.
pub trait Host: Hooks {
    /// What the game says about itself.
    fn info(&self) -> &GameInfo;

    /// What depends on the options, which must be [resolved](Options::resolve).
    fn conditions(&self, options: &Options) -> Result<Conditions, Error>;

    /// The options of a day's challenge, not yet resolved.
    fn daily(&self, date: &str) -> Result<Options, Error>;

    /// Starts a game, and clears the bots' memory. A sealed game also gets fresh module state.
    fn setup(
        &mut self,
        options: &Options,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error>;

    /// Starts the present game again, in order to play back to one of its states. Unlike
    /// [`setup`](Self::setup), it leaves the bots their memory if it can.
    fn set_up_again(&mut self, options: &Options, chance: &mut Chance) -> Result<(), Error> {
        self.setup(options, chance, &mut Events::default())
    }

    /// The state as JSON text. It is not canonical, so that a 64-bit number keeps every digit.
    /// Unless the game [loads its state](GameInfo::loads_state), it can only be compared.
    fn state(&self) -> Result<String, Error>;

    /// The JSON text that a checkpoint hashes.
    fn fingerprint(&self) -> Result<String, Error> {
        self.state()
    }

    /// Whether the state may have parts that neither its JSON nor [`unsaved`](Hooks::unsaved) shows. A
    /// Rust state may, since serde's skipped fields leave no trace.
    fn may_hide_state(&self) -> bool {
        false
    }

    /// The [`state`](Self::state), unless the host sees that [`load`](Self::load) would lose some of it.
    fn whole_state(&self) -> Result<Option<String>, Error> {
        let Some(state) = self.info().loads_state().then(|| self.state().ok()).flatten() else {
            return Ok(None);
        };
        // All that JSON loses of a Rust state becomes `null`.
        Ok((!state.contains("null") || self.unsaved()?.is_empty()).then_some(state))
    }

    /// Replaces the state with one that [`state`](Self::state) gave.
    fn load(&mut self, state: &str) -> Result<(), Error>;

    /// The present state, kept for [`restore`](Self::restore). `None` if the only way back to it is to
    /// play the game again.
    fn snapshot(&self) -> Result<Option<KeptState>, Error> {
        if self.may_hide_state() {
            return Ok(None);
        }
        Ok(self.whole_state()?.map(KeptState::Json))
    }

    /// Goes back to a state that [`snapshot`](Self::snapshot) kept.
    fn restore(&mut self, kept: &KeptState) -> Result<(), Error> {
        match kept {
            KeptState::Json(state) => self.load(state),
            KeptState::Copy(_) => Err(Reason::Malformed.because("the snapshot is of native rules")),
        }
    }

    /// What `seat` may see.
    fn view(&self, seat: usize) -> Result<Json, Error>;

    /// Whose action is next.
    fn turn(&self) -> Result<usize, Error>;

    /// The scores, once the game has ended. [`Conditions::scores`] also validates them.
    fn scores(&self) -> Result<Option<Vec<i64>>, Error>;

    /// What orders equal scores, once a game that has a [tiebreak](GameInfo::tiebreak) has ended.
    fn tiebreak(&self) -> Result<i64, Error>;

    /// The actions that the rules list.
    fn actions(&self) -> Result<Vec<Json>, Error>;

    /// Whether `action` is legal.
    fn allows(&self, action: &Json) -> Result<bool, Error>;

    /// Why an action that is not allowed is at fault in its form, whatever the state, if it is.
    fn misreading(&self, _action: &Json) -> Option<String> {
        None
    }

    /// Plays an action without asking whether it is legal.
    fn step(
        &mut self,
        action: &Json,
        chance: &mut Chance,
        events: &mut Events,
    ) -> Result<(), Error>;

    /// The batch path: plays a running game until the actions run out, the game ends or one is
    /// illegal. Adds 1 to `steps` for each action played, so the count survives an error.
    fn play(
        &mut self,
        actions: &ActionLog,
        chance: &mut Chance,
        steps: &Cell<u64>,
    ) -> Result<(), Error>;

    /// The action that one of [`GameInfo::bots`] chooses for the seat whose turn it is.
    /// `chance` is the bot's own.
    fn bot(&mut self, name: &str, chance: &mut Chance) -> Result<Json, Error>;

    /// What the rules can do, as far as the host can tell without calling them.
    fn abilities(&self) -> Result<Abilities, Error> {
        Ok(Abilities::default())
    }
}

impl Conditions {
    /// The host's scores, if there is one within ±(2⁵³ − 1) for each seat.
    pub fn scores(&self, host: &(impl Host + ?Sized)) -> Result<Option<Vec<i64>>, Error> {
        host.scores()?.map(|scores| self.for_each_seat("scores", scores)).transpose()
    }

    /// The host's turn, if it is a seat's.
    pub fn turn(&self, host: &(impl Host + ?Sized)) -> Result<usize, Error> {
        self.seat(host.turn()?)
    }
}
