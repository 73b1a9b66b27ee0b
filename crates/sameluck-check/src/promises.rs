//! `rules`: `points`, `mergeKey` and the keys of dealt items keep their promises. The odds engine,
//! which relies on them, tests them.

use std::sync::Arc;

use sameluck::host::Rules;
use sameluck_odds::{Cause, Limits, Question};

use crate::fault::Kind;
use crate::finding::count;
use crate::plan::Plan;
use crate::{Check, Coverage, Report};

const BROKEN: Kind = Kind {
    check: Check::Rules,
    advice: "Exact odds merge states with equal keys, and count only the points that each step adds.",
};

/// The engine looks at no more than this, which takes a second or two.
const STATES: u32 = 5000;
const OUTCOMES: u64 = 100_000;

pub fn check(rules: &Arc<dyn Rules>, example: &Plan, report: &mut Report) {
    let info = rules.info();
    let declares_promises = info.points || info.merge_key;
    // Any JavaScript game may give `luck.take` or `luck.deal` a key.
    let may_deal_by_keys = info.loads_state() && example.info.abilities.has_only_floats;
    if !declares_promises && !may_deal_by_keys {
        return;
    }
    if !info.loads_state() {
        let why = "`points` and `mergeKey` serve exact odds, which take no sealed game";
        return report.coverage.push(Coverage::untested(Check::Rules, why));
    }
    let mut limits = Limits::default();
    limits.states = STATES;
    limits.outcomes = OUTCOMES;
    let question = Question::new(rules.clone()).options(example.options.clone()).limits(limits);
    match question.check_promises() {
        Ok(pairs) => {
            let points = Coverage::tested(Check::Rules, "`points` compared with the final scores");
            let keys = match pairs {
                0 => Coverage::untested(
                    Check::Rules,
                    "no two states with one `mergeKey` could be followed",
                ),
                _ => Coverage::tested(
                    Check::Rules,
                    format!(
                        "the futures of {} of states with one `mergeKey` compared",
                        count(pairs, "pair")
                    ),
                ),
            };
            report.coverage.extend(info.points.then_some(points));
            report.coverage.extend(info.merge_key.then_some(keys));
        }
        Err(refusal) if !declares_promises && refusal.cause != Cause::BrokenPromise => {}
        Err(refusal) => {
            report.findings.push(BROKEN.at(0, refusal.message).into_general_finding(example, &[]))
        }
    }
}
