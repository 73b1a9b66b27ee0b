//! Games played by the rules as they are built into the game's program.
//!
//! Cargo builds a dependency once for a whole program, with every feature that any crate asks for.
//! So the rules may compute one thing in their own tests, and another in the game. The running test
//! is therefore built again beside the game, and started as a child that only hands over its games.

use std::path::Path;
use std::process::{self, Command};
use std::{env, fs, thread};

use sameluck::{Limits, Replay};

use crate::CheckError;

/// The file that the child is to write its games to.
const FILE_VARIABLE: &str = "SAMELUCK_SHIPPED_GAMES";
/// The id of the game that they must be of, since one test may check several.
const GAME_VARIABLE: &str = "SAMELUCK_SHIPPED_ID";

pub fn is_child() -> bool {
    env::var_os(FILE_VARIABLE).is_some()
}

/// In the child: ends the process once it has written the games that its parent wants.
pub fn hand_over(id: &str, games: &[Replay]) -> Result<(), CheckError> {
    let is_wanted = env::var_os(GAME_VARIABLE).is_some_and(|wanted| wanted == id);
    let Some(file) = env::var_os(FILE_VARIABLE).filter(|_| is_wanted) else { return Ok(()) };
    write_games(file.as_ref(), games)?;
    process::exit(0)
}

pub fn write_games(file: &Path, games: &[Replay]) -> Result<(), CheckError> {
    let lines = String::from_iter(games.iter().map(|game| format!("{game}\n")));
    fs::write(file, lines).map_err(|error| CheckError::cannot("write", file, error))
}

/// Runs the present test in `program`, and gives the games that it plays. They pass through `file`.
pub fn games_of(program: &Path, id: &str, file: &Path) -> Result<Vec<Replay>, CheckError> {
    _ = fs::remove_file(file);
    let mut child = Command::new(program);
    child.env(FILE_VARIABLE, file).env(GAME_VARIABLE, id).env_remove("SAMELUCK_RECORD_GOLDEN");
    // The test harness names each test's thread after it.
    if let Some(test) = thread::current().name().filter(|&name| name != "main") {
        child.args(["--include-ignored", "--exact", test]);
    }
    let output = child.output().map_err(|error| CheckError::cannot("start", program, error))?;
    let Ok(lines) = fs::read_to_string(file) else {
        return Err(CheckError(format!(
            "this test fails with the features that the game's program turns on:\n{}",
            String::from_utf8_lossy(&output.stdout).trim()
        )));
    };
    lines.lines().map(|line| Ok(Replay::parse_within(line, &Limits::WIDEST)?)).collect()
}
