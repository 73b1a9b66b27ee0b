//! Runs Clippy with our configuration and reads what it says.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use serde::Deserialize;

use super::features::Library;
use super::{banned, cargo};

/// What Cargo compiled, and what Clippy found in it.
pub(super) struct Build {
    pub targets: Vec<Target>,
    pub hits: Vec<Hit>,
    pub libraries: Vec<Library>,
}

/// A library or a program in the workspace.
pub(super) struct Target {
    pub manifest: PathBuf,
    pub name: String,
    pub is_program: bool,
    /// The Rust files that it was compiled from.
    pub files: BTreeSet<PathBuf>,
}

/// A use of something disallowed.
pub(super) struct Hit {
    pub file: PathBuf,
    pub offset: usize,
    pub item: String,
}

#[derive(Deserialize)]
struct Line {
    manifest_path: PathBuf,
    target: CargoTarget,
    message: Option<Diagnostic>,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    #[serde(default)]
    features: BTreeSet<String>,
}

#[derive(Deserialize)]
struct CargoTarget {
    kind: Vec<String>,
    name: String,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    rendered: Option<String>,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: PathBuf,
    byte_start: usize,
}

pub(super) fn run(manifest: &Path) -> Result<Build, String> {
    let workspace = cargo::workspace_folder(manifest)?;
    let output = run_clippy(manifest)?;
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let mut targets = Vec::new();
    let mut hits = Vec::new();
    let mut compile_errors = String::new();
    let mut libraries = Vec::new();
    for line in lines.filter_map(|line| serde_json::from_slice::<Line>(line).ok()) {
        let Some(diagnostic) = line.message else {
            libraries
                .push(Library { name: line.target.name.clone(), features: line.features.clone() });
            targets.extend(linted_target(line, &workspace));
            continue;
        };
        if diagnostic.level == "error" {
            compile_errors += &diagnostic.rendered.unwrap_or(diagnostic.message);
        } else if let Some(item) = banned_item(&diagnostic.message)
            && let Some(span) = diagnostic.spans.first()
            && let Ok(file) = dunce::canonicalize(workspace.join(&span.file_name))
        {
            hits.push(Hit { file, offset: span.byte_start, item: item.to_owned() });
        }
    }
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let hint = if stderr.contains("no such command") {
            "\nAdd Clippy with `rustup component add clippy`."
        } else {
            ""
        };
        return Err(format!("Clippy could not check it:\n{compile_errors}{}{hint}", stderr.trim()));
    }
    Ok(Build { targets, hits, libraries })
}

fn banned_item(message: &str) -> Option<&str> {
    if message.starts_with("iteration over unordered") {
        return Some(banned::LOOP_OVER_TABLE);
    }
    message.strip_prefix("use of a disallowed")?.split('`').nth(1)
}

fn run_clippy(manifest: &Path) -> Result<Output, String> {
    let cannot_write = |error| format!("cannot write Clippy's configuration: {error}");
    let folder = tempfile::tempdir().map_err(cannot_write)?;
    fs::write(folder.path().join("clippy.toml"), banned::configuration()).map_err(cannot_write)?;
    let mut command = cargo::command(manifest);
    command.env("CLIPPY_CONF_DIR", folder.path());
    // The crate's own `allow` and `deny` settings must neither hide findings nor stop the build.
    command.args(["clippy", "--quiet", "--message-format=json", "--", "--cap-lints=allow"]);
    command.args(banned::LINTS.map(|(lint, _)| format!("--force-warn=clippy::disallowed_{lint}")));
    command.arg("--force-warn=clippy::iter_over_hash_type");
    cargo::output_of(&mut command)
}

/// The target that a build message announces, if Clippy saw it and it can hold rules.
fn linted_target(line: Line, workspace: &Path) -> Option<Target> {
    let kind = line.target.kind.first()?;
    if matches!(kind.as_str(), "custom-build" | "proc-macro") {
        return None;
    }
    // Beside `libNAME-HASH.rmeta`, the compiler lists its inputs in `NAME-HASH.d`.
    let metadata = line.filenames.iter().find(|file| file.extension() == Some("rmeta".as_ref()))?;
    let stem = metadata.file_stem()?.to_str()?.strip_prefix("lib")?;
    let inputs = fs::read_to_string(metadata.with_file_name(format!("{stem}.d"))).ok()?;
    if !inputs.contains("CLIPPY_CONF_DIR") {
        return None;
    }
    let files = inputs.lines().filter(|line| line.ends_with(".rs:"));
    let files = files.map(|line| workspace.join(line.trim_end_matches(':').replace("\\ ", " ")));
    Some(Target {
        manifest: dunce::canonicalize(&line.manifest_path).ok()?,
        is_program: kind == "bin",
        name: line.target.name,
        files: files.filter_map(|file| dunce::canonicalize(file).ok()).collect(),
    })
}
