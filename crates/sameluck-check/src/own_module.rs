//! `platform`, for a crate's own test: builds its module, and has the `sameluck` command verify
//! native games on it. So the test compiles no interpreter, and meets the engine that a server uses.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use sameluck::host::Rules;
use sameluck::{Checkpoint, Error, HostedSession, Reason, Replay, Setup};
use serde::Deserialize;

use crate::checks::platform::DIFFERS;
use crate::finding::count;
use crate::isolate::on_fresh_thread;
use crate::report::file_name;
use crate::{Check, CheckError, Coverage, Finding, Report};

const TARGET: &str = "wasm32-unknown-unknown";
const COMMAND_VARIABLE: &str = "SAMELUCK_COMMAND";

#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Rejection {
    reason: String,
    step: Option<u64>,
    message: String,
}

/// Builds the crate in `home`, and reports the first of the native `games` that its module rejects.
pub fn check(
    rules: &dyn Rules,
    home: &Path,
    games: &[Replay],
    report: &mut Report,
) -> Result<(), CheckError> {
    let module = build(home)?;
    let file = module.with_file_name(format!("{}-native.jsonl", file_name(&rules.info().id)));
    let verify = |games: &[Replay]| rejections(&module, &file, games);
    let mut rejected = verify(games)?;
    let compared = format!(
        "{} played natively, and verified by {}",
        count(games.len() as u64, "game"),
        module.display()
    );
    report.coverage.retain(|part| part.check != Check::Platform);
    report.coverage.push(Coverage::tested(Check::Platform, compared));
    if rejected.is_empty() {
        return Ok(());
    }
    let share = format!("{} of {}", rejected.len(), count(games.len() as u64, "native game"));
    let (index, rejection) = rejected.swap_remove(0);
    let replay = on_fresh_thread(|| with_every_checkpoint(rules, &games[index]))??;
    let exact = verify(std::slice::from_ref(&replay))?.pop();
    let Rejection { reason, step, message } = exact.map_or(rejection, |(_, exact)| exact);
    report.findings.push(Finding {
        check: Check::Platform,
        message: format!("the WebAssembly module differs in {share} ({reason}: {message})"),
        // A checkpoint is known by the steps before it.
        step: step.and_then(|step| step.checked_sub(u64::from(reason == Reason::Diverged.name()))),
        path: None,
        sides: Vec::new(),
        advice: DIFFERS.advice,
        replay,
        replay_suffices: true,
        file: None,
        command: None,
    });
    Ok(())
}

fn build(home: &Path) -> Result<PathBuf, CheckError> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--quiet", "--lib", "--release", "--target", TARGET]);
    cargo.arg("--message-format=json-render-diagnostics").current_dir(home);
    let built =
        cargo.output().map_err(|error| CheckError(format!("cannot start cargo: {error}")))?;
    if !built.status.success() {
        let advice = format!("If the target is missing, `rustup target add {TARGET}` adds it.");
        return Err(CheckError(format!(
            "cannot build the module:\n{}\n{advice}",
            complaint(&built)
        )));
    }
    let lines = built.stdout.split(|&byte| byte == b'\n');
    let artifacts = lines.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    let own = artifacts.filter(|it| it.manifest_path.parent() == Some(home));
    let module = own.flat_map(|it| it.filenames).find(|it| it.extension() == Some("wasm".as_ref()));
    let advice = r#"the crate builds no module; give its [lib] `crate-type = ["cdylib", "lib"]`"#;
    module.ok_or(CheckError(advice.to_owned()))
}

/// The games that the module rejects, by their index.
fn rejections(
    module: &Path,
    file: &Path,
    games: &[Replay],
) -> Result<Vec<(usize, Rejection)>, CheckError> {
    let lines = String::from_iter(games.iter().map(|game| format!("{game}\n")));
    fs::write(file, lines).map_err(|error| CheckError::cannot("write", file, error))?;
    let mut command = Command::new(sameluck_command());
    command.args(["verify", "--strict", "--json", "--game"]).args([module, file]);
    let verified = command.output().map_err(|error| {
        CheckError(format!(
            "cannot start `sameluck`, which runs the module: {error}; put it on PATH, or set {COMMAND_VARIABLE} to its path"
        ))
    })?;
    let verdicts = String::from_utf8_lossy(&verified.stdout);
    let rejection = |(index, line)| Some((index, serde_json::from_str(line).ok()?));
    let rejected = Vec::from_iter(verdicts.lines().enumerate().filter_map(rejection));
    if verdicts.lines().count() != games.len() || rejected.is_empty() && !verified.status.success()
    {
        return Err(CheckError(format!("`sameluck verify` failed: {}", complaint(&verified))));
    }
    Ok(rejected)
}

/// A project may name a path that only its author's machine has.
fn sameluck_command() -> OsString {
    env::var_os(COMMAND_VARIABLE).filter(|it| Path::new(it).is_file()).unwrap_or("sameluck".into())
}

fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).trim().to_owned()
}

/// The same game, whose rejection names the very step.
fn with_every_checkpoint(rules: &dyn Rules, game: &Replay) -> Result<Replay, Error> {
    let mut session = HostedSession::start_on(rules.open()?, Setup::of(game))?;
    let mut replay = game.clone();
    replay.checkpoints = vec![Checkpoint { steps: 0, digest: session.digest()? }];
    for action in game.actions.expanded() {
        session.act_json(action)?;
        replay.checkpoints.push(Checkpoint { steps: session.steps(), digest: session.digest()? });
    }
    Ok(replay)
}
