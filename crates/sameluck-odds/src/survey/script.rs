//! Calls the script in `js/`, which runs beside JavaScript rules.
//!
//! A request has a line with its name, one with the amount of work to do before replying, one with the
//! plan, and then any states.
//!
//! | Name | Asks for | Work is counted in |
//! |---|---|---|
//! | `survey` | the lines that `remote.rs` reads | runs of the rules |
//! | `dealing` | a test of how the rules deal, as in `dealing.rs` | looks at an item |
//! | `more` | more of the last survey or test; it has no plan | the same |
//! | `unread` | the paths of the fields that the rules seem never to read | |

use std::sync::Arc;

use sameluck::host::{Chance, Host, Script};
use serde_json::json;

use crate::plan::Plan;
use crate::{Cause, Policy, Refusal};

macro_rules! modules {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../js/", $name)))),*] };
}

static SCRIPT: Script = Script {
    name: "odds",
    modules: modules![
        "main.js",
        "branches.js",
        "copies.js",
        "dealing.js",
        "decks.js",
        "find-unread.js",
        "fork.js",
        "mask.js",
        "rehearsal.js",
        "reply.js",
        "sets.js",
        "survey.js",
        "wide.js"
    ],
};

/// `None` if the rules are not JavaScript. Without a task's name and plan, the last one goes on.
pub(crate) fn ask_script(
    host: &mut dyn Host,
    chance: &mut Chance,
    task: Option<(&str, &Plan, &[Arc<str>])>,
    amount: u64,
) -> Result<Option<String>, Refusal> {
    let request = match task {
        Some((name, plan, states)) => {
            format!("{name}\n{amount}\n{}\n{}", plan_json(plan), states.join("\n"))
        }
        None => format!("more\n{amount}"),
    };
    Ok(host.run_script(&SCRIPT, &request, chance)?)
}

/// What [`Plan::unread`] can be at most.
pub(crate) fn find_unread(host: &mut dyn Host, plan: &Plan) -> Result<Vec<String>, Refusal> {
    let mut chance = Chance::new("odds", &plan.conditions.generator)?;
    let reply = ask_script(host, &mut chance, Some(("unread", plan, &[])), 0)?;
    reply.map_or(Ok(Vec::new()), |reply| serde_json::from_str(&reply).map_err(|_| damaged()))
}

pub(super) fn damaged() -> Refusal {
    Cause::RulesFailed.because("the rules have changed a built-in object that exact odds rely on")
}

fn plan_json(plan: &Plan) -> serde_json::Value {
    let policy = match &plan.policy {
        Policy::Bot(name) => json!({ "bot": name }),
        policy => json!(policy.to_string()),
    };
    json!({
        "options": plan.options,
        "policy": policy,
        "views": plan.views,
        "wantsObservations": plan.wants_observations,
        "mergesByKey": plan.merges_by_key,
        "dealing": plan.dealing,
        "unread": plan.unread,
        "extent": plan.extent,
        "outcomes": plan.limits.outcomes,
    })
}
