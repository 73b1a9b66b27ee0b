//! `platform`: every sort has only one right order.
//!
//! Two engines may disagree about a careless sort in one game of thousands, so comparing them would
//! seldom show it. Asking the comparator both ways round shows it at the first tie.

use super::Case;
use crate::fault::{Checked, Kind};
use crate::isolate::on_fresh_thread;
use crate::trace::{ASK_ALL, follow};
use crate::{Check, CheckError};

const UNSOUND: Kind = Kind {
    check: Check::Platform,
    advice: "Each engine sorts in its own way, and they agree only if the comparator returns a negative number, 0 for a tie, or a positive one: write `a.speed - b.speed`, or seal the game.",
};

pub fn check(case: &Case) -> Checked {
    // This host is never kept for other plays, since its sorts stay watched.
    let failure = on_fresh_thread(|| -> Result<_, CheckError> {
        let host = &mut *case.rules.open()?;
        if !host.refuse_unsound_sorts()? {
            return Ok(None);
        }
        Ok(follow(host, (case.plan, case.effort), &case.observed.actions, ASK_ALL)?.failure)
    })??;
    let Some(failure) = failure else { return Ok(()) };
    match failure.message.find("a sort's comparator") {
        Some(start) => Err(UNSOUND.at(failure.frame, &failure.message[start..]).into()),
        None => Ok(()),
    }
}
