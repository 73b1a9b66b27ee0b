//! Sealed rules: one module, which the npm package's builder makes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use oxc_sourcemap::SourceMap;
use sameluck_source::{Lines, MAX_CODE_BYTES, lines_of};
use serde::Deserialize;

use crate::node;

const FORMATS: [&str; 2] = ["1", "2"];
const MAP_COMMENT: &str = "\n//# sourceMappingURL=data:application/json;base64,";
const BUILD_TIME: Duration = Duration::from_mins(2);

/// Runs the builder of the first `sameluck` package that the given files can import.
const RUN_BUILDER: &str = r#"
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");
const builders = process.argv.slice(1).flatMap((file) => {
  try {
    return [createRequire(require("node:path").resolve(file)).resolve("sameluck/build-command")];
  } catch {
    return [];
  }
});
if (builders.length > 0) import(pathToFileURL(builders[0])).then(({ build }) => build(process.argv[1]));
else console.log(JSON.stringify({ error: `${process.argv[1]}: this game is built by the npm package of this release: run \`npm install sameluck\` in its project` }));
"#;

/// What `js/src/build/command.js` prints.
#[derive(Deserialize)]
#[serde(untagged)]
enum Built {
    Done { code: String, map: String, files: Vec<PathBuf> },
    Failed { error: String },
}

/// The text of `path` with its source map, if it is a built file.
pub(crate) fn read_built(path: &Path) -> Result<Option<String>, String> {
    let text =
        sameluck_source::read_up_to(path, MAX_CODE_BYTES as u64).map_err(|e| e.to_string())?;
    match text.strip_prefix(sameluck_source::BUILT_HEADER).and_then(|rest| rest.lines().next()) {
        None => Ok(None),
        Some(format) if FORMATS.contains(&format) => {
            // Git may have changed its line ends, which changes nothing for an engine.
            let code = text.replace("\r\n", "\n");
            let map = sameluck_source::read_up_to(
                &path.with_added_extension("map"),
                MAX_CODE_BYTES as u64,
            );
            Ok(Some(match map {
                Ok(map) if !code.contains(MAP_COMMENT) => with_map(&code, &map),
                _ => code,
            }))
        }
        Some(_) => {
            Err(format!("{}: it was built by a newer sameluck than this one", path.display()))
        }
    }
}

/// The built module, and the files that it was made of.
pub(crate) fn build(entry: &Path) -> Result<(String, Vec<PathBuf>), String> {
    let shown = entry.display();
    let built = run_builder(entry).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => format!(
            "{shown}: sealed rules are built with Node, which is not installed; install it, or give \
             the file that `sameluck build` has made elsewhere"
        ),
        _ => format!("{shown}: the build failed: {error}"),
    })?;
    match built {
        Built::Done { code, .. } if code.len() > MAX_CODE_BYTES => Err(format!(
            "{shown}: with its imports, over the limit of {} MiB",
            MAX_CODE_BYTES >> 20
        )),
        Built::Done { code, map, files } => Ok((with_map(&code, &map), files)),
        Built::Failed { error } => Err(error),
    }
}

fn run_builder(entry: &Path) -> io::Result<Built> {
    let mut output = tempfile::tempfile()?;
    let mut errors = tempfile::tempfile()?;
    let mut builder = node::command();
    builder.args(plug_and_play_flags(entry)?).args(["--eval", RUN_BUILDER, "--"]);
    // A command that npm installed, or that lies in a checkout, has the package beside it.
    builder.arg(entry).args(std::env::current_exe()).stdin(Stdio::null());
    let mut builder = builder.stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    let started = Instant::now();
    while builder.try_wait()?.is_none() {
        if started.elapsed() > BUILD_TIME {
            node::kill(&mut builder);
            builder.wait()?;
            return Err(io::Error::other(format!("it took over {} s", BUILD_TIME.as_secs())));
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

fn with_map(code: &str, map: &str) -> String {
    format!("{code}{MAP_COMMENT}{}\n", BASE64_STANDARD.encode(map))
}

/// The code, and its source map as JSON text, which is empty if there is none.
pub(crate) fn split(text: &str) -> (&str, Vec<u8>) {
    let (code, encoded) = text.rsplit_once(MAP_COMMENT).unwrap_or((text, ""));
    (code, BASE64_STANDARD.decode(encoded.trim()).unwrap_or_default())
}

/// The code without its source map, its lines, and the `file:line` that each of those stands for.
/// Number 0 stands for none of the user's.
pub(crate) fn unpack(text: &str) -> (&str, Lines, Vec<String>) {
    let (code, json) = split(text);
    let json = String::from_utf8_lossy(&json);
    let (mut locations, mut numbers) = (vec![String::new()], HashMap::new());
    let Ok(map) = SourceMap::from_json_string(&json) else {
        return (code, vec![(0, 0)], locations);
    };
    let tokens = map.get_tokens().map(|token| {
        let file = token.get_source_id().and_then(|id| map.get_source(id));
        let is_users =
            |file: &&str| !file.starts_with("node_modules/sameluck/") && *file != "<stdin>";
        let number = file.filter(is_users).map_or(0, |file| {
            *numbers.entry((file, token.get_src_line())).or_insert_with(|| {
                locations.push(format!("{file}:{}", token.get_src_line() + 1));
                locations.len() as u32 - 1
            })
        });
        ((token.get_dst_line(), token.get_dst_col()), number)
    });
    let lines = lines_of(code, [((0, 0), 0)].into_iter().chain(tokens));
    (code, lines, locations)
}
