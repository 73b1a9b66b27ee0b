//! Looks for a loop of actions that raises the score without bound.
//!
//! It takes a stretch of a finished game that leads back to the same choices, repeats it 64, 512
//! and 4096 times, and plays each game to its end. A capped gain would level off, so one that keeps
//! growing with the rounds is taken to be unbounded. That is no proof, so it gives only a note.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use sameluck::host::{Chance, Host};
use sameluck::{ActionLog, Json, Ranking};

use super::Case;
use crate::CheckError;
use crate::isolate::on_fresh_host;
use crate::trace::Play;

const LONGEST_GAME: usize = 2000;
const LONGEST_LOOP: usize = 8;
const LOOPS_TRIED: usize = 24;
/// Each is 8 times the one before, and must gain at least 4 times as much.
const ROUNDS: [u32; 3] = [64, 512, 4096];

/// A note that names such a loop, if one is found within `time`.
pub fn find(case: &Case, time: Duration) -> Result<Option<String>, CheckError> {
    let observed = case.observed;
    let started = Instant::now();
    let ending = observed.answered().next_back().and_then(|(.., last)| last.scores.as_ref());
    let Some(&[usual, ..]) =
        ending.map(Vec::as_slice).filter(|_| observed.actions.len() <= LONGEST_GAME)
    else {
        return Ok(None);
    };
    let sign = if case.plan.info.ranking == Ranking::Highest { 1 } else { -1 };
    on_fresh_host(case.rules, |host| {
        Ok(stretches(case).take_while(|_| started.elapsed() < time).find_map(|stretch| {
            let mut least_gain = 4;
            let mut score = usual;
            for rounds in ROUNDS {
                score = score_after(case, host, &stretch, rounds)?;
                let gain = sign * (score - usual);
                least_gain = (gain >= least_gain).then_some(4 * gain)?;
            }
            let actions: Vec<_> = observed.actions[stretch.clone()].iter().map(Json::brief).collect();
            Some(format!(
                "A loop improves the score without bound, so patience would top a board: with the seed {}, playing {} another {} times after step {} turns {usual} into {score}. Make it cost what it pays, or limit the steps.",
                case.plan.seed,
                actions.join(", "),
                ROUNDS[ROUNDS.len() - 1],
                stretch.end - 1,
            ))
        }))
    })
}

/// The shortest stretches, each with other actions, after which the same choices come again.
fn stretches<'a>(case: &'a Case) -> impl Iterator<Item = Range<usize>> + 'a {
    let actions = &case.observed.actions;
    let frames = &case.observed.trace.frames;
    let choices = |at: usize| frames[at].answers.as_ref().map(|it| (it.turn, &it.actions));
    let mut seen = HashSet::new();
    (1..=LONGEST_LOOP)
        .flat_map(|length| (length..actions.len()).map(move |end| end - length..end))
        .filter(move |it| choices(it.start) == choices(it.end) && seen.insert(&actions[it.clone()]))
        .take(LOOPS_TRIED)
}

/// The first seat's score, if the game survives all the rounds and can then be ended.
fn score_after(
    case: &Case,
    host: &mut dyn Host,
    stretch: &Range<usize>,
    rounds: u32,
) -> Option<i64> {
    let (before, rest) = case.observed.actions.split_at(stretch.end);
    let round = &before[stretch.start..];
    let looping: ActionLog = before.iter().chain((0..rounds).flat_map(|_| round)).collect();
    let mut play = Play::new(host, case.plan).ok()?;
    play.set_up(case.plan).ok()?;
    play.play(&looping).ok()?.then_some(())?;
    // The loop may have drawn, and then the rest is not legal to its end.
    play.play(&rest.iter().collect()).ok()?;
    for step in 0..LONGEST_GAME as u64 / 4 {
        if let Some(scores) = play.host.scores().ok()? {
            return scores.first().copied();
        }
        let action =
            play.host.bot(case.plan.bot()?, &mut Chance::for_bot(&case.plan.seed, step)).ok()?;
        play.step(&action).ok()?;
    }
    None
}
