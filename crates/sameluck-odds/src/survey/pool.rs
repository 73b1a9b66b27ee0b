//! Shares a large game's surveys among the cores. Answers come in the order of the questions, so
//! the result does not depend on timing.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use sameluck::host::{Chance, Conditions, Host, Rules};

use super::{OnWork, Plan, Survey, SurveyBuilder, local, remote, with_location};
use crate::budget::Budget;
use crate::{Cause, Refusal};

/// A smaller game is done before more hosts would have started.
const RUNS_BEFORE_THREADS: u64 = 50_000;
const RUNS_PER_SURVEY: u64 = 16_000;
/// One thread builds the graph, and cannot keep up with more.
const MAX_THREADS: usize = 4;
const PROGRESS_PAUSE: Duration = Duration::from_millis(50);

type Job = (Arc<Plan>, Vec<Arc<str>>, Sender<Answer>);
type Answer = Result<Survey, Refusal>;

pub(crate) struct Pool<'a> {
    rules: Arc<dyn Rules>,
    budget: &'a Budget<'a>,
    own: Surveyor,
    workers: Vec<(Sender<Job>, JoinHandle<()>)>,
    is_dropped: Arc<AtomicBool>,
    asked: VecDeque<Receiver<Answer>>,
    jobs: usize,
    /// About how often the rules have been run.
    pub runs: u64,
    runs_per_state: u64,
}

impl<'a> Pool<'a> {
    pub fn new(
        rules: &Arc<dyn Rules>,
        conditions: &Conditions,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Refusal> {
        let (rules, own) = (rules.clone(), Surveyor::new(rules.open()?, conditions)?);
        let (workers, is_dropped, asked, jobs, runs) = Default::default();
        Ok(Self { rules, budget, own, workers, is_dropped, asked, jobs, runs, runs_per_state: 1 })
    }

    pub fn host(&mut self) -> &mut dyn Host {
        &mut *self.own.host
    }

    /// Asks about one state, and waits.
    pub fn survey(&mut self, plan: &Plan, state: &Arc<str>) -> Answer {
        self.survey_here(plan, std::slice::from_ref(state))
    }

    /// How many of the `waiting` states to [`ask`](Self::ask) about now.
    pub fn room(&self, waiting: usize) -> usize {
        if self.asked.len() > 2 * self.workers.len() {
            return 0;
        }
        let share = waiting.div_ceil(self.workers.len().max(1)).max(waiting.min(64));
        share.min((RUNS_PER_SURVEY / self.runs_per_state).clamp(1, 2048) as usize)
    }

    pub fn ask(&mut self, plan: &Arc<Plan>, states: Vec<Arc<str>>) {
        if self.workers.is_empty() && self.runs > RUNS_BEFORE_THREADS {
            let cores = thread::available_parallelism().map_or(1, NonZero::get);
            self.workers =
                (0..cores.min(MAX_THREADS)).map(|_| self.start_worker(&plan.conditions)).collect();
        }
        let (answer, awaited) = channel();
        self.jobs += 1;
        match self.jobs.checked_rem(self.workers.len()) {
            Some(worker) => _ = self.workers[worker].0.send((plan.clone(), states, answer)),
            None => _ = answer.send(self.survey_here(plan, &states)),
        }
        self.asked.push_back(awaited);
    }

    /// The answer to the oldest question, if one is open.
    pub fn answer(&mut self) -> Result<Option<Survey>, Refusal> {
        let Some(awaited) = self.asked.pop_front() else { return Ok(None) };
        let survey = loop {
            match awaited.recv_timeout(PROGRESS_PAUSE) {
                Ok(answer) => break answer?,
                Err(RecvTimeoutError::Timeout) => self.budget.report_progress(),
                Err(RecvTimeoutError::Disconnected) => return Err(stopped()),
            }
        };
        self.runs += survey.runs;
        self.runs_per_state = survey.runs.div_ceil(survey.visits.len().max(1) as u64).max(1);
        Ok(Some(survey))
    }

    pub fn forget_questions(&mut self) {
        self.asked.clear();
    }

    fn survey_here(&mut self, plan: &Plan, states: &[Arc<str>]) -> Answer {
        self.own.survey(plan, states, &|work| {
            self.budget.tick_times(work);
            Ok(())
        })
    }

    fn start_worker(&self, conditions: &Conditions) -> (Sender<Job>, JoinHandle<()>) {
        let (rules, conditions, is_dropped) =
            (self.rules.clone(), conditions.clone(), self.is_dropped.clone());
        let (sender, jobs) = channel::<Job>();
        let work = move || {
            let mut surveyor = rules
                .open()
                .map_err(Refusal::from)
                .and_then(|host| Surveyor::new(host, &conditions));
            let on_work = |_| if is_dropped.load(Relaxed) { Err(stopped()) } else { Ok(()) };
            for (plan, states, answer) in jobs.iter().take_while(|_| on_work(0).is_ok()) {
                let surveyor = surveyor.as_mut().map_err(|refusal| refusal.clone());
                _ = answer.send(surveyor.and_then(|it| it.survey(&plan, &states, &on_work)));
            }
        };
        (sender, thread::spawn(work))
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        self.is_dropped.store(true, Relaxed);
        for (jobs, thread) in self.workers.drain(..) {
            drop(jobs);
            _ = thread.join();
        }
    }
}

/// A host, with the luck that answers the draws beyond a tape.
struct Surveyor {
    host: Box<dyn Host>,
    chance: Chance,
    /// How many branches to ask a remote host for at a time.
    runs_per_reply: u32,
}

impl Surveyor {
    fn new(host: Box<dyn Host>, conditions: &Conditions) -> Result<Self, Refusal> {
        Ok(Self { host, chance: Chance::new("odds", &conditions.generator)?, runs_per_reply: 64 })
    }

    fn survey(
        &mut self,
        plan: &Plan,
        states: &[Arc<str>],
        on_work: OnWork,
    ) -> Result<Survey, Refusal> {
        let mut builder = SurveyBuilder::new(plan);
        let Self { host, chance, runs_per_reply } = self;
        if !remote::survey(&mut **host, chance, runs_per_reply, &mut builder, states, on_work)? {
            local::survey(&mut **host, chance, &mut builder, states, on_work)?;
        }
        builder.end_choice();
        match builder.survey.visits.iter().position(|visit| visit.choices.is_empty()) {
            None => Ok(builder.survey),
            Some(index) => {
                let refusal = Cause::RulesFailed.because("the game runs, and lists no action");
                Err(with_location(refusal, &states[index], None))
            }
        }
    }
}

fn stopped() -> Refusal {
    Cause::RulesFailed.because("a thread that ran the rules has stopped")
}
