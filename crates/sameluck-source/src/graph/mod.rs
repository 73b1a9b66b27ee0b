//! A JavaScript or TypeScript game with all that it imports, as plain modules in one folder.

mod strip;
mod typescript;

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::edits::Lines;
use crate::{MAX_CODE_BYTES, PACKAGE_FOLDER, Resolver, SEAL_ADVICE, is_sameluck_import};

const PACKAGE_ENTRIES: [(&str, &str); 7] = [
    ("sameluck", "index.js"),
    ("sameluck/math", "math/index.js"),
    ("sameluck/chacha20", "chacha20.js"),
    ("sameluck/seedrandom", "seedrandom.js"),
    ("sameluck/alea", "alea.js"),
    ("sameluck/python", "python.js"),
    ("sameluck/java", "java.js"),
];

/// Plain rules, ready to run. As JSON this is a stored format.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    /// The game's own module comes first.
    pub modules: Vec<Module>,
}

/// One file of a game, as plain JavaScript.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    /// The name that the other modules import, after `./`.
    pub file: String,
    /// The original's name in messages: its path from the game's folder, or from `node_modules`.
    pub label: String,
    /// It has no types and no comments.
    pub code: String,
    /// Where the code came from.
    pub lines: Lines,
}

impl Graph {
    /// The graph and its files, or `None` if the rules are to be sealed.
    pub fn read(entry: &Path) -> Result<Option<(Self, Vec<PathBuf>)>, String> {
        let path =
            dunce::canonicalize(entry).map_err(|error| format!("{}: {error}", entry.display()))?;
        let mut files = Files::default();
        let label = PathBuf::from(path.file_name().unwrap_or_default());
        files.add(path, label);
        let mut modules = Vec::new();
        let mut bytes = 0;
        let mut configs = BTreeSet::new();
        while let Some(found) = files.found.get(modules.len()).cloned() {
            let label = found.label.to_string_lossy().replace('\\', "/");
            // A path that the user can open from where they are.
            let shown = match (modules.is_empty(), found.label.starts_with("node_modules")) {
                (true, _) => entry.to_owned(),
                (_, true) => found.path.clone(),
                _ => entry.with_file_name(&found.label),
            };
            let config = files.resolver.typescript_config(&found.path);
            let stripped = strip::read(&found.path, modules.is_empty(), &config, |name| {
                files.import(&found, name)
            });
            let stripped = stripped.map_err(|mut error| {
                error.file = shown;
                error.to_string()
            });
            let Some((code, lines)) = stripped? else { return Ok(None) };
            configs.extend(config.files);
            bytes += code.len();
            if bytes > MAX_CODE_BYTES {
                let entry = entry.display();
                let limit = MAX_CODE_BYTES >> 20;
                return Err(format!("{entry}: with its imports, over the limit of {limit} MiB"));
            }
            modules.push(Module { file: found.file, label, code, lines });
        }
        let paths = files.found.into_iter().map(|found| found.path);
        Ok(Some((Self { modules }, paths.chain(configs).collect())))
    }

    /// A module by its name, or as `rules.js` one that passes on the game.
    pub fn browser_file(&self, name: &str) -> Option<String> {
        if name == "rules.js" {
            let game = format!("\"./{}\"", self.modules[0].file);
            return Some(format!("export * from {game};\nexport {{ default }} from {game};\n"));
        }
        self.modules.iter().find(|module| module.file == name).map(|module| module.code.clone())
    }
}

#[derive(Clone)]
struct Found {
    path: PathBuf,
    label: PathBuf,
    file: String,
}

/// The files that have been imported so far, in the order of finding.
#[derive(Default)]
struct Files {
    resolver: Resolver,
    found: Vec<Found>,
    indices: HashMap<PathBuf, usize>,
}

impl Files {
    fn add(&mut self, path: PathBuf, label: PathBuf) -> &str {
        let index = *self.indices.entry(path.clone()).or_insert(self.found.len());
        if index == self.found.len() {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            self.found.push(Found { file: format!("{index}-{stem}.js"), path, label });
        }
        &self.found[index].file
    }

    /// What `importer` is to import instead of `specifier`.
    fn import(&mut self, importer: &Found, specifier: &str) -> Result<String, String> {
        if is_sameluck_import(specifier) {
            let entry = PACKAGE_ENTRIES.iter().find(|(name, _)| *name == specifier);
            return entry.map(|(_, file)| format!("{PACKAGE_FOLDER}{file}")).ok_or_else(|| {
                let known = PACKAGE_ENTRIES.map(|(name, _)| name).join(", ");
                format!("cannot import {specifier:?}: of that package, rules can use {known}")
            });
        }
        let path = self.resolver.resolve(&importer.path, specifier).map_err(|error| {
            if specifier.starts_with(['.', '/']) {
                error.message
            } else {
                format!("{}; {}", error.message, SEAL_ADVICE)
            }
        })?;
        // The resolver spells paths in its own way on Windows.
        let path = dunce::canonicalize(&path).unwrap_or(path);
        let label = if specifier.starts_with(['.', '/', '#']) {
            neighbour_label(importer, &path)
        } else {
            package_label(specifier, &path)
        };
        Ok(format!("./{}", self.add(path, label)))
    }
}

/// Applies the relative path from the importer to `path` to the importer's label.
fn neighbour_label(importer: &Found, path: &Path) -> PathBuf {
    let mut label = importer.label.clone();
    for folder in importer.path.ancestors().skip(1) {
        match label.components().next_back() {
            Some(Component::Normal(_)) => drop(label.pop()),
            _ => label.push(".."),
        }
        if let Ok(rest) = path.strip_prefix(folder) {
            return label.join(rest);
        }
    }
    path.file_name().unwrap_or_default().into()
}

/// The same for a package that is installed here, installed further up, or linked from elsewhere.
fn package_label(specifier: &str, path: &Path) -> PathBuf {
    let name_parts = if specifier.starts_with('@') { 2 } else { 1 };
    let package: PathBuf = specifier.split('/').take(name_parts).collect();
    let mut folders = path.ancestors().skip(1);
    let root = folders
        .clone()
        .find(|folder| folder.ends_with(Path::new("node_modules").join(&package)))
        .or_else(|| folders.find(|folder| folder.join("package.json").is_file()));
    let inside = root.or(path.parent()).and_then(|root| path.strip_prefix(root).ok());
    Path::new("node_modules").join(package).join(inside.unwrap_or(Path::new("")))
}
