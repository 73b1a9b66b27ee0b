//! Expands the named paths into scripts and crates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::report::display_path;

const SKIPPED_FOLDERS: &[&str] = &["node_modules", "target", "dist", "test", "tests", "__tests__"];

/// Every path in here is canonical.
#[derive(Default)]
pub(crate) struct Inputs {
    pub scripts: BTreeSet<PathBuf>,
    /// By `Cargo.toml`: the `.rs` files and folders named in it, or itself for the whole crate.
    pub crates: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

pub(crate) fn sort_by_language(paths: &[PathBuf], errors: &mut Vec<String>) -> Inputs {
    let mut inputs = Inputs::default();
    for path in paths {
        if let Err(error) = inputs.add(path) {
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            let cause = if is_missing { "no such file or folder" } else { &error.to_string() };
            errors.push(format!("{}: {cause}", path.display()));
        }
    }
    inputs
}

pub(crate) fn is_script(path: &Path) -> bool {
    let extension = sameluck_source::extension_of(path);
    matches!(
        extension.as_deref(),
        Some("js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx")
    )
}

pub(crate) fn is_in_package(file: &Path) -> bool {
    file.components().any(|folder| folder.as_os_str() == "node_modules")
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

fn manifest_above(path: &Path) -> Option<PathBuf> {
    path.ancestors().map(|folder| folder.join("Cargo.toml")).find(|manifest| manifest.is_file())
}

impl Inputs {
    fn add(&mut self, path: &Path) -> io::Result<()> {
        let path = dunce::canonicalize(path)?;
        if path.is_dir() {
            if !self.add_folder(&path, &path)? {
                return Err(io::Error::other("holds no JavaScript, TypeScript or Rust crate"));
            }
        } else if is_script(&path) {
            self.scripts.insert(path);
        } else if is_rust(&path) || path.ends_with("Cargo.toml") {
            let manifest = manifest_above(&path).ok_or_else(|| {
                io::Error::other("Clippy lints crates, and no Cargo.toml lies above this file")
            })?;
            self.crates.entry(manifest).or_default().insert(path);
        } else {
            return Err(io::Error::other("not a JavaScript, TypeScript or Rust file"));
        }
        Ok(())
    }

    /// Returns whether `folder`, which is `named` or lies inside it, held anything to lint.
    fn add_folder(&mut self, named: &Path, folder: &Path) -> io::Result<bool> {
        let manifest = folder.join("Cargo.toml");
        if manifest.is_file() {
            return self.add(&manifest).map(|()| true);
        }
        let entries = fs::read_dir(folder).map_err(|error| {
            io::Error::other(format!("cannot list {}: {error}", display_path(folder).display()))
        })?;
        let mut found = false;
        for entry in entries {
            let entry = entry?;
            let path = entry.path();
            let kind = entry.file_type()?;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if name.starts_with('.') {
                continue;
            }
            // A link to a folder is not `is_dir`, so a cycle of links cannot trap the search.
            if kind.is_dir() {
                found |= !SKIPPED_FOLDERS.contains(&&*name) && self.add_folder(named, &path)?;
            } else if is_script(&path) {
                if ![".test.", ".spec.", ".d."].iter().any(|mark| name.contains(mark)) {
                    let target =
                        kind.is_symlink().then(|| dunce::canonicalize(&path).ok()).flatten();
                    self.scripts.insert(target.unwrap_or(path));
                    found = true;
                }
            } else if is_rust(&path)
                && let Some(manifest) = manifest_above(named)
            {
                self.crates.entry(manifest).or_default().insert(named.to_owned());
                found = true;
            }
        }
        Ok(found)
    }
}
