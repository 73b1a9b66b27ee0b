//! Finds the runs on a board that nearly repeat another's, or are faster than a hand.
//!
//! A board can have a million runs, so only its best and its latest are examined. That takes longer
//! than a page should, so each request goes on for a moment from where the last one stopped.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use sameluck::{Limits, Replay};
use serde::Serialize;
use tokio::sync::OwnedMutexGuard;
use tokio::task::spawn_blocking;

use super::trace::Trace;
use crate::Error;
use crate::boards::Challenge;
use crate::storage::{ListedRun, Store};

/// Each step of depth examines so many more of the best runs, and as many of the latest.
const RUNS_A_STEP: u32 = 250;
const MOST_STEPS: u32 = 8;
/// On a busy board the latest runs keep changing, so a survey that has grown to this starts anew.
const MOST_EXAMINED: usize = 10_000;
const MOST_SHOWN: usize = 100;
const TIME_A_REQUEST: Duration = Duration::from_millis(300);

/// What is known so far about the runs of one board.
#[derive(Default)]
pub(super) struct Survey {
    challenge: i64,
    /// By the run's id, which gives the order of arrival.
    runs: BTreeMap<i64, Examined>,
}

struct Examined {
    player: i64,
    trace: Trace,
    /// The earliest run that it nearly repeats. If that is the player's own, they are no suspect,
    /// even though somebody has copied it since.
    original: Option<Original>,
}

#[derive(Clone, Copy)]
struct Original {
    run: i64,
    player: i64,
    percent: usize,
}

#[derive(Serialize)]
pub(super) struct Findings {
    examined: usize,
    is_done: bool,
    can_go_deeper: bool,
    suspects: Vec<Suspect>,
}

#[derive(Serialize)]
struct Suspect {
    run: ListedRun,
    repeats: Option<Repeat>,
    presses_a_second: Option<u32>,
}

#[derive(Serialize)]
struct Repeat {
    run: ListedRun,
    percent: usize,
}

impl Survey {
    fn add(&mut self, run: i64, player: i64, trace: Trace) {
        let original = self.runs.range(..run).find_map(|(&run, earlier)| {
            let percent = trace.likeness(&earlier.trace)?;
            Some(Original { run, player: earlier.player, percent })
        });
        for (_, later) in self.runs.range_mut(run..) {
            if later.original.is_none_or(|known| run < known.run)
                && let Some(percent) = trace.likeness(&later.trace)
            {
                later.original = Some(Original { run, player, percent });
            }
        }
        self.runs.insert(run, Examined { player, trace, original });
    }
}

impl Examined {
    fn copied(&self) -> Option<Original> {
        self.original.filter(|original| original.player != self.player)
    }
}

pub(super) async fn find(
    store: &Store,
    mut survey: OwnedMutexGuard<Survey>,
    challenge: &Challenge,
    depth: u32,
) -> Result<Findings, Error> {
    if survey.challenge != challenge.id || survey.runs.len() > MOST_EXAMINED {
        *survey = Survey { challenge: challenge.id, runs: BTreeMap::new() };
    }
    let count = RUNS_A_STEP * depth.clamp(1, MOST_STEPS);
    let wanted = store.best_and_latest_runs(challenge.id, count).await?;
    let deadline = Instant::now() + TIME_A_REQUEST;
    let ticks_per_second = challenge.settings.ticks_per_second;
    let mut examined = 0;
    for &(run, player) in &wanted {
        if !survey.runs.contains_key(&run) {
            if Instant::now() > deadline {
                break;
            }
            let text = store.replay(run).await?.unwrap_or_default();
            let examining = spawn_blocking(move || {
                // The run may have been let go since it was listed.
                if let Ok(replay) = Replay::parse_within(&text, &Limits::WIDEST) {
                    survey.add(run, player, Trace::of(&replay, ticks_per_second));
                }
                survey
            });
            survey = examining.await.map_err(std::io::Error::other)?;
        }
        examined += 1;
    }
    Ok(Findings {
        examined,
        is_done: examined == wanted.len(),
        can_go_deeper: depth < MOST_STEPS && wanted.len() >= count as usize,
        suspects: suspects_among(store, &survey, &wanted).await?,
    })
}

/// They keep the order of `wanted`, which has the best runs first.
async fn suspects_among(
    store: &Store,
    survey: &Survey,
    wanted: &[(i64, i64)],
) -> Result<Vec<Suspect>, Error> {
    let found: Vec<(i64, &Examined)> = wanted
        .iter()
        .filter_map(|(run, _)| Some((*run, survey.runs.get(run)?)))
        .filter(|(_, it)| it.copied().is_some() || it.trace.inhuman_rate.is_some())
        .take(MOST_SHOWN)
        .collect();
    let originals = found.iter().filter_map(|(_, it)| Some(it.copied()?.run));
    let named: Vec<i64> = found.iter().map(|(run, _)| *run).chain(originals).collect();
    let listed: HashMap<i64, ListedRun> =
        store.listed_runs(&named).await?.into_iter().map(|run| (run.id, run)).collect();
    let describe = |(run, examined): (i64, &Examined)| {
        let repeats = examined.copied().and_then(|original| {
            Some(Repeat { run: listed.get(&original.run)?.clone(), percent: original.percent })
        });
        let presses_a_second = examined.trace.inhuman_rate;
        let run = listed.get(&run)?.clone();
        (repeats.is_some() || presses_a_second.is_some()).then_some(Suspect {
            run,
            repeats,
            presses_a_second,
        })
    };
    Ok(found.into_iter().filter_map(describe).collect())
}
