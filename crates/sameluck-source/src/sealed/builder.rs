//! Runs the npm package's tools, which build sealed games and check page games.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::node_command as node;

/// Calls a function of `js/src/sealing/build/command.js`, in the first `sameluck` package that the game's file
/// or this program can import.
const LAUNCHER: &str = r#"
const { createRequire } = require("node:module");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const [program, tool, entry, ...values] = process.argv.slice(1);
const [found] = [entry, program].flatMap((file) => {
  try {
    return [createRequire(resolve(file)).resolve("sameluck/build-command")];
  } catch {
    return [];
  }
});
const error = `${entry}: this game needs the npm package of this release: run \`npm install sameluck\` in its project`;
if (found) import(pathToFileURL(found)).then((tools) => tools[tool](entry, ...values));
else console.log(JSON.stringify({ error }));
"#;

/// What a check needs of the environment in order to find and start Chromium.
const BROWSER_VARIABLES: [&str; 2] = ["CHROMIUM", "HOME"];

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer<T> {
    Failed { error: String },
    Done(T),
}

/// Gives what `tool` has made of the game at `entry`, or a message that names the file.
pub(crate) fn call<T: DeserializeOwned>(
    tool: &str,
    entry: &Path,
    values: &[impl AsRef<OsStr>],
    time: Duration,
) -> Result<T, String> {
    let shown = entry.display();
    match run(tool, entry, values, time) {
        Ok(Answer::Done(answer)) => Ok(answer),
        Ok(Answer::Failed { error }) => Err(error),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(format!(
            "{shown}: sealed rules are built with Node, which is not installed; install it, or give \
             the file that `sameluck build` has made elsewhere"
        )),
        Err(error) => Err(format!("{shown}: the build failed: {error}")),
    }
}

fn run<T: DeserializeOwned>(
    tool: &str,
    entry: &Path,
    values: &[impl AsRef<OsStr>],
    time: Duration,
) -> io::Result<Answer<T>> {
    let unwritable = |error| io::Error::other(format!("cannot write a temporary file: {error}"));
    let mut output = tempfile::tempfile().map_err(unwritable)?;
    let mut errors = tempfile::tempfile().map_err(unwritable)?;
    let mut command = node::command();
    command.envs(BROWSER_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    command.args(plug_and_play_flags(entry)?).args(["--eval", LAUNCHER, "--"]);
    // A command that npm installed, or that lies in a checkout, has the package beside it.
    command.arg(std::env::current_exe().unwrap_or_default()).arg(tool).arg(entry).args(values);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);

    let mut child = command.spawn()?;
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > time {
            node::kill(&mut child);
            child.wait()?;
            return Err(io::Error::other(format!("it took over {} s", time.as_secs())));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    output.rewind().and(errors.rewind())?;
    serde_json::from_str(&io::read_to_string(output)?).or_else(|_| {
        let said = io::read_to_string(errors.take(2000))?;
        Err(io::Error::other(format!("Node gave no result; it must be 20.19 or later. {said}")))
    })
}

/// Yarn's Plug'n'Play keeps packages in archives, which Node reads only through the project's own hooks.
fn plug_and_play_flags(entry: &Path) -> io::Result<Vec<OsString>> {
    let entry = std::path::absolute(entry)?;
    let Some(project) = entry.ancestors().find(|folder| folder.join(".pnp.cjs").is_file()) else {
        return Ok(Vec::new());
    };
    let mut flags = vec!["--require".into(), project.join(".pnp.cjs").into()];
    let loader = project.join(".pnp.loader.mjs");
    if loader.is_file() {
        flags.extend(["--experimental-loader".into(), loader.into()]);
    }
    Ok(flags)
}
