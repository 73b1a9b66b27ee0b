//! What the tools ask of a host, beyond playing a game.

use std::cell::Cell;

use super::{Chance, Unsaved};
use crate::Error;

/// The calls that only the check, the odds engine and the search bot make. Sessions, the verifier and
/// the server need none of them.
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

    /// The batch path of exact odds, for a host that is slow to call: it follows every branch of many
    /// steps by itself. The odds crate describes the request and the reply.
    /// `None` if the host has no such path.
    fn branch_out(
        &mut self,
        _request: &str,
        _chance: &mut Chance,
    ) -> Result<Option<String>, Error> {
        Ok(None)
    }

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
