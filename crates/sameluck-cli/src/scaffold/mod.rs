//! Writes a new project from the files under `templates`.

mod language;
mod packages;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use sameluck::Replay;
use sameluck_check::Checker;
use sameluck_sandbox::{Budget, Source};

pub use language::Language;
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

    let page = templates!("common": "public/index.html", "public/main.js", "public/style.css");
    let own = match language {
        Language::Ts => [
            &templates!("ts":
                "README.md", "package.json.template", "src/load-rules.js", "src/rules.test.js", "src/rules.ts",
                "tsconfig.json", "vite.config.js"
            )[..],
            &[(".gitignore", "build\ndist\nnode_modules\n*.db\n*.db-*\n.env\n.sameluck\n")],
            // Without this, npm would link a local sameluck, which then finds no package of the project.
            &[(".npmrc", "install-links=true\n")],
        ]
        .concat(),
        Language::Rust => [
            &templates!("rust": "Cargo.toml.template", "README.md", "public/load-rules.js", "src/lib.rs")[..],
            &[(".gitignore", "target\n*.db\n*.db-*\n.env\n.sameluck\n")],
        ]
        .concat(),
    };
    for (path, text) in page.into_iter().chain(own) {
        let (mut path, mut text) = (path.trim_end_matches(".template").to_owned(), text.to_owned());
        // So that a proxy can put the page under any path.
        text = text.replace("\"/sameluck/", "\"./sameluck/");
        for (served, bundled) in FOR_VITE.into_iter().filter(|_| language == Language::Ts) {
            (path, text) = (path.replace(served, bundled), text.replace(served, bundled));
        }
        write(&folder.join(path), &packages.fill(&text.replace(TEMPLATE_ID, &id)))?;
    }
    let hook_path = folder.join(".githooks/pre-commit");
    write(&hook_path, &hook)?;
    #[cfg(unix)]
    fs::set_permissions(hook_path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;

    if language == Language::Rust {
        write(&folder.join(".cargo/config.toml"), &packages::cargo_settings()?)?;
    }

    record_golden(&id, folder, language)?;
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

/// Both templates are the same game, so its plain form records for both with no compiler.
fn record_golden(id: &str, project: &Path, language: Language) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let rules = scratch.path().join("rules.ts");
    let plain =
        TYPESCRIPT_RULES.replace("sealGame", "defineGame").replace("sameluck/sealed", "sameluck");
    write(&rules, &plain.replace(TEMPLATE_ID, id))?;
    let folder = project.join(if language == Language::Ts { "src/golden" } else { "golden" });
    let checker =
        Checker::new(Source::read(rules)?.load(&Budget::default())?).games(10).golden(folder);
    let recorded = checker.record_golden()?.1.context("the template did not pass its own check")?;
    if language == Language::Ts {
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
