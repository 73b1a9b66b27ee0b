//! The record of one play, and the ways to make and compare records.

use std::cell::Cell;
use std::time::{Duration, Instant};

use sameluck::host::{Chance, Conditions, Host, Question};
use sameluck::{ActionLog, Error, Event, Events, Json, Reason};

use crate::difference::{self, Difference};
use crate::effort::{Detail, Effort};
use crate::fault::{self, Checked, Fault, Kind, OVER_LIMIT};
use crate::plan::Plan;
use crate::realm::{self, Writes};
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
    pub writes: Writes,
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
    pub is_over_limit: bool,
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
    has_views: bool,
    compares_variables: bool,
}

/// What the set-up or a step did beside changing the state.
pub struct Effects {
    pub draws: Vec<Drawn>,
    pub events: Vec<Event>,
    /// Empty unless the step was [recorded](Play::record_step) with some detail.
    pub writes: Writes,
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
        Self::under(calling("seats, generator or stake", conditions)?, host, plan)
    }

    /// Like [`new`](Self::new), where an earlier play has asked for the conditions.
    pub fn under(
        conditions: Conditions,
        host: &'a mut dyn Host,
        plan: &Plan,
    ) -> Result<Self, Box<FailedCall>> {
        let generator = plan.generator.as_ref().unwrap_or(&conditions.generator);
        let chance = calling("generator", Chance::new(&plan.seed, generator))?;
        Ok(Self {
            host,
            conditions,
            chance,
            has_views: plan.info.has_views(),
            compares_variables: plan.info.compares_variables,
        })
    }

    pub fn set_up(&mut self, plan: &Plan) -> Result<Effects, Box<FailedCall>> {
        self.watched("setup", |host, chance, events| host.setup(&plan.options, chance, events))
    }

    pub fn step(&mut self, action: &Json) -> Result<Effects, Box<FailedCall>> {
        self.watched("step", |host, chance, events| host.step(action, chance, events))
    }

    /// A step whose [frame](Self::frame) is to have `detail`, after which `next` will be asked.
    pub fn record_step(
        &mut self,
        action: &Json,
        detail: Detail,
        next: &[Question],
    ) -> Result<Effects, Box<FailedCall>> {
        if !self.compares_variables || detail == Detail::Nothing {
            self.foresee(detail, next);
            return self.step(action);
        }
        calling("reading the variables", realm::note_variables(self.host))?;
        let effects = self.step(action)?;
        Ok(Effects {
            writes: calling("reading the variables", realm::writes(self.host))?,
            ..effects
        })
    }

    /// Saves a host in another process a round trip for each question.
    pub fn foresee(&self, detail: Detail, next: &[Question]) {
        let mut questions = match detail {
            Detail::Nothing => Vec::new(),
            Detail::Fingerprint => vec![Question::Fingerprint],
            Detail::Whole => vec![Question::State],
        };
        questions.extend_from_slice(next);
        self.host.foresee(&questions);
    }

    /// What [`answers`](Self::answers) asks.
    pub fn questions(&self) -> Vec<Question> {
        let for_all = [Question::Scores, Question::Turn, Question::Actions];
        for_all.into_iter().chain(self.viewers().map(Question::View)).collect()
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
        Effects { draws, events, writes }: Effects,
        detail: Detail,
    ) -> Result<Frame, Box<FailedCall>> {
        match self.state(detail) {
            Ok(state) => Ok(Frame { state, detail, draws, events, writes, answers: None }),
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
            Ok(()) => Ok(Effects { draws, events: events.take(), writes: Writes::new() }),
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
    let mut trace = Trace::default();
    let mut frame = 0;
    let started = Instant::now();
    let played = Play::new(host, plan).and_then(|mut play| {
        for action in [None].into_iter().chain(actions.iter().map(Some)) {
            frame = trace.frames.len();
            let is_last = frame == actions.len();
            let detail = effort.detail(plan, frame, is_last);
            let effects = match action {
                Some(action) => play.record_step(action, detail, &[])?,
                None => play.set_up(plan)?,
            };
            trace.frames.push(play.frame(effects, detail)?);
            // What is compared of such a state may not be all of it, but the rest shows in the end.
            let ask = if is_last && frame > 0 && !plan.info.loads_state() { ASK_ALL } else { ask };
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
        let is_over_limit = self.error.reason == Reason::OverLimit;
        let message = fault::failure(&self.call, self.error)?;
        Ok(Failure { frame, message, draws: self.draws, is_over_limit })
    }
}

impl Failure {
    /// The fault, if the rules ran out of stack or memory in the play that has this name.
    pub fn over_limit(&self, play: &str) -> Option<Fault> {
        self.is_over_limit.then(|| OVER_LIMIT.at(self.frame, format!("{play}, {}", self.message)))
    }

    /// How a run that failed here differs from one that did not.
    pub fn difference(&self) -> Difference {
        let values = ["fine".to_owned(), format!("an error ({})", self.message)];
        Difference { path: "the outcome".to_owned(), values }
    }
}

impl Frame {
    /// Whether the states are the same, as far as both frames have them.
    pub fn has_state_of(&self, other: &Self) -> bool {
        self.detail != other.detail || difference::in_texts("", &self.state, &other.state).is_none()
    }

    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let root = if self.detail == Detail::Whole { "state" } else { FINGERPRINT };
        (self.detail == other.detail)
            .then(|| difference::in_texts(root, &self.state, &other.state))
            .flatten()
            .or_else(|| self.difference_in_writes(other))
            .or_else(|| difference::between("draws", &self.draws, &other.draws))
            .or_else(|| difference::between("events", &self.events, &other.events))
            .or_else(|| self.answers.as_ref()?.difference(other.answers.as_ref()?))
    }

    /// Only what the step has written in both plays counts. A question may fill a cache or use a
    /// scratch variable, and that does no harm until a step computes something else because of it.
    fn difference_in_writes(&self, other: &Self) -> Option<Difference> {
        self.writes.iter().find_map(|(path, ours)| {
            let theirs = other.writes.get(path).filter(|theirs| *theirs != ours)?;
            Some(Difference { path: path.clone(), values: [ours.brief(), theirs.brief()] })
        })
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
            for (name, trace) in [first, second] {
                let failure = trace.failure.as_ref().filter(|failure| failure.frame == frame);
                if let Some(fault) = failure.and_then(|failure| failure.over_limit(name)) {
                    return Err(fault.into());
                }
            }
            let runs = [first, second].map(|(name, trace)| (name, trace.draws(frame)));
            Err(kind.differs(frame, difference, runs).into())
        }
        None => Ok(()),
    }
}
