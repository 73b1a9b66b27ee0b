//! The files that a page game's frame loads, and the checks that only such a game needs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::builder;

/// The second line of a page game's built file is this, and the JSON of a [`Page`].
const HEADER: &str = "// sameluck page ";

/// A check plays for its given time thrice over, by the processor's clock, and also waits for a browser.
const CHECK_TIME: Duration = Duration::from_mins(20);

/// The files of a page game's frame.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Page {
    /// The SHA-256 of each file in hexadecimal, by its path.
    #[serde(rename = "files")]
    hashes: BTreeMap<String, String>,
    /// By hash. A game that was read from a database has none of them.
    #[serde(skip)]
    contents: BTreeMap<String, Arc<[u8]>>,
    #[serde(skip)]
    taken: Vec<String>,
    #[serde(skip)]
    notes: Vec<String>,
}

/// What the builder says of a page game.
#[derive(Deserialize)]
pub(crate) struct BuiltPage {
    /// In base64, by path.
    files: BTreeMap<String, String>,
    root: PathBuf,
    taken: Vec<String>,
    notes: Vec<String>,
}

impl BuiltPage {
    pub fn private_files(&self) -> Vec<PathBuf> {
        let is_private = |path: &&String| crate::public_file(&self.root, path, None).is_none();
        self.taken.iter().filter(is_private).map(|path| self.root.join(path)).collect()
    }
}

impl Page {
    pub(crate) fn described_in(code: &str) -> Option<Self> {
        let page: Self = serde_json::from_str(code.lines().nth(1)?.strip_prefix(HEADER)?).ok()?;
        // Hashes and paths become the names of files, so a damaged one must not lead out of a folder.
        let is_sound = |(path, hash): (&String, &String)| {
            hash.len() == 64
                && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
                && path.split(['/', '\\']).all(|name| !name.is_empty() && !name.starts_with('.'))
        };
        page.hashes.iter().all(is_sound).then_some(page)
    }

    pub(crate) fn filled(mut self, built: BuiltPage, private: &[PathBuf]) -> Self {
        for (path, hash) in &self.hashes {
            let content = built.files.get(path).and_then(|text| BASE64_STANDARD.decode(text).ok());
            self.contents.insert(hash.clone(), content.unwrap_or_default().into());
        }
        let left_out =
            private.iter().map(|file| format!("{} looks private, and is left out", file.display()));
        self.notes = built.notes.into_iter().chain(left_out).collect();
        self.taken = built.taken;
        self
    }

    pub(crate) fn read_beside(mut self, built_file: &Path) -> Result<Self, String> {
        let folder = built_file.with_added_extension("files");
        for (path, hash) in &self.hashes {
            let content = fs::read(folder.join(hash)).map_err(|error| {
                let folder = folder.display();
                format!("{folder}: cannot read the game's {path}: {error}; this folder belongs beside the built file")
            })?;
            self.contents.insert(hash.clone(), content.into());
        }
        Ok(self)
    }

    /// Writes the files into the folder from which a built file's are read.
    pub fn write_beside(&self, built_file: &Path) -> io::Result<()> {
        let folder = built_file.with_added_extension("files");
        fs::create_dir_all(&folder)?;
        self.contents.iter().try_for_each(|(hash, content)| fs::write(folder.join(hash), content))
    }

    /// The hash of the file at `path`.
    pub fn hash_of(&self, path: &str) -> Option<&str> {
        self.hashes.get(path).map(String::as_str)
    }

    /// The files that are at hand, by their hashes.
    pub fn contents(&self) -> &BTreeMap<String, Arc<[u8]>> {
        &self.contents
    }

    /// The files of the game's folder that the build has taken.
    pub fn taken(&self) -> &[String] {
        &self.taken
    }

    /// What the developer should know of the build.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Runs the checks of a page game whose built code is `verifier`, and gives their report.
    /// The npm package's `checkPage` says what `settings` holds.
    pub fn check(
        &self,
        entry: &Path,
        verifier: &[u8],
        settings: &impl Serialize,
    ) -> Result<serde_json::Value, String> {
        let unpack = || -> io::Result<_> {
            let folder = tempfile::tempdir()?;
            fs::write(folder.path().join("rules.mjs"), verifier)?;
            fs::write(folder.path().join("settings.json"), serde_json::to_vec(settings)?)?;
            for (path, hash) in &self.hashes {
                let file = folder.path().join("page").join(path);
                file.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::write(file, self.contents.get(hash).map_or(&[][..], |content| content))?;
            }
            Ok(folder)
        };
        let folder = unpack().map_err(|error| format!("cannot write a temporary file: {error}"))?;
        builder::call("checkPage", entry, &[folder.path()], CHECK_TIME)
    }
}
