//! `seed`: the seed makes a difference.
//!
//! Draws say little about that. Rules may draw and ignore the result, and sealed rules also get chance
//! from their clock and while they load. So the same actions are played under two seeds, until some
//! pair of games differs.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use sameluck::host::{Host, Rules};

use crate::checks::observe::{Observed, observe};
use crate::effort::Effort;
use crate::fault::Kind;
use crate::finding::count;
use crate::isolate::on_fresh_host;
use crate::plan::Plan;
use crate::{Check, CheckError, Coverage, Report, realm};

const MOST_PAIRS: usize = 200;
const LEAST_PAIRS: usize = 24;
const MOST_STEPS: usize = 50_000;

const NO_SECRET: Kind = Kind {
    check: Check::Seed,
    advice: "One game teaches a player the secrets of all the others. Draw them from `luck`, or seed your own generator from it.",
};

/// What pairs of games have shown, as long as no player could tell them apart.
#[derive(Default)]
struct Alike {
    pairs: usize,
    steps: usize,
    states_differ: bool,
    /// The scores of the games that ended.
    scores: BTreeSet<Vec<i64>>,
}

pub fn check(
    rules: &dyn Rules,
    plan: &(dyn Fn(usize) -> Plan + Sync),
    time: Duration,
    report: &mut Report,
) -> Result<(), CheckError> {
    let pairs = (report.games as usize).clamp(LEAST_PAIRS, MOST_PAIRS);
    let (alike, days_differ) = on_fresh_host(rules, |host| -> Result<_, CheckError> {
        let days = ["2026-10-23", "2026-10-24"].map(|date| host.daily(date).ok());
        Ok((compare(host, plan, pairs, time)?, days[0] != days[1]))
    })?;
    let Some(alike) = alike else {
        report.coverage.push(Coverage::tested(Check::Seed, "another seed gives another game"));
        return Ok(());
    };
    let pairs = count(alike.pairs as u64, "game");
    report
        .coverage
        .push(Coverage::tested(Check::Seed, format!("{pairs} played again with another seed")));
    let what = match (alike.states_differ, alike.scores.len()) {
        // Bots that always score the same may never have got to where the seed counts.
        (true, 0 | 1) => return Ok(()),
        (true, _) if !plan(0).info.has_views() && !plan(0).info.lacks_allows => return Ok(()),
        (true, _) => "the seed changes nothing that a player is told, may do or scores",
        (false, 0) => "the seed changes nothing as far as the bots played",
        (false, _) => "the seed changes nothing",
    };
    if rules.info().hidden && !alike.scores.is_empty() {
        let message = format!("the game is `hidden`, but in {pairs} {what}");
        report.findings.push(NO_SECRET.at(0, message).into_general_finding(&plan(0), &[]));
    } else {
        let outcome = if days_differ {
            "only `daily` makes one day differ from another"
        } else {
            "every day is the same game"
        };
        report.notes.push(format!("In {pairs} {what}, so {outcome}."));
    }
    Ok(())
}

/// `None` once a player could tell two seeds apart.
fn compare(
    host: &mut dyn Host,
    plan: &dyn Fn(usize) -> Plan,
    pairs: usize,
    time: Duration,
) -> Result<Option<Alike>, CheckError> {
    let started = Instant::now();
    let mut alike = Alike::default();
    // Nearly every game shows its seed within a few steps, and then no whole one need be played.
    let openings = [plan(0).capped(16)].into_iter().map(|plan| (plan, false));
    for (plan, is_whole) in openings.chain((0..pairs).map(|index| (plan(index), true))) {
        let plan = Plan { max_time: time / 2, ..plan };
        let first = observe(host, &plan, Effort::Sampled)?;
        let first_end = realm::whole_portrait(host).ok();
        let second = observe(host, &plan.reseeded(0).scripted(&first.actions), Effort::Sampled)?;
        if !look_alike(&plan, &first, &second) {
            return Ok(None);
        }
        let frames = first.trace.frames.iter().zip(&second.trace.frames);
        alike.states_differ |= frames.into_iter().any(|(ours, theirs)| !ours.has_state_of(theirs));
        alike
            .scores
            .extend(first.answered().next_back().and_then(|(.., last)| last.scores.clone()));
        // Only this has a sealed game's variables.
        alike.states_differ |=
            plan.info.is_sealed() && first_end != realm::whole_portrait(host).ok();
        alike.pairs += usize::from(is_whole);
        alike.steps += first.actions.len();
        if is_whole && (alike.steps > MOST_STEPS || started.elapsed() > time) {
            break;
        }
    }
    Ok(Some(alike))
}

fn look_alike(plan: &Plan, first: &Observed, second: &Observed) -> bool {
    // A game with no `view` shows its whole state, of which much may never matter. Where only listed
    // actions can be played, the lists and the scores say whether it does.
    let ignores_views = plan.info.abilities.lacks_view && plan.info.lacks_allows;
    let frames = first.trace.frames.iter().zip(&second.trace.frames);
    first.actions == second.actions
        && frames.into_iter().all(|(ours, theirs)| {
            let answers = ours.answers.as_ref().zip(theirs.answers.as_ref());
            ours.events == theirs.events
                && answers.is_none_or(|(first, second)| {
                    first.scores == second.scores
                        && first.turn == second.turn
                        && first.actions == second.actions
                        && (first.views == second.views || ignores_views)
                })
        })
}
