//! `platform`, for a crate's own test: builds its module, and has the `sameluck` command verify
//! native games on it. So the test compiles no interpreter, and meets the engine that a server uses.

mod cargo;
mod shipped;
mod test_build;

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use sameluck::host::Rules;
use sameluck::{Checkpoint, Error, HostedSession, Reason, Replay, Setup};
use serde::Deserialize;

use self::cargo::Crate;
use self::test_build::TestBuild;
use crate::checks::platform::DIFFERS;
use crate::finding::count;
use crate::isolate::on_fresh_thread;
use crate::report::file_name;
use crate::{Check, CheckError, Coverage, Finding, Report};

const COMMAND_VARIABLE: &str = "SAMELUCK_COMMAND";
const SHIPPED_ADVICE: &str = "Cargo turns on a dependency's feature for a whole program if any crate asks for it, as when num-traits gets `std` and changes the maths of rand_distr. `sameluck lint` names the features that are known to do harm, and `cargo tree --workspace --edges features` shows all.";

/// A crate's tests run side by side, and have one module and one file of games between them.
static MODULE_IN_USE: Mutex<()> = Mutex::new(());

#[derive(Deserialize)]
struct Rejection {
    reason: String,
    step: Option<u64>,
    message: String,
}

/// Builds the crate in `home`, and reports the first of the native `games` that its module rejects.
/// If there is none, it does the same for the rules as the workspace's programs have them.
pub fn check(
    rules: &dyn Rules,
    home: &Path,
    games: &[Replay],
    report: &mut Report,
) -> Result<(), CheckError> {
    let id = &rules.info().id;
    if shipped::is_child() {
        return shipped::hand_over(id, games);
    }
    let _turn = MODULE_IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    let own_crate = Crate::at(home)?;
    let test = TestBuild::find(&own_crate.name);
    if test.is_none() {
        let note =
            "Cargo has no record of this test's features, so the module has the default ones.";
        report.notes.push(note.to_owned());
    }
    let module = own_crate.build_module(test.as_ref())?;
    let file = module.with_file_name(format!("{}-native.jsonl", file_name(id)));
    let verify = |games: &[Replay]| rejections(&module, &file, games);

    let played = count(games.len() as u64, "game");
    let mut compared = format!("{played} played natively, and verified by {}", module.display());
    let mut finding = None;
    let rejected = verify(games)?;
    let users = own_crate.users().join(", ");
    if let Some((index, rejection)) = rejected.first() {
        let replay = on_fresh_thread(|| with_every_checkpoint(rules, &games[*index]))??;
        let exact = verify(std::slice::from_ref(&replay))?.pop();
        let rejection = exact.as_ref().map_or(rejection, |(_, exact)| exact);
        finding = Some(difference(rejected.len(), games.len(), rejection, replay));
    } else if let Some(test) = test.filter(|test| !users.is_empty() && !test.lacks_defaults) {
        compared += &format!(", also as built into {users}");
        let program = own_crate.build_as_shipped(&test)?;
        if program != test.program {
            let games = shipped::games_of(&program, id, &file)?;
            let rejected = verify(&games)?;
            finding = rejected.first().map(|(index, rejection)| {
                let plain =
                    difference(rejected.len(), games.len(), rejection, games[*index].clone());
                let message = format!("with the rules built into {users}, {}", plain.message);
                Finding { message, advice: SHIPPED_ADVICE, replay_suffices: false, ..plain }
            });
        }
    }
    report.coverage.retain(|part| part.check != Check::Platform);
    report.coverage.push(Coverage::tested(Check::Platform, compared));
    report.findings.extend(finding);
    Ok(())
}

fn difference(rejected: usize, played: usize, first: &Rejection, replay: Replay) -> Finding {
    let Rejection { reason, step, message } = first;
    let share = format!("{rejected} of {}", count(played as u64, "native game"));
    Finding {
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
    }
}

/// The games that the module rejects, by their index.
fn rejections(
    module: &Path,
    file: &Path,
    games: &[Replay],
) -> Result<Vec<(usize, Rejection)>, CheckError> {
    shipped::write_games(file, games)?;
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
        let complaint = String::from_utf8_lossy(&verified.stderr);
        return Err(CheckError(format!("`sameluck verify` failed: {}", complaint.trim())));
    }
    Ok(rejected)
}

/// A project may name a path that only its author's machine has.
fn sameluck_command() -> OsString {
    env::var_os(COMMAND_VARIABLE).filter(|it| Path::new(it).is_file()).unwrap_or("sameluck".into())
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
