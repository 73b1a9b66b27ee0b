//! Finds a way to deal that the rules cannot tell from real play.
//!
//! The engine deals one item for all of its kind, and leaves the rest of the list sorted. To test that,
//! games are played twice with the same kinds of item: once so, and once as real play deals. Rules that
//! go only by their keys take the same course both times. `js/dealing.js` does this for JavaScript.

use sameluck::host::{Chance, Draw, Host, Odds};
use sameluck::{Error, Events};
use serde::Deserialize;

use crate::plan::{Dealing, Plan};
use crate::refusal::brief;
use crate::survey::{Shortcuts, ask_script};
use crate::{Cause, Policy, Refusal};

/// Work is counted in looks at an item. One call into a script does this much.
pub(crate) const WORK_PER_CALL: u64 = 100_000;
/// What a step costs where the host is called for each.
const WORK_PER_STEP: u64 = 400;
/// Rules that have dealt nothing in so many games get no more of them.
const GAMES_WITHOUT_DEALING: u64 = 30;
const MAX_STEPS: u64 = 200;

#[derive(Deserialize)]
enum Finding {
    Nothing,
    DealsNothing,
    /// The rules tell apart these two items of one key.
    Items([String; 2]),
    /// They use the order of what is left.
    Order,
    /// What a seat can learn depends on which item of a kind is dealt.
    Views,
    /// Rust rules end in these two states, for one of those reasons.
    #[serde(skip)]
    States([String; 2]),
}

#[derive(PartialEq)]
pub(crate) struct SoundDealing {
    pub dealing: Dealing,
    /// Why every item must be dealt as in real play, if it must.
    pub reason: Option<String>,
}

/// The quickest dealing that passes a test of this much work.
pub(crate) fn sound_dealing(
    host: &mut dyn Host,
    plan: &Plan,
    work: u64,
) -> Result<SoundDealing, Refusal> {
    let mut dealing = Dealing::ByKeys;
    let mut finding = test(host, &Plan { dealing, ..plan.clone() }, work)?;
    if matches!(finding, Finding::Items(_)) {
        dealing = Dealing::ByAllKeys;
        finding = test(host, &Plan { dealing, ..plan.clone() }, work)?;
    }
    let reason = match finding {
        Finding::Nothing | Finding::DealsNothing => {
            return Ok(SoundDealing { dealing, reason: None });
        }
        Finding::Items([one, other]) => {
            return Err(Cause::BrokenPromise.because(format!(
                "the key of a luck.take or luck.deal calls {} and {} alike, but the rules tell them \
                 apart. Put into the key all that the rules and the bot go by, or leave the key out",
                brief(&one),
                brief(&other)
            )));
        }
        Finding::Order => {
            "the rules use the order of what luck.take or luck.deal leaves".to_owned()
        }
        Finding::Views => "the view tells more of a hidden item than its key does".to_owned(),
        Finding::States([one, other]) => format!(
            "the rules go by more than the keys of their draws, or by the order of what is left, \
             since the same kinds of item lead to {} and to {}",
            brief(&one),
            brief(&other)
        ),
    };
    Ok(SoundDealing { dealing: Dealing::Real, reason: Some(reason) })
}

fn test(host: &mut dyn Host, plan: &Plan, work: u64) -> Result<Finding, Refusal> {
    let mut chance = Chance::new("odds", &plan.conditions.generator)?;
    let mut task = Some(("dealing", plan, &[][..]));
    for _ in 0..work.div_ceil(WORK_PER_CALL) {
        let Some(reply) = ask_script(host, &mut chance, task.take(), WORK_PER_CALL)? else {
            return test_step_by_step(host, plan, work / WORK_PER_STEP);
        };
        match serde_json::from_str(&reply).unwrap_or(Finding::Order) {
            Finding::Nothing => {}
            finding => return Ok(finding),
        }
    }
    Ok(Finding::Nothing)
}

fn test_step_by_step(host: &mut dyn Host, plan: &Plan, steps: u64) -> Result<Finding, Refusal> {
    let mut played = 0;
    let mut has_dealt = false;
    for game in 0.. {
        if played > steps || !has_dealt && game == GAMES_WITHOUT_DEALING {
            break;
        }
        let seed = format!("dealing:{game}");
        let gathered = play(host, plan, &seed, None)?;
        played += 1 + gathered.draws.len() as u64;
        let mut shortcuts = gathered.draws.iter().flatten().map(Shortcuts::of);
        if !shortcuts.any(|it| it.sorted || it.used_key) {
            continue;
        }
        has_dealt = true;
        let real = play(host, plan, &seed, Some(&gathered))?;
        if real.draws != gathered.draws || real.end != gathered.end {
            return Ok(Finding::States([gathered.last_state, real.last_state]));
        }
    }
    Ok(Finding::Nothing)
}

/// How a game has gone.
struct Course {
    /// Those of `setup`, and of each step.
    draws: Vec<Vec<Draw>>,
    /// The scores, if it has ended. `None` if the rules have failed.
    end: Option<Option<Vec<i64>>>,
    last_state: String,
}

/// Deals as the engine does or, with the draws of an `earlier` game, as real play does.
fn play(
    host: &mut dyn Host,
    plan: &Plan,
    seed: &str,
    earlier: Option<&Course>,
) -> Result<Course, Refusal> {
    let bot = if let Policy::Bot(name) = &plan.policy { name.as_str() } else { "random" };
    let mut chance = Chance::new(seed, &plan.conditions.generator)?;
    let mut draws = Vec::new();
    let mut play_on = || -> Result<Option<Vec<i64>>, Error> {
        for call in 0..=MAX_STEPS {
            match earlier.map(|earlier| earlier.draws.get(call as usize).into_iter().flatten()) {
                Some(log) => chance.branch_faithfully(log.map(|draw| draw.outcome).collect()),
                None => chance.branch(Vec::new()),
            }
            if call == 0 {
                host.setup(&plan.options, &mut chance, &mut Events::default())?;
            } else {
                let action = host.bot(bot, &mut Chance::for_bot(seed, call))?;
                host.step(&action, &mut chance, &mut Events::default())?;
            }
            let log = chance.take_log();
            // A tape does not repeat these results, and exact odds refuse them anyway.
            if log.iter().any(|draw| draw.odds == Odds::Continuous) {
                return Ok(None);
            }
            draws.push(log);
            if let Some(scores) = host.scores()? {
                return Ok(Some(scores));
            }
        }
        Ok(None)
    };
    let end = play_on().ok();
    Ok(Course { draws, end, last_state: host.state().unwrap_or_default() })
}
