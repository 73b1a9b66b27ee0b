use std::fmt;

use serde::{Serialize, Serializer};

use crate::host::Rules;
use crate::replay::Cursor;
use crate::session::require_same_game;
use crate::{Checkpoint, Error, HostedSession, Reason, Replay, Setup};

/// A long replay goes to its host in slices, so that the host never holds all of its actions.
const SLICE_STEPS: u64 = 16_384;

/// Gives the number of steps in the next slice. It may wait first, or fail in order to stop the run.
pub(crate) type Pace<'a> = &'a dyn Fn() -> Result<u64, Error>;

pub(crate) fn full_speed() -> Result<u64, Error> {
    Ok(SLICE_STEPS)
}

/// How a valid replay ends.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Each seat's score, or `None` if the replay stops before the game ends.
    pub scores: Option<Vec<i64>>,
    /// How many steps it has.
    pub steps: u64,
}

/// Plays `replay` by `rules`. It is valid if every action is legal and its claim is true.
///
/// Checkpoints only help to explain a rejection, so renaming a field breaks no replay.
pub fn verify(rules: &dyn Rules, replay: &Replay) -> Result<Outcome, Error> {
    verify_by(rules, replay, &full_speed, |session| play_all(session, replay, &full_speed))
}

/// `play` takes a new session through the replay's actions.
pub(crate) fn verify_by(
    rules: &dyn Rules,
    replay: &Replay,
    pace: Pace,
    play: impl FnOnce(&mut HostedSession) -> Result<(), Error>,
) -> Result<Outcome, Error> {
    let mut session = start(rules, replay)?;
    let played = play(&mut session).and_then(|()| judge_claim(&session, replay));
    drop(session);
    played.map_err(|rejection| explain(rules, replay, pace, rejection))
}

pub(crate) fn play_all(
    session: &mut HostedSession,
    replay: &Replay,
    pace: Pace,
) -> Result<(), Error> {
    let first_slice = pace()?;
    if replay.actions.steps() <= first_slice {
        return session.play(&replay.actions);
    }
    let mut cursor = replay.actions.cursor();
    session.play(&cursor.take(first_slice))?;
    play_until(u64::MAX, session, &mut cursor, pace)
}

/// Plays until the session has done `steps` steps, or the actions run out.
fn play_until(
    steps: u64,
    session: &mut HostedSession,
    cursor: &mut Cursor,
    pace: Pace,
) -> Result<(), Error> {
    while session.steps < steps && !cursor.is_at_end() {
        let slice = cursor.take(pace()?.min(steps - session.steps));
        session.play(&slice)?;
    }
    Ok(())
}

/// Like [`verify`], and also rejects a replay whose checkpoints do not all match.
pub fn verify_strictly(rules: &dyn Rules, replay: &Replay) -> Result<Outcome, Error> {
    let outcome = verify(rules, replay)?;
    first_divergence(rules, replay, &replay.checkpoints, &full_speed)?.map_or(Ok(outcome), Err)
}

fn start(rules: &dyn Rules, replay: &Replay) -> Result<HostedSession, Error> {
    replay.require_true_deal()?;
    require_same_game(rules.info(), replay)?;
    HostedSession::start_unrecorded(rules.open()?, Setup::of(replay))
}

fn judge_claim(session: &HostedSession, replay: &Replay) -> Result<Outcome, Error> {
    let Some(claim) = replay.claim.as_ref().filter(|&claim| *claim != session.scores) else {
        return Ok(Outcome { scores: session.scores.clone(), steps: session.steps });
    };
    let describe = |scores: &Option<Vec<i64>>| match scores {
        Some(scores) => format!(
            "the scores {}",
            crate::Json::of(scores).map(|json| json.brief()).unwrap_or_default()
        ),
        None => "an unfinished game".to_owned(),
    };
    let claimed = describe(claim);
    let real = describe(&session.scores);
    Err(Reason::WrongResult
        .because(format!("the replay claims {claimed}, but its actions lead to {real}")))
}

/// An honest run that is rejected has usually diverged earlier, and this says where.
fn explain(rules: &dyn Rules, replay: &Replay, pace: Pace, mut rejection: Error) -> Error {
    let checkpoints =
        &replay.checkpoints[..replay.checkpoints.len().min(rules.explaining_checkpoints())];
    if matches!(rejection.reason, Reason::AfterEnd | Reason::IllegalAction | Reason::WrongResult)
        && let Ok(Some(divergence)) = first_divergence(rules, replay, checkpoints, pace)
    {
        rejection.message = format!("{} ({divergence})", rejection.message);
    }
    rejection
}

fn first_divergence(
    rules: &dyn Rules,
    replay: &Replay,
    checkpoints: &[Checkpoint],
    pace: Pace,
) -> Result<Option<Error>, Error> {
    if checkpoints.is_empty() {
        return Ok(None);
    }
    let mut session = start(rules, replay)?;
    let mut cursor = replay.actions.cursor();
    let mut last_match = None;
    for Checkpoint { steps, digest } in checkpoints {
        play_until(*steps, &mut session, &mut cursor, pace)?;
        let message = if session.steps != *steps {
            format!(
                "there is a checkpoint after {steps} steps, and the replay has {}",
                session.steps
            )
        } else if session.digest().map_err(|fault| fault.at_step(*steps))? != *digest {
            let earlier = last_match
                .map(|steps| format!("; it still matched after {steps}"))
                .unwrap_or_default();
            let advice = rules.divergence_advice(&*session.host);
            let advice = advice.map(|it| format!("; {it}")).unwrap_or_default();
            format!("the game differs from its checkpoint after {steps} steps{earlier}{advice}")
        } else {
            last_match = Some(steps);
            continue;
        };
        return Ok(Some(Error { step: Some(*steps), ..Reason::Diverged.because(message) }));
    }
    Ok(None)
}

/// What a verifier answers. It serialises to the verdict's JSON, and displays as one line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// The replay is legal, and its claim is true.
    Valid(Outcome),
    /// The replay is rejected.
    Rejected(Error),
}

impl Verdict {
    /// The verdict for the result of reading and verifying a replay. Running out of time is no
    /// verdict, so it stays an error.
    pub fn new(result: Result<Outcome, Error>) -> Result<Self, Error> {
        match result {
            Ok(outcome) => Ok(Self::Valid(outcome)),
            Err(error) if error.reason == Reason::OutOfTime => Err(error),
            Err(error) => Ok(Self::Rejected(error)),
        }
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Shape<'a> {
            Valid {
                valid: bool,
                finished: bool,
                scores: &'a Option<Vec<i64>>,
                steps: u64,
            },
            Rejected {
                valid: bool,
                #[serde(flatten)]
                error: &'a Error,
            },
        }

        let shape = match self {
            Self::Valid(Outcome { scores, steps }) => {
                Shape::Valid { valid: true, finished: scores.is_some(), scores, steps: *steps }
            }
            Self::Rejected(error) => Shape::Rejected { valid: false, error },
        };
        shape.serialize(serializer)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Valid(Outcome { scores: Some(scores), steps }) => {
                write!(f, "valid: scores {scores:?} after {steps} steps")
            }
            Self::Valid(Outcome { scores: None, steps }) => {
                write!(f, "valid: unfinished after {steps} steps")
            }
            // Rules can put a line break in a message, and a verdict is one line.
            Self::Rejected(error) => {
                write!(
                    f,
                    "rejected ({}): {}",
                    error.reason.name(),
                    error.message.replace(char::is_control, " ")
                )
            }
        }
    }
}
