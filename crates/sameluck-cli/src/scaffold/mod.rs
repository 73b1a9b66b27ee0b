//! Writes a new project from the files under `templates`.

mod kind;
mod packages;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use sameluck::Replay;
use sameluck_check::Checker;
use sameluck_sandbox::{Budget, Source};

pub use kind::{Kind, Language};
use packages::Packages;

/// The id that the templates are written with, so that they compile and are linted as they are.
const TEMPLATE_ID: &str = "my-game";
const TYPESCRIPT_RULES: &str = include_str!("../../templates/ts/src/rules.ts");
/// The page is written to be served as it is, and this lays it out for Vite.
const FOR_VITE: [(&str, &str); 7] = [
    ("public/index.html", "index.html"),
    ("public/main.js", "src/main.js"),
    ("public/style.css", "src/style.css"),
    ("\"main.js\"", "\"/src/main.js\""),
    ("\"style.css\"", "\"/src/style.css\""),
    ("\"./sameluck/index.js\"", "\"sameluck\""),
    ("\"./sameluck/elements/board.js\"", "\"sameluck/elements/board\""),
];

pub struct Project {
    pub id: String,
    /// Whether git will run the lint before each commit.
    pub has_hook: bool,
}

/// `from` is a folder or a git URL that has sameluck's packages.
pub fn create(folder: &Path, kind: Kind, from: Option<&Path>) -> Result<Project> {
    let is_free =
        !folder.exists() || folder.read_dir().is_ok_and(|mut files| files.next().is_none());
    ensure!(is_free, "{} exists, and is not an empty folder", folder.display());
    let id = game_id(folder)?;
    let packages = Packages::find(from, kind)?;

    for (path, text) in kind.files() {
        let mut path = path.trim_end_matches(".template").to_owned();
        // So that a proxy can put the page under any path.
        let mut text = text.replace("\"/sameluck/", "\"./sameluck/");
        for (served, bundled) in FOR_VITE.into_iter().filter(|_| kind == Kind::TsPage) {
            path = path.replace(served, bundled);
            text = text.replace(served, bundled);
        }
        // Cargo names a module with underscores.
        let text = text.replace(TEMPLATE_ID, &id);
        let text = text.replace("my_game_rules", &format!("{}_rules", id.replace('-', "_")));
        write(&folder.join(path), &packages.fill(&text))?;
    }
    write_hook(folder, kind)?;
    if kind != Kind::TsPage {
        write(&folder.join(".cargo/config.toml"), &packages::cargo_settings()?)?;
    }
    record_golden(&id, folder, kind)?;
    Ok(Project { id, has_hook: start_repository(folder) })
}

fn write_hook(folder: &Path, kind: Kind) -> Result<()> {
    let command = format!("\"$(command -v sameluck || echo {})\"", packages::own_path_for_shell()?);
    let lint = match kind {
        Kind::TsPage => "npm run --silent lint".to_owned(),
        Kind::RustPage => format!("{command} lint ."),
        Kind::Native => format!("{command} lint rules"),
    };
    let purpose = "Keeps chance, time and the outside world out of the rules.";
    let path = folder.join(".githooks/pre-commit");
    write(&path, &format!("#!/bin/sh\n# {purpose}\nexec {lint}\n"))?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// The folder's name in the letters that a route, an npm package and a crate all take.
fn game_id(folder: &Path) -> Result<String> {
    let path = std::path::absolute(folder)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let id = words.join("-");
    // Cargo keeps these names for its own folders, and a native game's program is named for the id.
    let is_taken = ["build", "deps", "examples", "incremental"].contains(&id.as_str())
        || id.starts_with("sameluck")
        || sameluck_games::catalog().latest(&id).is_ok();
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

/// All templates are the same game, so its plain form records for each with no compiler.
fn record_golden(id: &str, project: &Path, kind: Kind) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let rules = scratch.path().join("rules.ts");
    let plain =
        TYPESCRIPT_RULES.replace("sealGame", "defineGame").replace("sameluck/sealed", "sameluck");
    write(&rules, &plain.replace(TEMPLATE_ID, id))?;
    let folder = project.join(kind.golden_folder());
    let checker =
        Checker::new(Source::read(rules)?.load(&Budget::default())?).games(10).golden(folder);
    let recorded = checker.record_golden()?.1.context("the template did not pass its own check")?;
    if kind == Kind::TsPage {
        // A sealed game's checkpoints hash its state in another way.
        let mut lines = String::new();
        for line in fs::read_to_string(&recorded.file)?.lines() {
            let mut replay = Replay::parse(line)?;
            replay.checkpoints.clear();
            lines += &format!("{replay}\n");
        }
        write(&recorded.file, &lines)?;
    }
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
