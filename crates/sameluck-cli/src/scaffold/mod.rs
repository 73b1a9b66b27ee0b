//! Writes a new project from the files under `templates`.

mod packages;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use sameluck_check::Checker;
use sameluck_sandbox::{Budget, Source};

use packages::Packages;

/// The id that the templates are written with, so that they compile and are linted as they are.
const TEMPLATE_ID: &str = "my-game";
const TYPESCRIPT_RULES: &str = include_str!("../../templates/ts/src/rules.ts");

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    Ts,
    Rust,
}

impl Language {
    pub fn first_commands(self) -> &'static [&'static str] {
        match self {
            Self::Ts => &["npm install", "npm start"],
            Self::Rust => &[
                "rustup target add wasm32-unknown-unknown",
                "cargo build --release --target wasm32-unknown-unknown",
                "sameluck serve --game target/wasm32-unknown-unknown/release/rules.wasm --static public",
            ],
        }
    }
}

pub struct Project {
    pub id: String,
    /// Whether git will run the lint before each commit.
    pub has_hook: bool,
}

macro_rules! templates {
    ($folder:literal: $($path:literal),*) => {
        [$(($path, include_str!(concat!("../../templates/", $folder, "/", $path)))),*]
    };
}

pub fn create(folder: &Path, language: Language, from: Option<PathBuf>) -> Result<Project> {
    let is_free =
        !folder.exists() || folder.read_dir().is_ok_and(|mut files| files.next().is_none());
    ensure!(is_free, "{} exists, and is not an empty folder", folder.display());
    let id = game_id(folder)?;
    let packages = Packages::find(from, language)?;
    let lint = match language {
        Language::Ts => "npm run --silent lint".to_owned(),
        Language::Rust => {
            format!("\"$(command -v sameluck || echo {})\" lint .", packages::own_path_for_shell()?)
        }
    };
    let hook = format!(
        "#!/bin/sh\n# Keeps chance, time and the outside world out of the rules.\nexec {lint}\n"
    );

    let mut files =
        templates!("common": "public/index.html", "public/main.js", "public/style.css").to_vec();
    match language {
        Language::Ts => {
            files.extend(templates!("ts":
                "README.md", "package.json.template", "public/load-rules.js", "src/rules.test.ts", "src/rules.ts",
                "tsconfig.json"
            ));
            files.push((".gitignore", "build\nnode_modules\nsameluck.db*\n.sameluck\n"));
            // Without this, npm would link a local sameluck and leave out its dependencies.
            files.push((".npmrc", "install-links=true\n"));
        }
        Language::Rust => {
            files.extend(templates!("rust": "Cargo.toml.template", "README.md", "public/load-rules.js", "src/lib.rs"));
            files.push((".gitignore", "target\nsameluck.db*\n.sameluck\n"));
        }
    }
    for (path, text) in files {
        write(
            &folder.join(path.trim_end_matches(".template")),
            &packages.fill(&text.replace(TEMPLATE_ID, &id)),
        )?;
    }
    let hook_path = folder.join(".githooks/pre-commit");
    write(&hook_path, &hook)?;
    #[cfg(unix)]
    fs::set_permissions(hook_path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;

    record_golden(
        &id,
        &folder.join(if language == Language::Ts { "src/golden" } else { "golden" }),
    )?;
    Ok(Project { id, has_hook: start_repository(folder) })
}

/// The folder's name in the letters that a route, an npm package and a crate all take.
fn game_id(folder: &Path) -> Result<String> {
    let path = std::path::absolute(folder)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let id = words.join("-");
    let is_taken = id.starts_with("sameluck") || sameluck_games::catalog().latest(&id).is_ok();
    ensure!(
        id.len() <= 60,
        "the folder's name is too long for a game's id; use at most 60 characters"
    );
    Ok(match id.chars().next() {
        None => TEMPLATE_ID.to_owned(),
        Some(first) if first.is_ascii_digit() || is_taken => format!("my-{id}"),
        Some(_) => id,
    })
}

fn write(path: &Path, text: &str) -> Result<()> {
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Both templates are the same game, so the TypeScript one records for both with no compiler.
fn record_golden(id: &str, folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let rules = scratch.path().join("rules.ts");
    write(&rules, &TYPESCRIPT_RULES.replace(TEMPLATE_ID, id))?;
    let checker =
        Checker::new(Source::read(rules)?.load(&Budget::default())?).games(10).golden(folder);
    checker.record_golden()?.1.context("the template did not pass its own check")?;
    Ok(())
}

/// Inside an existing repository, the hooks are its owner's to change.
fn start_repository(folder: &Path) -> bool {
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args(arguments).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
        git.status().is_ok_and(|status| status.success())
    };
    !git(&["rev-parse", "--git-dir"])
        && git(&["init"])
        && git(&["config", "core.hooksPath", ".githooks"])
}
