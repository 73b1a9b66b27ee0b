//! A fault as a check sees it, before it has a replay.

use std::time::Duration;

use sameluck::{Error, Json, Reason};
use serde::Serialize;

use crate::difference::Difference;
use crate::plan::{Plan, Player};
use crate::{Check, CheckError, Drawn, Finding, Side, isolate};

/// A kind of fault. A run reports each kind once, and shrinking keeps to the kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    pub check: Check,
    pub advice: &'static str,
}

#[derive(Debug, Clone)]
pub struct Fault {
    pub kind: Kind,
    /// How many steps lead to it, so 0 is the set-up.
    pub frame: usize,
    pub message: String,
    pub path: Option<String>,
    pub sides: Vec<Side>,
    /// The bot's choice is at fault, so the actions alone do not show it.
    pub needs_bot: bool,
    /// The listed action that was refused. It ends the replay, since a long list is only sampled.
    pub refused: Option<Json>,
}

/// What ends a check early.
#[derive(Debug, Clone)]
pub enum Stop {
    Fault(Box<Fault>),
    Abort(CheckError),
}

pub type Checked<T = ()> = Result<T, Stop>;

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl From<CheckError> for Stop {
    fn from(error: CheckError) -> Self {
        Self::Abort(error)
    }
}

impl Stop {
    pub fn of_bot(self) -> Self {
        match self {
            Self::Fault(fault) => Fault { needs_bot: true, ..*fault }.into(),
            abort => abort,
        }
    }
}

/// Separates a fault, which is a result, from an error, which is not.
pub fn found(checked: Checked) -> Result<Option<Fault>, CheckError> {
    match checked {
        Ok(()) => Ok(None),
        Err(Stop::Fault(fault)) => Ok(Some(*fault)),
        Err(Stop::Abort(error)) => Err(error),
    }
}

/// How deep a stack may grow differs by engine, and even from one play to the next. So such a failure
/// is a fault of its own, and never a sign that two plays went differently.
pub const OVER_LIMIT: Kind = Kind {
    check: Check::Rules,
    advice: "The limits of the stack and the memory differ by engine and from run to run, so a player may get through where the server does not. Turn a deep recursion into a loop, or keep less in memory.",
};

/// The message of a call that failed. Running out of time depends on the machine, so it is never
/// a finding.
pub fn failure(call: &str, error: Error) -> Result<String, CheckError> {
    let message = describe(call, &error);
    if error.reason == Reason::OutOfTime { Err(CheckError(message)) } else { Ok(message) }
}

pub fn describe(call: &str, error: &Error) -> String {
    let location = isolate::take_panic_location().map(|location| format!(" ({location})"));
    format!("{call} failed: {}{}", error.message, location.unwrap_or_default())
}

impl Kind {
    pub fn at(self, frame: usize, message: impl Into<String>) -> Fault {
        let message = message.into();
        Fault {
            kind: self,
            frame,
            message,
            path: None,
            sides: Vec::new(),
            needs_bot: false,
            refused: None,
        }
    }

    pub fn failed(self, frame: usize, call: &str, error: Error) -> Stop {
        let kind = if error.reason == Reason::OverLimit { OVER_LIMIT } else { self };
        failure(call, error).map_or_else(Stop::Abort, |message| kind.at(frame, message).into())
    }

    /// Two runs, each with its name and its draws, differ.
    pub fn differs(
        self,
        frame: usize,
        difference: Difference,
        runs: [(&str, &[Drawn]); 2],
    ) -> Fault {
        let Difference { path, values } = difference;
        let message =
            format!("{path} is {} {}, and {} {}", values[0], runs[0].0, values[1], runs[1].0);
        let sides = runs.into_iter().zip(values).map(|((name, draws), value)| Side {
            name: name.to_owned(),
            value: Some(value),
            draws: draws.to_vec(),
        });
        Fault { path: Some(path), sides: sides.collect(), ..self.at(frame, message) }
    }
}

/// What a finding's replay carries, so that the check can play it as it did before.
#[derive(Serialize, serde::Deserialize)]
pub struct Meta {
    pub check: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
}

impl Fault {
    pub fn with_path(self, path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// Those of a game's actions that lead to the fault.
    pub fn needed_actions(&self, actions: &[Json]) -> Vec<Json> {
        actions.iter().take(self.frame).chain(&self.refused).cloned().collect()
    }

    /// The game of `plan`, ending at the fault.
    pub fn shorten(&self, plan: &Plan, actions: &[Json]) -> Plan {
        match plan.bot().filter(|_| self.needs_bot) {
            Some(name) => {
                let player = Player::Bot { name: name.to_owned(), max_steps: self.frame + 1 };
                Plan { player, max_time: Duration::MAX, ..plan.clone() }
            }
            None => plan.scripted(&self.needed_actions(actions)),
        }
    }

    /// `actions` lead to the fault, and may go on beyond it.
    pub fn into_finding(self, plan: &Plan, actions: &[Json]) -> Finding {
        let step = self.frame.checked_sub(1);
        let location = match step.and_then(|step| Some((step, actions.get(step)?))) {
            Some((step, action)) => format!("step {step} ({})", action.brief()),
            None => "setup".to_owned(),
        };
        let mut replay = plan.replay(&self.needed_actions(actions));
        let bot = plan.bot().filter(|_| self.needs_bot).map(str::to_owned);
        replay.meta = Json::of(&Meta { check: self.kind.check.name().to_owned(), bot }).ok();
        Finding {
            check: self.kind.check,
            message: format!("at {location}: {}", self.message),
            step: step.map(|step| step as u64),
            path: self.path,
            sides: self.sides,
            advice: self.kind.advice,
            replay,
            replay_suffices: true,
            file: None,
            command: None,
        }
    }

    /// For a fault of the game as a whole, where `plan` is only an example.
    pub fn into_general_finding(self, plan: &Plan, actions: &[Json]) -> Finding {
        let message = self.message.clone();
        Finding { message, step: None, replay_suffices: false, ..self.into_finding(plan, actions) }
    }
}
