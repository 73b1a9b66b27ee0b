//! Runs the checks on one game.
//!
//! Determinism comes first. The other checks compare plays, so if the rules do not repeat
//! themselves they would report that as a leak or a difference between platforms.

use std::collections::BTreeSet;
use std::time::Duration;

use sameluck::Json;
use sameluck::host::{Rules, Unsaved};

use crate::CheckError;
use crate::checks::leak::{self, Evidence};
use crate::checks::observe::{Ending, observe};
use crate::checks::platform::{self, Platform};
use crate::checks::{Case, copies, exposure, loops, public, purity, replay, resume, sorts, wide};
use crate::effort::Effort;
use crate::fault::{Checked, Fault, Kind, found};
use crate::isolate::on_fresh_host;
use crate::plan::Plan;
use crate::trace::FINGERPRINT;

/// Only this many games are searched for public fields and unsound sorts, which show early.
const FIRST_GAMES: usize = 64;
const GAMES_FOR_LOOPS: usize = 8;
/// QuickJS can be 30 times as slow as Node, so it follows a game for only so much of the check's time.
const PLATFORM_SHARE: u32 = 12;

#[derive(Clone, Copy)]
pub struct Examiner<'a> {
    pub rules: &'a dyn Rules,
    pub platform: Option<&'a Platform>,
    /// About how long the whole check may take.
    pub time: Duration,
}

pub struct Examined {
    pub actions: Vec<Json>,
    pub ending: Ending,
    /// One desync, or any number of other faults.
    pub faults: Vec<Fault>,
    pub evidence: Evidence,
    pub public: BTreeSet<String>,
    /// Two paths that led to one object, and did no harm.
    pub sharing: Option<[String; 2]>,
    /// What made a state be saved as its replay.
    pub unloadable: Option<Unsaved>,
    /// The steps that the second platform has played too.
    pub compared_steps: u64,
    pub paying_loop: Option<String>,
}

impl Examined {
    pub fn desync(&self) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.kind.check.is_desync())
    }

    pub fn fault(&self, kind: Kind) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.kind == kind)
    }
}

impl Examiner<'_> {
    pub fn examine(&self, plan: &Plan, effort: Effort) -> Result<Examined, CheckError> {
        self.run_checks(plan, effort)
            .and_then(|examined| self.name_fields(plan, effort, examined))
            .map_err(|CheckError(message)| {
                let options = serde_json::to_string(&plan.options).unwrap_or_default();
                let player =
                    plan.bot().map(|bot| format!(" and the bot {bot}")).unwrap_or_default();
                CheckError(format!(
                    "{message} (with the seed {}, the options {options}{player})",
                    plan.seed
                ))
            })
    }

    /// Differing hashes say only that a sealed game has gone wrong by some frame. One more play up
    /// to there finds the exact frame, and a second one finds the field.
    fn name_fields(
        &self,
        plan: &Plan,
        effort: Effort,
        mut examined: Examined,
    ) -> Result<Examined, CheckError> {
        let has_hashes = effort == Effort::Repeated
            && !plan.info.loads_state()
            && !plan.info.abilities.has_fingerprint;
        for fault in examined.faults.iter_mut().filter(|_| has_hashes) {
            for _ in 0..2 {
                if fault.path.as_deref() == Some(FINGERPRINT) {
                    let closer =
                        self.run_checks(&fault.shorten(plan, &examined.actions), effort)?;
                    *fault = closer.fault(fault.kind).unwrap_or(fault).clone();
                }
            }
        }
        Ok(examined)
    }

    fn run_checks(&self, plan: &Plan, effort: Effort) -> Result<Examined, CheckError> {
        let observed = on_fresh_host(self.rules, |host| observe(host, plan, effort))?;
        let case = Case { rules: self.rules, plan, effort, observed: &observed };
        let mut evidence = Evidence::default();
        let mut public = BTreeSet::new();
        let mut compared_steps = 0;
        let mut paying_loop = None;
        let is_sampled = effort == Effort::Sampled;
        let share = self.time / PLATFORM_SHARE;
        let mut faults = Vec::from_iter(found(require_determinism(&case))?);
        if faults.is_empty() {
            let rounded =
                if plan.info.abilities.has_only_floats { None } else { found(wide::check(&case))? };
            // A rounded action is also refused, but the rounding is the cause to report.
            faults.extend(rounded.or(observed.fault.clone()));
            faults.extend(found(exposure::check(&case))?);
            faults.extend(found(leak::check(&case, &mut evidence))?);
            let tries_sorts = plan.info.loads_state() && (!is_sampled || plan.index < FIRST_GAMES);
            let sort = if tries_sorts { found(sorts::check(&case))? } else { None };
            let time = if is_sampled { share } else { Duration::MAX };
            let compare = |it| found(platform::check(&case, it, time, &mut compared_steps));
            faults.extend(match (self.platform.map(compare).transpose()?.flatten(), sort) {
                (Some(differs), Some(sort)) if sort.frame <= differs.frame => Some(Fault {
                    message: format!("{}; {}", differs.message, sort.message),
                    ..differs
                }),
                (differs, sort) => differs.or(sort),
            });
            if is_sampled && plan.index < FIRST_GAMES {
                public = public::fields(&case)?;
            }
            if is_sampled && plan.index < GAMES_FOR_LOOPS && faults.is_empty() {
                paying_loop = loops::find(&case, share / 4)?;
            }
        }
        Ok(Examined {
            faults: faults.into_iter().map(|fault| observed.trace.add_draws_to(fault)).collect(),
            sharing: observed.sharings.first().map(|sharing| sharing.paths.clone()),
            unloadable: observed.unloadable.into_values().next(),
            actions: observed.actions,
            ending: observed.ending,
            evidence,
            public,
            compared_steps,
            paying_loop,
        })
    }
}

fn require_determinism(case: &Case) -> Checked {
    let unasked = replay::check(case)?;
    if let Some(fault) = case.observed.fault.as_ref().filter(|fault| fault.kind.check.is_desync()) {
        return Err(fault.clone().into());
    }
    purity::check(case, &unasked)?;
    if case.plan.info.loads_state() {
        resume::check(case)?;
    }
    if case.plan.info.copies_state { copies::check(case) } else { Ok(()) }
}
