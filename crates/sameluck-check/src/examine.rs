//! Runs the checks on one game, in an order in which no fault passes for another.

use std::collections::BTreeSet;

use sameluck::Json;
use sameluck::host::Rules;

use crate::CheckError;
use crate::checks::leak::{self, Secrecy};
use crate::checks::observe::{Ending, observe};
use crate::checks::platform::{self, Platform};
use crate::checks::{Case, Effort, public, purity, replay, resume};
use crate::fault::{Checked, Fault, Kind, found};
use crate::isolate::on_fresh_host;
use crate::plan::Plan;

/// What is public shows in the first games.
const GAMES_FOR_PUBLIC_FIELDS: usize = 64;

#[derive(Clone, Copy)]
pub struct Examiner<'a> {
    pub rules: &'a dyn Rules,
    pub platform: Option<&'a Platform>,
}

pub struct Examined {
    pub actions: Vec<Json>,
    pub ending: Ending,
    /// One desync, or any number of other faults.
    pub faults: Vec<Fault>,
    pub secrecy: Secrecy,
    pub public: BTreeSet<String>,
    /// Two paths that led to one object, and did no harm.
    pub sharing: Option<[String; 2]>,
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
        self.run_checks(plan, effort).map_err(|CheckError(message)| {
            let options = serde_json::to_string(&plan.options).unwrap_or_default();
            let player = plan.bot().map(|bot| format!(" and the bot {bot}")).unwrap_or_default();
            CheckError(format!(
                "{message} (with the seed {}, the options {options}{player})",
                plan.seed
            ))
        })
    }

    fn run_checks(&self, plan: &Plan, effort: Effort) -> Result<Examined, CheckError> {
        let observed = on_fresh_host(self.rules, |host| observe(host, plan, effort))?;
        let case = Case { rules: self.rules, plan, effort, observed: &observed };
        let (mut secrecy, mut public) = (Secrecy::default(), BTreeSet::new());
        let mut faults = Vec::from_iter(found(require_determinism(&case))?);
        if faults.is_empty() {
            faults.extend(observed.fault.clone());
            faults.extend(found(leak::check_seed(&case))?);
            faults.extend(found(leak::check_redeals(&case, &mut secrecy))?);
            if let Some(platform) = self.platform {
                faults.extend(found(platform::check(&case, platform))?);
            }
            if effort == Effort::Sampled && plan.index < GAMES_FOR_PUBLIC_FIELDS {
                public = public::fields(&case)?;
            }
        }
        Ok(Examined {
            faults: faults.into_iter().map(|fault| fault.with_draws_of(&observed.trace)).collect(),
            sharing: observed.sharings.first().map(|sharing| sharing.paths.clone()),
            actions: observed.actions,
            ending: observed.ending,
            secrecy,
            public,
        })
    }
}

fn require_determinism(case: &Case) -> Checked {
    let unasked = replay::check(case)?;
    if let Some(fault) = case.observed.fault.as_ref().filter(|fault| fault.kind.check.is_desync()) {
        return Err(fault.clone().into());
    }
    purity::check(case, &unasked)?;
    resume::check(case)
}
