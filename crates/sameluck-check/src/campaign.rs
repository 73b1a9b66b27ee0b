//! Plays all the games of a check, and gathers their results in the order of their numbers.
//!
//! Games that run in parallel only raise suspicions. Each finding comes from checking the game
//! again while nothing else runs, so that it depends neither on the number of cores nor on a
//! `static` that games share.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use sameluck::host::{Chance, Unsaved};

use crate::checks::leak::Secrecy;
use crate::checks::observe::Ending;
use crate::checks::replay::REPLAY;
use crate::effort::Effort;
use crate::examine::{Examined, Examiner};
use crate::fault::{Fault, Kind, OVER_LIMIT};
use crate::finding::count;
use crate::inference::Inference;
use crate::isolate::{keeping_hosts, on_fresh_host};
use crate::plan::Plan;
use crate::shrink::{Counterexample, confirm, shrink};
use crate::telltales::Telltales;
use crate::trace::Play;
use crate::{Check, CheckError, Finding};

/// These are played one at a time, so that most faults are found before any games run at once.
const FIRST_GAMES: usize = 8;
const GAMES_PER_BATCH: usize = 64;
/// After the first games, this many in a row share their hosts.
const GAMES_PER_HOST: usize = 8;
/// Before games are called endless, each bot plays this many times the cap.
const PATIENCE: usize = 20;
/// A low cap is a way to save time, and must not make a sound game endless. This is over ten
/// minutes at 60 steps a second.
const LEAST_PATIENT_STEPS: usize = 40_000;

const ENDLESS: Kind = Kind {
    check: Check::Rules,
    advice: "`scores` must end the game. If it takes skill to finish, add a bot that can; if it takes longer, raise the cap on steps.",
};
const UNGUARDED: Kind = Kind {
    check: Check::Leak,
    advice: "A hidden game needs a `view` that leaves out the secrets, and a `redeal` that draws them again.",
};
const IDLE_REDEAL: Kind = Kind {
    check: Check::Leak,
    advice: "`redeal` must draw again all that the seat has not seen, or the leak check passes whatever the view shows.",
};

#[derive(Default)]
pub struct Campaign {
    pub findings: Vec<Finding>,
    pub games: u64,
    pub steps: u64,
    pub finished: u64,
    /// The games that reached the cap on steps.
    pub capped: Vec<Plan>,
    pub too_large: u64,
    /// The games that used up their share of the time.
    pub timed_out: u64,
    pub longest: u64,
    pub compared_steps: u64,
    pub paying_loop: Option<String>,
    pub inference: Inference,
    pub secrecy: Secrecy,
    pub public: BTreeSet<String>,
    pub sharing: Option<[String; 2]>,
    pub unloadable: Option<Unsaved>,
    /// A finding made further games pointless.
    pub was_stopped: bool,
    telltales: Telltales,
    kinds: Vec<Kind>,
    /// A difference that did not come again, which is reported if nothing explains it.
    unconfirmed: Option<Counterexample>,
}

impl Campaign {
    pub fn of_games(
        examiner: Examiner,
        plan: &(dyn Fn(usize) -> Plan + Sync),
        (games, max_steps): (usize, usize),
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Self, CheckError> {
        let mut campaign = Self::default();
        let examine = |index| examiner.examine(&plan(index), Effort::Sampled);
        if !plan(0).info.loads_state() {
            return Self::of_sealed_games(examiner, plan, (games, max_steps), progress);
        }
        let first_games = games.min(FIRST_GAMES.max(2 * plan(0).info.bots.len()));
        let later = (first_games..games).step_by(GAMES_PER_BATCH);
        let batches = later.map(|start| start..games.min(start + GAMES_PER_BATCH));
        for batch in std::iter::once(0..first_games).chain(batches) {
            let mut results = Vec::new();
            if batch.start > 0 && campaign.unconfirmed.is_none() {
                let indices = Vec::from_iter(batch.clone());
                let chunks = indices.par_chunks(GAMES_PER_HOST);
                let chunks = chunks.map(|chunk| {
                    keeping_hosts(|| Vec::from_iter(chunk.iter().copied().map(examine)))
                });
                results = chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
                // The games may have upset each other, so the batch is played again in turn.
                if let Some(suspect) = first_desync(&results, |offset| plan(batch.start + offset)) {
                    campaign.unconfirmed = Some(suspect);
                    results.clear();
                }
            }
            let mut results = results.into_iter();
            for index in batch.clone() {
                campaign.add(
                    examiner,
                    plan(index),
                    results.next().unwrap_or_else(|| examine(index))?,
                )?;
                progress(campaign.games);
                if campaign.was_stopped {
                    return Ok(campaign);
                }
            }
            if batch.start == 0 && campaign.is_endless(examiner, max_steps)? {
                break;
            }
        }
        campaign.conclude(examiner, &plan(0))?;
        Ok(campaign)
    }

    /// Sealed games cannot upset each other, so all run side by side, for as long as the time lasts.
    fn of_sealed_games(
        examiner: Examiner,
        plan: &(dyn Fn(usize) -> Plan + Sync),
        (games, max_steps): (usize, usize),
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Self, CheckError> {
        let mut campaign = Self::default();
        let started = Instant::now();
        // A game that has begun still has all its checks before it.
        let has_time = |index: usize| index == 0 || started.elapsed() < examiner.time / 4 * 3;
        let batch_size =
            FIRST_GAMES.max(2 * plan(0).info.bots.len()).max(2 * rayon::current_num_threads());
        let done = AtomicU64::new(0);
        let has_fault = AtomicBool::new(false);
        let examine = |index| {
            let examined = examiner.examine(&plan(index), Effort::Sampled);
            let is_sound = examined.as_ref().is_ok_and(|it| it.desync().is_none());
            has_fault.fetch_or(!is_sound, Ordering::Relaxed);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1);
            (index, examined)
        };
        for start in (0..games).step_by(batch_size).take_while(|&start| has_time(start)) {
            has_fault.store(false, Ordering::Relaxed);
            let batch = (start..games.min(start + batch_size)).par_bridge();
            let wanted =
                batch.filter(|&index| has_time(index) && !has_fault.load(Ordering::Relaxed));
            let mut results: Vec<_> = wanted.map(examine).collect();
            results.sort_by_key(|&(index, _)| index);
            for (index, examined) in results {
                campaign.add(examiner, plan(index), examined?)?;
                if campaign.was_stopped {
                    return Ok(campaign);
                }
            }
            if start == 0 && campaign.is_endless(examiner, max_steps)? {
                break;
            }
        }
        campaign.conclude(examiner, &plan(0))?;
        Ok(campaign)
    }

    /// One game with every probe. Its replay is left as it is.
    pub fn of_one(examiner: Examiner, plan: Plan) -> Result<Self, CheckError> {
        let examined = examiner.examine(&plan, Effort::Repeated)?;
        let mut campaign = Self { was_stopped: examined.desync().is_some(), ..Self::default() };
        let findings = examined
            .faults
            .iter()
            .map(|fault| fault.clone().into_finding(&plan, &examined.actions));
        campaign.findings.extend(findings);
        campaign.count(plan, examined);
        Ok(campaign)
    }

    fn add(
        &mut self,
        examiner: Examiner,
        plan: Plan,
        mut examined: Examined,
    ) -> Result<(), CheckError> {
        for fault in &examined.faults {
            // A careless sort, and the difference that it makes, are one fault.
            let is_known = |kind: &Kind| {
                *kind == fault.kind || [kind.check, fault.kind.check] == [Check::Platform; 2]
            };
            if self.was_stopped || self.kinds.iter().any(is_known) {
                continue;
            }
            let suspect = Counterexample::of(fault, &plan, &examined);
            let Some(example) = confirm(examiner, &suspect)? else {
                self.unconfirmed.get_or_insert(suspect);
                continue;
            };
            let Counterexample { fault, plan, actions } = shrink(examiner, example)?;
            self.was_stopped = fault.kind.check.is_desync();
            self.kinds.push(fault.kind);
            self.findings.push(fault.into_finding(&plan, &actions));
        }
        self.findings.extend(self.inference.add(
            &plan,
            &examined.actions,
            &examined.evidence.clues,
        ));
        let sightings = std::mem::take(&mut examined.evidence.sightings);
        self.telltales.add(&plan, &examined.actions, sightings);
        self.count(plan, examined);
        Ok(())
    }

    fn count(&mut self, plan: Plan, examined: Examined) {
        self.games += 1;
        self.steps += examined.actions.len() as u64;
        match examined.ending {
            Ending::Finished => self.finished += 1,
            Ending::Capped => self.capped.push(plan),
            Ending::TooLarge => self.too_large += 1,
            Ending::TimedOut => self.timed_out += 1,
            Ending::Stopped => {}
        }
        self.longest = self.longest.max(examined.actions.len() as u64);
        self.compared_steps += examined.compared_steps;
        self.paying_loop = self.paying_loop.take().or(examined.paying_loop);
        self.secrecy.add(examined.evidence.secrecy);
        self.public.extend(examined.public);
        self.unloadable = self.unloadable.take().or(examined.unloadable);
        self.sharing = self.sharing.take().or(examined.sharing);
    }

    /// Random play may never finish a sound puzzle, so it is a fault only if no bot can finish.
    fn is_endless(&mut self, examiner: Examiner, max_steps: usize) -> Result<bool, CheckError> {
        let Some(first) = self.capped.first().filter(|_| self.finished == 0) else {
            return Ok(false);
        };
        let steps = max_steps.saturating_mul(PATIENCE).max(LEAST_PATIENT_STEPS);
        for bot in &first.info.bots {
            if !plays_on(examiner, first, bot, steps)? {
                return Ok(false);
            }
        }
        let games = count(self.games, "game");
        let cap = count(max_steps as u64, "step");
        let message = format!(
            "no game ends: none of {games} within the cap of {cap}, and no bot within {steps}"
        );
        self.findings.push(ENDLESS.at(0, message).into_general_finding(first, &[]));
        self.was_stopped = true;
        Ok(true)
    }

    /// Adds the faults that no single game shows.
    fn conclude(&mut self, examiner: Examiner, example: &Plan) -> Result<(), CheckError> {
        self.report_unconfirmed();
        self.judge_secrecy(example);
        if self.findings.iter().all(|finding| finding.check != Check::Leak) {
            self.findings.extend(self.telltales.finding(examiner.rules, examiner.time / 4)?);
        }
        Ok(())
    }

    fn report_unconfirmed(&mut self) {
        let Some(Counterexample { mut fault, plan, actions }) = self.unconfirmed.take() else {
            return;
        };
        if fault.kind != OVER_LIMIT {
            let message = format!(
                "{}. This did not happen again, so the rules depend on outside chance or on other games",
                fault.message
            );
            fault = Fault { kind: REPLAY, message, ..fault };
        } else if self.kinds.contains(&OVER_LIMIT) {
            return;
        }
        self.findings
            .push(Finding { replay_suffices: false, ..fault.into_finding(&plan, &actions) });
    }

    fn judge_secrecy(&mut self, example: &Plan) {
        let Secrecy { redeals, lacks_redeal, redeal_changes, view_differs_from_state } =
            self.secrecy;
        let was_tried = lacks_redeal || redeals > 0;
        let lacking = match (was_tried && !view_differs_from_state, lacks_redeal) {
            (true, true) => Some("neither a `view` nor a `redeal`"),
            (true, false) => Some("no `view`, or one that is the whole state"),
            (false, true) => Some("no `redeal`"),
            (false, false) => None,
        };
        let fault = match lacking.filter(|_| example.info.hidden) {
            Some(lacking) => UNGUARDED.at(0, format!("the game is `hidden`, and has {lacking}")),
            None if redeals > 0 && !redeal_changes => {
                IDLE_REDEAL.at(0, format!("`redeal` changed nothing in {}", count(redeals, "call")))
            }
            None => return,
        };
        self.findings.push(fault.into_general_finding(example, &[]));
    }
}

fn first_desync(
    results: &[Result<Examined, CheckError>],
    plan: impl Fn(usize) -> Plan,
) -> Option<Counterexample> {
    results.iter().enumerate().find_map(|(offset, examined)| {
        let examined = examined.as_ref().ok()?;
        Some(Counterexample::of(examined.desync()?, &plan(offset), examined))
    })
}

/// Whether the game is seen to run still after `steps` of `bot`.
fn plays_on(examiner: Examiner, plan: &Plan, bot: &str, steps: usize) -> Result<bool, CheckError> {
    on_fresh_host(examiner.rules, |host| {
        let mut run = || {
            let mut play = Play::new(host, plan).ok()?;
            play.set_up(plan).ok()?;
            let started = Instant::now();
            for step in 0..steps {
                (started.elapsed() < examiner.time / 2).then_some(())?;
                // Loading starts a sandbox's time budget afresh.
                if step % 1024 == 1023
                    && let Some(state) = play.host.whole_state().ok()?
                {
                    play.host.load(&state).ok()?;
                }
                let action =
                    play.host.bot(bot, &mut Chance::for_bot(&plan.seed, step as u64)).ok()?;
                play.step(&action).ok()?;
                play.host.scores().ok()?.is_none().then_some(())?;
            }
            Some(())
        };
        Ok(run().is_some())
    })
}
