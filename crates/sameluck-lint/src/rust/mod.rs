//! The Rust lint: Clippy's findings, narrowed to the code that was named.

mod banned;
mod cargo;
mod clippy;
mod features;
mod lookups;
mod shipping;

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use self::clippy::{Build, Hit, Target};
use self::features::MissingFeatures;
use self::lookups::Tokens;
use crate::Report;
use crate::report::display_path;
use crate::source::{Fault, Source, WAIVER};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// Lints `parts` of a crate: `.rs` files, folders, or the manifest itself for all of it.
pub(crate) fn lint(
    manifest: &Path,
    parts: &BTreeSet<PathBuf>,
    report: &mut Report,
) -> Result<(), String> {
    let Build { targets, hits, libraries } =
        clippy::run(manifest).map_err(|cause| about(manifest, &cause))?;
    let mut paths = BTreeSet::new();
    for part in parts {
        let covered = if part == manifest {
            files_of_crate(manifest, &targets)
        } else {
            files_of_module(part, &targets)
        };
        if covered.is_empty() {
            let cause = "Clippy did not see it: no library or program compiles it by default";
            report.errors.push(about(part, cause));
        }
        paths.extend(covered);
    }
    // They are read as they are, because the compiler's offsets count a byte-order mark.
    let texts = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let files = paths.iter().zip(&texts).map(|(path, text)| File::new(path, text, &hits));
    let files = Vec::from_iter(files);

    let missing = MissingFeatures::in_build(&libraries);
    let mut names_maths_crate = false;
    for file in &files {
        let mut faults = missing.named_in(file.code);
        names_maths_crate |= !faults.is_empty();
        faults.extend(file.faults(&files));
        file.report(faults, report);
    }
    if !names_maths_crate {
        let text = read(manifest)?;
        let source = Source::new(manifest, &text);
        report.warnings.extend(missing.in_manifest(&text).and_then(|fault| source.finding(fault)));
    }

    let is_linted = |target: &&Target| target.files.iter().any(|file| paths.contains(file));
    for library in targets.iter().filter(is_linted).filter(|target| !target.is_program) {
        // A crate that the named one uses is part of that one's module.
        if library.manifest == manifest || targets.iter().all(|it| it.manifest != manifest) {
            report_shipped_features(&library.manifest, report)?;
        }
    }
    Ok(())
}

fn about(path: &Path, cause: &str) -> String {
    format!("{}: {cause}", display_path(path).display())
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| about(path, &error.to_string()))
}

fn report_shipped_features(manifest: &Path, report: &mut Report) -> Result<(), String> {
    let text = read(manifest)?;
    let changes = shipping::compare(manifest, &text).map_err(|cause| about(manifest, &cause))?;
    // TOML's comment signs become slashes, which is how `Source` knows a comment.
    let with_slashes = text.replace('#', "/");
    let mut waivers = Source::new(manifest, &with_slashes);
    for comment in waiver_comments(&text, "#") {
        waivers.read_comment(comment);
    }
    let source = Source::new(manifest, &text);
    let unwaived = |faults: Vec<Fault>| {
        let faults = faults.into_iter().filter(|fault| !waivers.is_waived(fault.offset));
        Vec::from_iter(faults.filter_map(|fault| source.finding(fault)))
    };
    report.findings.extend(unwaived(changes.findings));
    report.warnings.extend(unwaived(changes.warnings));
    Ok(())
}

/// The crate and the workspace members that it uses. A program beside a library is left out:
/// it is the game's front end, where I/O belongs.
fn files_of_crate<'t>(manifest: &Path, targets: &'t [Target]) -> Vec<&'t PathBuf> {
    let holds_rules = |target: &&Target| {
        let is_named = target.manifest == manifest;
        let is_ours = matches!(target.name.as_str(), "sameluck" | "sameluck_rng");
        let is_its_library =
            |other: &Target| !other.is_program && (other.manifest == target.manifest || !is_named);
        let is_front_end = target.is_program && targets.iter().any(is_its_library);
        !is_front_end && (!is_ours || is_named)
    };
    targets.iter().filter(holds_rules).flat_map(|target| &target.files).collect()
}

/// A folder's files, or a file and the modules below it.
fn files_of_module<'t>(part: &Path, targets: &'t [Target]) -> Vec<&'t PathBuf> {
    let is_folder = part.is_dir();
    let folder = if is_folder {
        part.to_owned()
    } else if ["lib.rs", "main.rs", "mod.rs"].iter().any(|root| part.ends_with(root)) {
        part.with_file_name("")
    } else {
        part.with_extension("")
    };
    let owners = targets.iter().filter(|target| is_folder || target.files.contains(part));
    let files = owners.flat_map(|target| &target.files);
    files.filter(|file| *file == part || file.starts_with(&folder)).collect()
}

/// A linted file, and what Clippy found in it.
struct File<'a> {
    path: &'a Path,
    code: &'a str,
    tokens: Tokens<'a>,
    /// The offset of each banned item in `code`, and its path.
    hits: Vec<(usize, &'a str)>,
}

impl<'a> File<'a> {
    fn new(path: &'a Path, saved: &'a str, hits: &'a [Hit]) -> Self {
        let code = saved.trim_start_matches(BYTE_ORDER_MARK);
        let skipped = saved.len() - code.len();
        let own_hits = hits.iter().filter(|hit| hit.file == path);
        let hits = own_hits.map(|hit| (hit.offset.saturating_sub(skipped), hit.item.as_str()));
        Self { path, code, tokens: Tokens::of(code), hits: hits.collect() }
    }

    /// The offsets at which it names a hash table's type.
    fn tables(&self) -> impl Iterator<Item = usize> {
        self.hits.iter().filter(|(_, item)| banned::is_table(item)).map(|&(offset, _)| offset)
    }

    /// Its hits, without those that the linted `files` show to be harmless or reported elsewhere.
    fn faults(&self, files: &[Self]) -> Vec<Fault> {
        let is_only_looked_into = |offset| {
            let name = self.tokens.name_of_table(offset);
            name.is_some_and(|name| files.iter().all(|file| file.tokens.only_looks_into(name)))
        };
        let tables = Vec::from_iter(self.tables().filter(|&it| !self.tokens.is_import(it)));
        let has_harmless_imports =
            !tables.is_empty() && tables.iter().copied().all(is_only_looked_into);
        let names_tables = files.iter().any(|file| file.tables().next().is_some());
        let is_fault = |&&(offset, item): &&(usize, &str)| {
            if banned::is_table(item) {
                let is_harmless_import = has_harmless_imports && self.tokens.is_import(offset);
                !is_harmless_import && !is_only_looked_into(offset)
            } else if banned::is_iteration(item) {
                // A table that is named has one finding, at its type.
                !names_tables
            } else if item.ends_with("Hash::hash") {
                // An implementation of `Hash`, derived or not, only passes on its hasher.
                self.code.get(offset..).is_some_and(|call| call.starts_with("hash(&mut"))
            } else {
                true
            }
        };
        let explain = |&(offset, item): &(usize, &str)| {
            let rule = banned::rule_for(item)?;
            let message = if banned::is_hashing(item) {
                format!("`{item}` gives other hashes on other platforms; mix the bits yourself")
            } else {
                rule.explain(item)
            };
            Some(Fault { offset, rule, message })
        };
        self.hits.iter().filter(is_fault).filter_map(explain).collect()
    }

    fn report(&self, mut faults: Vec<Fault>, report: &mut Report) {
        let mut source = Source::new(self.path, self.code);
        let comments = waiver_comments(self.code, "//");
        faults.extend(comments.filter_map(|comment| source.read_comment(comment)));
        report.findings.extend(faults.into_iter().filter_map(|fault| source.finding(fault)));
        report.files += 1;
    }
}

fn waiver_comments(text: &str, opening: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(WAIVER).filter_map(move |(index, _)| {
        let before = text[..index].trim_end_matches([' ', '\t']).strip_suffix(opening)?;
        // After an odd number of quotes on its line, it is inside a string.
        let code = before.rsplit('\n').next()?.replace("'\"'", "").replace("\\\"", "");
        let end = text[index..].find(['\r', '\n']).map_or(text.len(), |length| index + length);
        code.matches('"').count().is_multiple_of(2).then_some(before.len()..end)
    })
}
