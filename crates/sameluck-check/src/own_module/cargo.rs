//! Has Cargo build the crate under test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;

use super::test_build::TestBuild;
use crate::CheckError;

const TARGET: &str = "wasm32-unknown-unknown";

/// The crate under test, in its workspace.
pub struct Crate {
    home: PathBuf,
    pub name: String,
    workspace: Workspace,
}

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
    /// Where Cargo keeps what it has compiled. `build.build-dir` can put that elsewhere.
    build_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `None` unless it is only for tests or build scripts.
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
    profile: Profile,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

impl Crate {
    pub fn at(home: &Path) -> Result<Self, CheckError> {
        let json = run(cargo(home).args(["metadata", "--no-deps", "--format-version=1"]))?;
        let workspace: Workspace = serde_json::from_slice(&json)
            .map_err(|error| CheckError(format!("cannot read Cargo's metadata: {error}")))?;
        let package = workspace.packages.iter().find(|it| it.manifest_path.parent() == Some(home));
        let package =
            package.ok_or_else(|| CheckError(format!("{} is no crate", home.display())))?;
        Ok(Self { home: home.to_owned(), name: package.name.clone(), workspace })
    }

    /// The other members of its workspace that are built from it, directly or not.
    pub fn users(&self) -> Vec<&str> {
        let mut found = vec![self.name.as_str()];
        loop {
            let is_found = |it: &Dependency| it.kind.is_none() && found.contains(&it.name.as_str());
            let next = self.workspace.packages.iter().find(|package| {
                !found.contains(&package.name.as_str()) && package.dependencies.iter().any(is_found)
            });
            match next {
                Some(package) => found.push(&package.name),
                None => return found.split_off(1),
            }
        }
    }

    /// Builds its module with the features of `test`, or else with the default ones.
    pub fn build_module(&self, test: Option<&TestBuild>) -> Result<PathBuf, CheckError> {
        let selection = ["--quiet", "--release", "--target", TARGET, "--package", &self.name];
        // A module's file name has no hash, so Cargo would take another project's for this one's.
        if self.may_share_target_folder() {
            run(cargo(&self.home).arg("clean").args(selection))?;
        }
        let mut build = cargo(&self.home);
        build.args(["build", "--lib"]).args(selection);
        if let Some(test) = test {
            build.args(["--no-default-features", "--features", &test.features.join(",")]);
        }
        let artifacts = self.own_artifacts(&mut build).map_err(|CheckError(cause)| {
            let advice = format!("If the target is missing, `rustup target add {TARGET}` adds it.");
            CheckError(format!("cannot build the module: {cause}\n{advice}"))
        })?;
        let mut files = artifacts.into_iter().flat_map(|artifact| artifact.filenames);
        let module = files.find(|file| file.extension() == Some("wasm".as_ref()));
        let advice =
            r#"the crate builds no module; give its [lib] `crate-type = ["cdylib", "lib"]`"#;
        module.ok_or(CheckError(advice.to_owned()))
    }

    /// Builds `test` with the features that the crate and its dependencies have in its users' programs.
    pub fn build_as_shipped(&self, test: &TestBuild) -> Result<PathBuf, CheckError> {
        let mut build = cargo(&self.home);
        build.args(["test", "--quiet", "--no-run", &test.selector, "--package", &self.name]);
        build.args(self.users().iter().map(|user| format!("--package={user}")));
        build.args(test.features.iter().map(|it| format!("--features={}/{it}", self.name)));
        if !cfg!(debug_assertions) {
            build.arg("--release");
        }
        let tests = self.own_artifacts(&mut build)?.into_iter().filter(|it| it.profile.test);
        let program = tests.filter_map(|artifact| artifact.executable).next_back();
        program.ok_or_else(|| CheckError("Cargo built no test for the shipped rules".to_owned()))
    }

    fn may_share_target_folder(&self) -> bool {
        let real = |path: &PathBuf| fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        let Workspace { workspace_root, target_directory, build_directory, .. } = &self.workspace;
        let is_own = |folder| real(folder).starts_with(real(workspace_root));
        !is_own(target_directory) || !is_own(build_directory)
    }

    fn own_artifacts(&self, build: &mut Command) -> Result<Vec<Artifact>, CheckError> {
        let messages = run(build.arg("--message-format=json-render-diagnostics"))?;
        let lines = messages.split(|&byte| byte == b'\n');
        let artifacts = lines.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        Ok(artifacts.filter(|it| it.manifest_path.parent() == Some(&self.home)).collect())
    }
}

fn cargo(home: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // Some build scripts watch what Cargo sets for a test, and would run again because of it.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].iter().any(|it| text.starts_with(it)) {
            cargo.env_remove(&name);
        }
    }
    cargo.current_dir(home);
    cargo
}

fn run(cargo: &mut Command) -> Result<Vec<u8>, CheckError> {
    let output =
        cargo.output().map_err(|error| CheckError(format!("cannot start cargo: {error}")))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(CheckError(format!("cargo failed:\n{}", complaint.trim())));
    }
    Ok(output.stdout)
}
