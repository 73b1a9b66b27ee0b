//! Asks Cargo about a crate.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A package in a build, and the features that it has there.
pub(super) struct Package {
    pub name: String,
    pub version: String,
    pub features: BTreeSet<String>,
}

/// Cargo in the crate's own folder, so that its toolchain and configuration apply.
pub(super) fn command(manifest: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or(OsString::from("cargo")));
    command.current_dir(manifest.parent().unwrap_or(manifest));
    command
}

pub(super) fn output_of(command: &mut Command) -> Result<Output, String> {
    command
        .output()
        .map_err(|error| format!("linting Rust needs cargo, which did not start: {error}"))
}

fn answer_of(command: &mut Command) -> Result<String, String> {
    let output = output_of(command)?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().to_owned());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub(super) fn workspace_folder(manifest: &Path) -> Result<PathBuf, String> {
    let arguments = ["locate-project", "--workspace", "--message-format=plain"];
    let root = answer_of(command(manifest).args(arguments))?;
    Ok(Path::new(root.trim()).with_file_name(""))
}

/// The packages that `cargo tree` lists with these arguments, its root first. Those that run only
/// during the build are left out.
pub(super) fn tree(manifest: &Path, arguments: &[&str]) -> Result<Vec<Package>, String> {
    let mut tree = command(manifest);
    tree.args(["tree", "--quiet", "--color=never", "--edges=normal,no-proc-macro"]);
    tree.args(["--prefix=none", "--format={f}|{p}"]).args(arguments);
    let read_line = |line: &str| {
        let (features, package) = line.split_once('|')?;
        let mut words = package.split(' ');
        Some(Package {
            name: words.next()?.to_owned(),
            version: words.next()?.trim_start_matches('v').to_owned(),
            features: features.split_terminator(',').map(str::to_owned).collect(),
        })
    };
    Ok(answer_of(&mut tree)?.lines().filter_map(read_line).collect())
}

impl Package {
    /// How Cargo's arguments name it.
    pub fn spec(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }
}
