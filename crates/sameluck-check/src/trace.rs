//! The record of one play, and the ways to make and compare records.

use std::cell::Cell;
use std::time::{Duration, Instant};

use sameluck::host::{Chance, Conditions, Host};
use sameluck::{ActionLog, Error, Event, Events, Json, Reason};

use crate::difference::{self, Difference};
use crate::effort::{Detail, Effort};
use crate::fault::{self, Checked, Fault, Kind};
use crate::plan::Plan;
use crate::{CheckError, Drawn, Side};

const MAX_SEATS: usize = 1000;
/// The root of a path into what [`Detail::Fingerprint`] keeps.
pub const FINGERPRINT: &str = "fingerprint";

/// The game after its set-up, or after a step.
#[derive(Clone)]
pub struct Frame {
    /// As much of it as `detail` says.
    pub state: String,
    pub detail: Detail,
    pub draws: Vec<Drawn>,
    pub events: Vec<Event>,
    pub answers: Option<Answers>,
}

/// What the rules say about a state.
#[derive(Clone, PartialEq)]
pub struct Answers {
    pub scores: Option<Vec<i64>>,
    /// `None`, like no actions, once the game has ended.
    pub turn: Option<usize>,
    pub actions: Vec<Json>,
    pub views: Vec<Json>,
}

/// A call into the rules that failed.
#[derive(Clone)]
pub struct Failure {
    pub frame: usize,
    pub message: String,
    pub draws: Vec<Drawn>,
}

#[derive(Clone, Default)]
pub struct Trace {
    pub frames: Vec<Frame>,
    pub failure: Option<Failure>,
}

/// An error, and the call that gave it.
pub struct FailedCall {
    pub call: String,
    pub error: Error,
    pub draws: Vec<Drawn>,
}

pub fn calling<T>(call: &str, result: Result<T, Error>) -> Result<T, Box<FailedCall>> {
    result.map_err(|error| Box::new(FailedCall { call: call.to_owned(), error, draws: Vec::new() }))
}

/// A game in progress on a host.
pub struct Play<'a> {
    pub host: &'a mut dyn Host,
    pub conditions: Conditions,
    pub chance: Chance,
    /// A sealed game's state is no JSON, so without a `view` there is none to ask for.
    has_views: bool,
}

/// What the set-up or a step did beside changing the state.
pub struct Effects {
    pub draws: Vec<Drawn>,
    pub events: Vec<Event>,
}

impl<'a> Play<'a> {
    /// Makes ready for [`set_up`](Self::set_up).
    pub fn new(host: &'a mut dyn Host, plan: &Plan) -> Result<Self, Box<FailedCall>> {
        let conditions =
            host.conditions(&plan.options).and_then(|conditions| match conditions.seats {
                1..=MAX_SEATS => Ok(conditions),
                seats => Err(Reason::RulesFailed
                    .because(format!("seats must be from 1 to {MAX_SEATS}, not {seats}"))),
            });
        let conditions = calling("seats, generator or stake", conditions)?;
        let generator = plan.generator.as_ref().unwrap_or(&conditions.generator);
        let chance = calling("generator", Chance::new(&plan.seed, generator))?;
        Ok(Self {
            host,
            conditions,
            chance,
            has_views: !(!plan.info.loads_state() && plan.info.abilities.lacks_view),
        })
    }

    pub fn set_up(&mut self, plan: &Plan) -> Result<Effects, Box<FailedCall>> {
        self.watched("setup", |host, chance, events| host.setup(&plan.options, chance, events))
    }

    pub fn step(&mut self, action: &Json) -> Result<Effects, Box<FailedCall>> {
        self.watched("step", |host, chance, events| host.step(action, chance, events))
    }

    /// Plays on the batch path, and says whether all of `actions` were played.
    pub fn play(&mut self, actions: &ActionLog) -> Result<bool, Error> {
        let played = Cell::new(0);
        if actions.steps() > 0 && self.host.scores()?.is_none() {
            self.host.play(actions, &mut self.chance, &played)?;
        }
        Ok(played.get() == actions.steps())
    }

    pub fn state(&self, detail: Detail) -> Result<String, Box<FailedCall>> {
        match detail {
            Detail::Nothing => Ok(String::new()),
            Detail::Fingerprint => calling("fingerprint", self.host.fingerprint()),
            Detail::Whole => calling("saving", self.host.state()),
        }
    }

    pub fn frame(
        &self,
        Effects { draws, events }: Effects,
        detail: Detail,
    ) -> Result<Frame, Box<FailedCall>> {
        match self.state(detail) {
            Ok(state) => Ok(Frame { state, detail, draws, events, answers: None }),
            Err(failed) => Err(Box::new(FailedCall { draws, ..*failed })),
        }
    }

    pub fn viewers(&self) -> std::ops::Range<usize> {
        0..if self.has_views { self.conditions.seats } else { 0 }
    }

    pub fn answers(&self) -> Result<Answers, Box<FailedCall>> {
        let scores = calling("scores", self.conditions.scores(self.host))?;
        let (turn, actions) = match scores {
            Some(_) => (None, Vec::new()),
            None => (
                Some(calling("turn", self.conditions.turn(self.host))?),
                calling("actions", self.host.actions())?,
            ),
        };
        let views = self.viewers().map(|seat| calling("view", self.host.view(seat)));
        Ok(Answers { scores, turn, actions, views: views.collect::<Result<_, _>>()? })
    }

    fn watched(
        &mut self,
        call: &str,
        rules: impl FnOnce(&mut dyn Host, &mut Chance, &mut Events) -> Result<(), Error>,
    ) -> Result<Effects, Box<FailedCall>> {
        let mut events = Events::listening();
        self.chance.watch(Vec::new());
        let result = rules(self.host, &mut self.chance, &mut events);
        let draws = self.chance.take_log().into_iter().map(Drawn::of).collect();
        match result {
            Ok(()) => Ok(Effects { draws, events: events.take() }),
            Err(error) => Err(Box::new(FailedCall { call: call.to_owned(), error, draws })),
        }
    }
}

/// What to ask the rules in each frame of [`follow`].
pub type Ask<'a> = &'a (dyn Fn(&Play, usize) -> Result<Option<Answers>, Box<FailedCall>> + Sync);

pub const ASK_NOTHING: Ask = &|_, _| Ok(None);
pub const ASK_ALL: Ask = &|play, _| play.answers().map(Some);

/// Plays `actions`, which were legal before, without asking whether they still are.
pub fn follow(
    host: &mut dyn Host,
    (plan, effort): (&Plan, Effort),
    actions: &[Json],
    ask: Ask,
) -> Result<Trace, CheckError> {
    follow_for(Duration::MAX, host, (plan, effort), actions, ask)
}

/// Like [`follow`], and stops early after `time`.
pub fn follow_for(
    time: Duration,
    host: &mut dyn Host,
    (plan, effort): (&Plan, Effort),
    actions: &[Json],
    ask: Ask,
) -> Result<Trace, CheckError> {
    let (mut trace, mut frame, started) = (Trace::default(), 0, Instant::now());
    let played = Play::new(host, plan).and_then(|mut play| {
        for action in [None].into_iter().chain(actions.iter().map(Some)) {
            frame = trace.frames.len();
            let effects = match action {
                Some(action) => play.step(action)?,
                None => play.set_up(plan)?,
            };
            trace
                .frames
                .push(play.frame(effects, effort.detail(plan, frame, frame == actions.len()))?);
            trace.frames[frame].answers = ask(&play, frame)?;
            if started.elapsed() > time {
                break;
            }
        }
        Ok(())
    });
    trace.failure = played.err().map(|failed| failed.at(frame)).transpose()?;
    Ok(trace)
}

impl FailedCall {
    pub fn at(self, frame: usize) -> Result<Failure, CheckError> {
        Ok(Failure { frame, message: fault::failure(&self.call, self.error)?, draws: self.draws })
    }
}

impl Failure {
    /// How a run that failed here differs from one that did not.
    pub fn difference(&self) -> Difference {
        let values = ["fine".to_owned(), format!("an error ({})", self.message)];
        Difference { path: "the outcome".to_owned(), values }
    }
}

impl Frame {
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let root = if self.detail == Detail::Whole { "state" } else { FINGERPRINT };
        (self.detail == other.detail)
            .then(|| difference::in_texts(root, &self.state, &other.state))
            .flatten()
            .or_else(|| difference::between("draws", &self.draws, &other.draws))
            .or_else(|| difference::between("events", &self.events, &other.events))
            .or_else(|| self.answers.as_ref()?.difference(other.answers.as_ref()?))
    }

    pub fn bytes(&self) -> usize {
        let answers = self.answers.iter().flat_map(|all| all.actions.iter().chain(&all.views));
        let texts = answers.chain(self.events.iter().map(|event| &event.event));
        let texts: usize = texts.map(|json| size_of::<Json>() + json.as_str().len()).sum();
        self.state.len() + texts + self.draws.len() * size_of::<Drawn>()
    }
}

impl Answers {
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let in_view = |(seat, (ours, theirs)): (usize, (&Json, &Json))| {
            (ours != theirs).then(|| difference::between(&format!("view({seat})"), ours, theirs))?
        };
        difference::between("scores", &self.scores, &other.scores)
            .or_else(|| difference::between("turn", &self.turn, &other.turn))
            .or_else(|| difference::between("actions", &self.actions, &other.actions))
            .or_else(|| self.views.iter().zip(&other.views).enumerate().find_map(in_view))
    }
}

impl Trace {
    pub fn draws(&self, frame: usize) -> &[Drawn] {
        match (self.frames.get(frame), &self.failure) {
            (Some(frame), _) => &frame.draws,
            (None, Some(failure)) => &failure.draws,
            (None, None) => &[],
        }
    }

    /// Gives `fault` the draws of its step, if no comparison has supplied them.
    pub fn add_draws_to(&self, mut fault: Fault) -> Fault {
        if fault.sides.is_empty() {
            let draws = self.draws(fault.frame).to_vec();
            fault.sides.push(Side { name: "in that step".to_owned(), value: None, draws });
        }
        fault
    }

    /// The first frame that differs, as far as both traces go and in what both of them asked.
    pub fn difference(&self, other: &Self) -> Option<(usize, Difference)> {
        let frames = self.frames.iter().zip(&other.frames).enumerate();
        let mut in_frames =
            frames.filter_map(|(at, (ours, theirs))| Some((at, ours.difference(theirs)?)));
        in_frames.next().or_else(|| other.failure_unlike(self)).or_else(|| {
            let (frame, mut difference) = self.failure_unlike(other)?;
            difference.values.reverse();
            Some((frame, difference))
        })
    }

    /// Our failure, if `other` got through the same call. Messages vary between platforms.
    fn failure_unlike(&self, other: &Self) -> Option<(usize, Difference)> {
        let failure = self.failure.as_ref()?;
        let theirs = other.frames.get(failure.frame)?;
        let was_in_step = self.frames.len() == failure.frame;
        (was_in_step || theirs.answers.is_some()).then(|| (failure.frame, failure.difference()))
    }
}

/// Fails with `kind` where two named traces first differ.
pub fn require_same(kind: Kind, first: (&str, &Trace), second: (&str, &Trace)) -> Checked {
    match first.1.difference(second.1) {
        Some((frame, difference)) => {
            let runs = [first, second].map(|(name, trace)| (name, trace.draws(frame)));
            Err(kind.differs(frame, difference, runs).into())
        }
        None => Ok(()),
    }
}
