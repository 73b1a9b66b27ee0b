//! `golden`: the replays in a game's `golden/` folder still end as they were recorded.

use std::fs::{self, File};
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use sameluck::host::{Host, Rules};
use sameluck::{Checkpoint, Error, HostedSession, Json, Limits, Reason, Replay, ReplayFile, Setup};

use crate::effort::Effort;
use crate::fault::failure;
use crate::finding::count;
use crate::isolate::on_fresh_thread;
use crate::plan::{Plan, Player, Subject};
use crate::report::file_name;
use crate::trace::{ASK_NOTHING, follow};
use crate::{Check, CheckError, Coverage, Finding, Side};

/// A recorded replay has a checkpoint after each of its first steps, to locate a change exactly.
const DENSE_CHECKPOINTS: u64 = 16;

const ADVICE: &str = "Players' replays of this version would break too. Undo the change, or raise `version` and record the golden replays again.";

/// The golden replays that were written.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Recorded {
    /// The file that holds them, one a line.
    pub file: PathBuf,
    /// How many there are.
    pub replays: usize,
    /// How many of those that they replace had the same version, and no longer ended as recorded.
    pub broken: usize,
}

pub fn check(
    rules: &dyn Rules,
    folder: Option<&Path>,
) -> Result<(Option<Finding>, Coverage), CheckError> {
    let Some(folder) = folder else {
        return Ok((
            None,
            Coverage::untested(Check::Golden, "no folder of golden replays was given"),
        ));
    };
    let info = rules.info();
    let mut replays = Vec::new();
    for file in files_in(folder)? {
        let of_game = read(&file)?.into_iter().filter(|(_, replay)| replay.game == info.id);
        replays
            .extend(of_game.map(|(line, replay)| (format!("{}:{line}", file.display()), replay)));
    }
    let all = replays.len();
    replays.retain(|(_, replay)| replay.version == info.version);
    if replays.is_empty() {
        let which = if all > 0 { format!(" of version {}", info.version) } else { String::new() };
        let why = format!("{} holds no replay{which} of this game", folder.display());
        return Ok((None, Coverage::untested(Check::Golden, why)));
    }
    let mut findings = Vec::new();
    let mut changed = 0;
    for (location, replay) in &replays {
        if on_fresh_thread(|| sameluck::verify_strictly(rules, replay))?.is_err() {
            changed += 1;
            findings.extend(judge(rules, location, replay)?);
        }
    }
    let broken = findings.len();
    let total = count(replays.len() as u64, "replay");
    let shortest = findings.into_iter().min_by_key(|finding| finding.replay.actions.steps());
    let finding = shortest.map(|finding| Finding {
        message: format!(
            "{}. This breaks {broken} of {total}, so `version` must rise",
            finding.message
        ),
        ..finding
    });
    let mut detail = format!("{total} in {}", folder.display());
    if finding.is_none() && changed > 0 {
        detail += &format!(
            "; {changed} end as recorded through other states, which is safe if only the state's layout has changed"
        );
    }
    Ok((finding, Coverage::tested(Check::Golden, detail)))
}

fn judge(
    rules: &dyn Rules,
    location: &str,
    replay: &Replay,
) -> Result<Option<Finding>, CheckError> {
    let verdict = on_fresh_thread(|| sameluck::verify(rules, replay))?;
    let Err(rejection) = verdict else { return Ok(None) };
    let mut shown = replay.clone();
    if let Some(step) = rejection.step {
        shown.actions = replay.actions.first(step + 1);
        shown.claim = None;
        shown.checkpoints.retain(|checkpoint| checkpoint.steps <= step + 1);
    }
    let (step, sides) = on_fresh_thread(|| locate_change(rules, replay, &rejection))?;
    Ok(Some(Finding {
        check: Check::Golden,
        path: (rejection.reason == Reason::WrongResult).then(|| "scores".to_owned()),
        message: failure(&format!("the golden replay {location}"), rejection)?,
        step,
        sides,
        advice: ADVICE,
        replay: shown,
        replay_suffices: false,
        file: None,
        command: None,
    }))
}

/// The first step that is known to go otherwise, and what it draws today.
fn locate_change(
    rules: &dyn Rules,
    replay: &Replay,
    rejection: &Error,
) -> (Option<u64>, Vec<Side>) {
    let steps_done = rejection.step.map_or(replay.actions.steps(), |step| step + 1);
    let mut before = replay.clone();
    (before.actions, before.claim) =
        (replay.actions.first(rejection.step.unwrap_or(steps_done)), None);
    before.checkpoints.retain(|checkpoint| checkpoint.steps <= before.actions.steps());
    let diverged = sameluck::verify_strictly(rules, &before)
        .err()
        .filter(|error| error.reason == Reason::Diverged);
    let frame = diverged.and_then(|error| error.step).unwrap_or(steps_done);
    let side = || {
        let plan =
            Plan::of_replay(&Subject::of(rules).ok()?, replay, Player::Script(Vec::new())).ok()?;
        let actions: Vec<Json> = replay.actions.expanded().take(frame as usize).cloned().collect();
        let trace =
            follow(&mut *rules.open().ok()?, (&plan, Effort::Sampled), &actions, ASK_NOTHING)
                .ok()?;
        Some(Side {
            name: "there today".to_owned(),
            value: None,
            draws: trace.draws(frame as usize).to_vec(),
        })
    };
    (frame.checked_sub(1), side().into_iter().collect())
}

/// Golden replays that recording would replace, although they no longer end as recorded.
pub fn first_broken(rules: &dyn Rules, folder: &Path) -> Result<Option<Finding>, CheckError> {
    let file = own_file(rules, folder);
    let replays = if file.exists() { read(&file)? } else { Vec::new() };
    for (line, replay) in
        replays.iter().filter(|(_, replay)| replay.version == rules.info().version)
    {
        if let Some(finding) = judge(rules, &format!("{}:{line}", file.display()), replay)? {
            return Ok(Some(finding));
        }
    }
    Ok(None)
}

fn own_file(rules: &dyn Rules, folder: &Path) -> PathBuf {
    folder.join(format!("{}.jsonl", file_name(&rules.info().id)))
}

/// Replaces the game's own file, and leaves any other in the folder as it is.
pub fn record(
    rules: &dyn Rules,
    folder: &Path,
    plans: impl Iterator<Item = Plan>,
) -> Result<Recorded, CheckError> {
    let file = own_file(rules, folder);
    let mut broken = 0;
    for (_, replay) in read(&file).unwrap_or_default() {
        broken += usize::from(
            replay.version == rules.info().version && judge(rules, "", &replay)?.is_some(),
        );
    }
    let mut lines = Vec::new();
    for plan in plans {
        let replay = on_fresh_thread(|| play(rules.open()?, &plan))??;
        lines.push(format!("{replay}\n"));
    }
    // Through a second file, so that a full disk leaves the old replays whole.
    let draft = file.with_extension("draft");
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&draft, lines.concat()))
        .and_then(|()| fs::rename(&draft, &file))
        .map_err(|error| CheckError::cannot("write", &file, error))?;
    Ok(Recorded { file, replays: lines.len(), broken })
}

pub fn play(host: Box<dyn Host>, plan: &Plan) -> Result<Replay, Error> {
    let mut session =
        HostedSession::start_on(host, Setup::new(&plan.seed).options(plan.options.clone()))?;
    let mut dense = Vec::new();
    if let Player::Bot { name, max_steps } = &plan.player {
        while session.scores().is_none() && session.steps() < *max_steps as u64 {
            let action = session.bot_action_json(name)?;
            session.act_json(&action)?;
            if session.steps() < DENSE_CHECKPOINTS {
                dense.push(Checkpoint { steps: session.steps(), digest: session.digest()? });
            }
        }
    }
    let mut replay = session.replay();
    replay.claim.get_or_insert(None);
    replay.checkpoints.extend(dense);
    replay.checkpoints.sort_by_key(|checkpoint| checkpoint.steps);
    replay.checkpoints.dedup();
    Ok(replay)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, CheckError> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = match entries {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        entries => entries.map_err(|error| CheckError::cannot("read", folder, error))?,
    };
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "json" || extension == "jsonl")
    });
    files.sort();
    Ok(files)
}

/// Each replay of a file, with its line.
pub fn read(file: &Path) -> Result<Vec<(usize, Replay)>, CheckError> {
    let limits = Limits::default();
    let unreadable = |error| CheckError::cannot("read", file, error);
    let texts = File::open(file).and_then(|input| ReplayFile::new(BufReader::new(input), &limits));
    let replays = texts.map_err(unreadable)?.map(|text| {
        let text = text.map_err(unreadable)?;
        let damaged = |error| CheckError(format!("{}:{}: {error}", file.display(), text.line));
        Ok((text.line, text.parse(&limits).map_err(damaged)?))
    });
    replays.collect()
}
