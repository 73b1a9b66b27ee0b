//! The calls that must only read the state, and the test that they have left it unchanged.

use sameluck::{Error, Json};

use crate::effort::Effort;
use crate::fault::{Checked, Kind, Stop};
use crate::trace::{Answers, Frame, Play};
use crate::{Check, difference};

pub const IMPURE: Kind = Kind {
    check: Check::Purity,
    advice: "Only `setup`, `step` and `redeal` may change anything. Copy before you sort, reverse or pop.",
};

#[derive(Clone, Copy)]
pub enum Question {
    Scores,
    Turn,
    Actions,
    View,
    Allows,
}

pub const QUESTIONS: [Question; 5] =
    [Question::Scores, Question::Turn, Question::Actions, Question::View, Question::Allows];

impl Question {
    pub fn name(self) -> &'static str {
        ["scores", "turn", "actions", "view", "allows"][self as usize]
    }

    /// `answers` are those of the first play, and say what it makes sense to ask.
    pub fn ask(self, play: &Play, answers: &Answers) -> Result<(), Error> {
        let host = &*play.host;
        let allows = |action: &Json| host.allows(action).map(drop);
        match self {
            Self::Scores => host.scores().map(drop),
            Self::View => play.viewers().try_for_each(|seat| host.view(seat).map(drop)),
            _ if answers.scores.is_some() => Ok(()),
            Self::Turn => host.turn().map(drop),
            Self::Actions => host.actions().map(drop),
            Self::Allows => answers.actions.iter().take(1024).try_for_each(allows),
        }
    }
}

/// The questions that gave `answers` have left the state as it is in `frame`.
pub fn require_unchanged(
    play: &mut Play,
    at: usize,
    frame: &Frame,
    answers: &Answers,
    effort: Effort,
) -> Checked {
    let changed = |name: &str, difference| {
        let before = format!("before {name}");
        let after = format!("after {name}");
        IMPURE.differs(at, difference, [(&before, &frame.draws), (&after, &frame.draws)])
    };
    let change = |play: &Play| -> Checked<_> {
        let state = play
            .host
            .state()
            .map_err(|error| IMPURE.failed(at, "saving after the questions", error))?;
        Ok(difference::in_texts("state", &frame.state, &state))
    };
    if let Some(difference) = change(play)? {
        for question in QUESTIONS {
            if play.host.load(&frame.state).and_then(|()| question.ask(play, answers)).is_ok()
                && let Some(difference) = change(play)?
            {
                return Err(changed(&format!("`{}`", question.name()), difference).into());
            }
        }
        return Err(Stop::from(changed("the bot chose", difference)).of_bot());
    }
    // Two changes can cancel, as when `actions` reverses a list and `allows` reverses it back.
    if effort != Effort::Sampled {
        for question in QUESTIONS {
            question.ask(play, answers).map_err(|error| {
                IMPURE.failed(at, &format!("asked again, {}", question.name()), error)
            })?;
            if let Some(difference) = change(play)? {
                return Err(changed(&format!("`{}`", question.name()), difference).into());
            }
        }
        let again =
            play.answers().map_err(|failed| IMPURE.failed(at, &failed.call, failed.error))?;
        if let Some(difference) = answers.difference(&again) {
            let runs = [("when first asked", &frame.draws[..]), ("when asked again", &frame.draws)];
            return Err(IMPURE.differs(at, difference, runs).into());
        }
    }
    Ok(())
}
