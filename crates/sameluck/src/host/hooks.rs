//! What the tools ask of a host, beyond playing a game.

use std::cell::Cell;

use super::{Chance, Unsaved};
use crate::{Error, Json};

/// A tool's own JavaScript, which runs beside JavaScript rules to save a call for each question.
///
/// The default export of its first module takes `{ host, game, draws }`, and gives a function from a
/// request to a reply. The modules import each other as `./name`, and the package as `/sameluck/…`.
#[derive(Debug)]
pub struct Script {
    /// A name that no other script has.
    pub name: &'static str,
    /// The name and the text of each ES module.
    pub modules: &'static [(&'static str, &'static str)],
}

/// A method of [`Host`](super::Host) that a caller can [announce](Hooks::foresee).
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the method of its name")]
pub enum Question {
    State,
    Fingerprint,
    Scores,
    Turn,
    Actions,
    View(usize),
    Allows(Json),
    Unsaved,
}

/// The calls that the check, the odds engine and the search bot make. A game can be played and
/// verified without them.
pub trait Hooks {
    /// What the live state holds and its [JSON](super::Host::state) does not, as far as the host can see.
    fn unsaved(&self) -> Result<Vec<Unsaved>, Error> {
        Ok(Vec::new())
    }

    /// The scores so far, in a game that has [points](super::GameInfo::points).
    fn points(&self) -> Result<Vec<i64>, Error>;

    /// The state's key, in a game that has [one](super::GameInfo::merge_key).
    fn merge_key(&self) -> Result<String, Error>;

    /// The batch path for the bot `random` in the running game of `seed`, from step `steps` until
    /// the game ends or `steps` is `limit`. It may stop earlier, such as before an illegal action,
    /// and leave the rest to [`bot`](super::Host::bot) and [`step`](super::Host::step).
    fn play_randomly(
        &mut self,
        _seed: &str,
        _chance: &mut Chance,
        _steps: &Cell<u64>,
        _limit: u64,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Like [`play_randomly`](Self::play_randomly), with a bot for each seat, or one for all.
    fn play_bots(
        &mut self,
        bots: &[&str],
        seed: &str,
        chance: &mut Chance,
        steps: &Cell<u64>,
        limit: u64,
    ) -> Result<(), Error> {
        if bots.iter().all(|bot| *bot == "random") {
            self.play_randomly(seed, chance, steps, limit)?;
        }
        Ok(())
    }

    /// Gives `request` to a tool's script, with a new time budget. `None` unless the rules are
    /// JavaScript.
    fn run_script(
        &mut self,
        _script: &'static Script,
        _request: &str,
        _chance: &mut Chance,
    ) -> Result<Option<String>, Error> {
        Ok(None)
    }

    /// Announces what the caller will ask right after its next call, in this order, so
    /// that a host in another process can answer it all at once. Once the scores have shown the
    /// game's end, the turn and the actions are left out.
    fn foresee(&self, _questions: &[Question]) {}

    /// Draws again all that `seat` has not seen. False if the game has no `redeal`.
    fn redeal(&mut self, seat: usize, chance: &mut Chance) -> Result<bool, Error>;

    /// From now on, a sort whose order may differ by engine fails the call with a message that
    /// holds "a sort's comparator". False if these rules can have no such sort.
    fn refuse_unsound_sorts(&mut self) -> Result<bool, Error> {
        Ok(false)
    }

    /// Whether a bot may have kept something in its memory since [`setup`](super::Host::setup).
    /// Exact odds merge equal states, which is right only if none has.
    fn bots_remember(&self) -> Result<bool, Error> {
        Ok(true)
    }
}
