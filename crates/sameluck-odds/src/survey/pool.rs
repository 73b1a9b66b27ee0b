//! Shares a large game's surveys among the cores. Answers come in the order of the questions, so
//! the result does not depend on timing.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use sameluck::host::{Conditions, Host, Rules};

use super::answer::Survey;
use super::builder::join_parts;
use super::surveyor::Surveyor;
use crate::budget::Budget;
use crate::plan::{Extent, PARTS, Plan};
use crate::{Cause, Refusal};

/// A smaller game is done before more hosts would have started.
const RUNS_BEFORE_THREADS: u64 = 50_000;
const RUNS_PER_SURVEY: u64 = 24_000;
const MAX_STATES_PER_SURVEY: u64 = 2048;
/// One thread builds the graph, and cannot keep up with more. The parts of a wide state get all cores.
const THREADS_FOR_BATCHES: usize = 4;
const PROGRESS_PAUSE: Duration = Duration::from_millis(50);

type Answer = Result<Survey, Refusal>;

struct Job {
    plan: Arc<Plan>,
    states: Vec<Arc<str>>,
    /// It is wanted only while this is [`Shared::round`].
    round: u64,
    answer: Sender<Answer>,
}

/// What the threads share.
struct Shared {
    jobs: Mutex<Receiver<Job>>,
    round: AtomicU64,
    /// How often the rules have run, also for answers that are still to come.
    runs: AtomicU64,
}

/// A question whose answer has not been taken.
enum Open {
    States(Arc<Plan>, Vec<Arc<str>>, Receiver<Answer>),
    Parts(Arc<Plan>, Vec<Receiver<Answer>>),
}

pub(crate) struct Pool<'a> {
    rules: Arc<dyn Rules>,
    conditions: Conditions,
    budget: &'a Budget<'a>,
    own: Surveyor,
    shared: Arc<Shared>,
    jobs: Sender<Job>,
    workers: Vec<JoinHandle<()>>,
    open: VecDeque<Open>,
    /// How often the rules have run for the answers so far.
    pub runs: u64,
    runs_per_state: u64,
}

impl<'a> Pool<'a> {
    pub fn new(
        rules: &Arc<dyn Rules>,
        conditions: &Conditions,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Refusal> {
        let (jobs, waiting) = channel();
        Ok(Self {
            rules: rules.clone(),
            conditions: conditions.clone(),
            budget,
            own: Surveyor::new(&**rules, conditions)?,
            shared: Arc::new(Shared { jobs: Mutex::new(waiting), round: 0.into(), runs: 0.into() }),
            jobs,
            workers: Vec::new(),
            open: VecDeque::new(),
            runs: 0,
            runs_per_state: 1,
        })
    }

    pub fn host(&mut self) -> &mut dyn Host {
        &mut *self.own.host
    }

    /// Whether a run of the rules is cheap, as far as the answers so far show. A module's is not.
    pub fn is_quick(&self) -> bool {
        self.own.is_remote
    }

    /// Asks on this thread, past the open questions. The plan's extent must be no batch.
    pub fn survey(&mut self, plan: &Plan, states: &[Arc<str>]) -> Answer {
        self.own.survey(plan, states, &|runs| {
            self.budget.tick_times(runs);
            Ok(())
        })
    }

    /// How many of the `waiting` states to [`ask`](Self::ask) about now.
    pub fn room(&self, waiting: usize) -> usize {
        if self.open.len() > 3 * self.workers.len() {
            return 0;
        }
        let share = waiting.div_ceil(self.workers.len().max(1)).max(waiting.min(64));
        share.min(self.states_per_survey())
    }

    pub fn ask(&mut self, plan: &Arc<Plan>, states: Vec<Arc<str>>) {
        if self.runs > RUNS_BEFORE_THREADS {
            self.start_workers(THREADS_FOR_BATCHES);
        }
        let answer = self.begin(plan, states.clone());
        self.open.push_back(Open::States(plan.clone(), states, answer));
    }

    /// The next visits, if a question is open. A batch may be answered in several surveys.
    pub fn answer(&mut self) -> Result<Option<Survey>, Refusal> {
        let survey = match self.open.pop_front() {
            None => return Ok(None),
            Some(Open::Parts(plan, parts)) => {
                join_parts(&plan, parts.iter().map(|part| self.wait_for(part)))?
            }
            Some(Open::States(plan, states, answer)) => {
                let survey = self.wait_for(&answer)?;
                if let Some(runs) = survey.runs.checked_div(survey.visits.len() as u64) {
                    self.runs_per_state = runs.max(1);
                }
                let rest = states.get(survey.visits.len()..).unwrap_or_default();
                self.ask_again(&plan, rest, survey.ends_at_wide_state);
                survey
            }
        };
        self.runs += survey.runs;
        Ok(Some(survey))
    }

    pub fn forget_questions(&mut self) {
        self.open.clear();
        self.shared.round.fetch_add(1, Relaxed);
    }

    fn states_per_survey(&self) -> usize {
        (RUNS_PER_SURVEY / self.runs_per_state).clamp(1, MAX_STATES_PER_SURVEY) as usize
    }

    /// Puts the states that a batch has left out before all other questions.
    fn ask_again(&mut self, plan: &Arc<Plan>, mut rest: &[Arc<str>], first_is_wide: bool) {
        let mut again = Vec::new();
        if let Some((wide, others)) = rest.split_first().filter(|_| first_is_wide) {
            self.start_workers(PARTS as usize);
            let begin = |part| {
                let plan = Arc::new(Plan { extent: Extent::Part(part), ..Plan::clone(plan) });
                self.begin(&plan, vec![wide.clone()])
            };
            again.push(Open::Parts(plan.clone(), (0..PARTS).map(begin).collect()));
            rest = others;
        }
        for states in rest.chunks(self.states_per_survey()) {
            self.start_workers(THREADS_FOR_BATCHES);
            again.push(Open::States(
                plan.clone(),
                states.to_vec(),
                self.begin(plan, states.to_vec()),
            ));
        }
        again.into_iter().rev().for_each(|question| self.open.push_front(question));
    }

    fn begin(&mut self, plan: &Arc<Plan>, states: Vec<Arc<str>>) -> Receiver<Answer> {
        let (answer, awaited) = channel();
        if self.workers.is_empty() {
            let on_work = |runs| {
                self.budget.tick_times(runs);
                self.budget.note_runs(self.shared.runs.fetch_add(runs, Relaxed) + runs)
            };
            _ = answer.send(self.own.survey(plan, &states, &on_work));
        } else {
            let round = self.shared.round.load(Relaxed);
            _ = self.jobs.send(Job { plan: plan.clone(), states, round, answer });
        }
        awaited
    }

    fn wait_for(&self, awaited: &Receiver<Answer>) -> Answer {
        loop {
            self.budget.note_runs(self.shared.runs.load(Relaxed))?;
            match awaited.recv_timeout(PROGRESS_PAUSE) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Timeout) => self.budget.report_progress(),
                Err(RecvTimeoutError::Disconnected) => return Err(stopped()),
            }
        }
    }

    fn start_workers(&mut self, most: usize) {
        while self.workers.len() < most.min(*CORES) {
            let rules = self.rules.clone();
            let conditions = self.conditions.clone();
            let shared = self.shared.clone();
            self.workers.push(thread::spawn(move || work(&*rules, &conditions, &shared)));
        }
    }
}

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

fn work(rules: &dyn Rules, conditions: &Conditions, shared: &Shared) {
    let mut surveyor = Surveyor::new(rules, conditions);
    let next_job = || shared.jobs.lock().ok()?.recv().ok();
    while let Some(Job { plan, states, round, answer }) = next_job() {
        let on_work = |runs| {
            shared.runs.fetch_add(runs, Relaxed);
            if shared.round.load(Relaxed) == round { Ok(()) } else { Err(stopped()) }
        };
        let surveyor = on_work(0).and(surveyor.as_mut().map_err(|refusal| refusal.clone()));
        _ = answer.send(surveyor.and_then(|it| it.survey(&plan, &states, &on_work)));
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        self.forget_questions();
        // The workers end once nobody can send them a job.
        self.jobs = channel().0;
        for worker in self.workers.drain(..) {
            _ = worker.join();
        }
    }
}

fn stopped() -> Refusal {
    Cause::RulesFailed.because("a thread that ran the rules has stopped")
}
