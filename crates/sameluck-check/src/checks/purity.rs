//! `purity`: asking the rules a question changes nothing.

use super::Case;
use super::questions::{IMPURE, QUESTIONS};
use crate::fault::Checked;
use crate::isolate::on_fresh_host;
use crate::trace::{Trace, calling, follow, require_same};

/// A play with questions goes as `unasked` did. This finds changes that the state does not show.
pub fn check(case: &Case, unasked: &Trace) -> Checked {
    let Case { rules, plan, effort, observed } = *case;
    let unasked = ("if nothing is asked", unasked);
    let Err(stop) =
        require_same(IMPURE, unasked, ("if the rules are asked along the way", &observed.trace))
    else {
        return Ok(());
    };
    for question in QUESTIONS {
        let asked = on_fresh_host(rules, |host| {
            follow(host, (plan, effort), &observed.actions, &|play, at| {
                let answers =
                    observed.trace.frames.get(at).and_then(|frame| frame.answers.as_ref());
                calling(
                    question.name(),
                    answers.map_or(Ok(()), |answers| question.ask(play, answers)),
                )?;
                Ok(None)
            })
        })?;
        let name = format!("if `{}` is called along the way", question.name());
        require_same(IMPURE, unasked, (&name, &asked))?;
    }
    // No question does it alone, which leaves the bot.
    Err(stop.of_bot())
}
