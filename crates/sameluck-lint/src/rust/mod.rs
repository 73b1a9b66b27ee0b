//! The Rust lint: Clippy's findings, narrowed to the code that was named.

mod banned;
mod clippy;
mod features;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use self::clippy::{Build, Hit, Target};
use self::features::MissingFeatures;
use crate::Report;
use crate::report::display_path;
use crate::source::{Fault, Source, WAIVER};

/// Lints `parts` of a crate: `.rs` files, folders, or the manifest itself for all of it.
pub(crate) fn lint(
    manifest: &Path,
    parts: &BTreeSet<PathBuf>,
    report: &mut Report,
) -> Result<(), String> {
    let named = |path: &Path, cause: &str| format!("{}: {cause}", display_path(path).display());
    let Build { targets, hits, libraries } =
        clippy::run(manifest).map_err(|cause| named(manifest, &cause))?;
    let mut files = BTreeSet::new();
    for part in parts {
        let covered = if part == manifest {
            files_of_crate(manifest, &targets)
        } else {
            files_of_module(part, &targets)
        };
        if covered.is_empty() {
            let cause = "Clippy did not see it: no library or program compiles it by default";
            report.errors.push(named(part, cause));
        }
        files.extend(covered);
    }
    let (missing, mut is_named) = (MissingFeatures::in_build(&libraries), false);
    for file in files {
        // Read as it is, because the compiler's offsets count a byte-order mark.
        let text = fs::read_to_string(file).map_err(|error| named(file, &error.to_string()))?;
        let uses = missing.named_in(text.trim_start_matches('\u{FEFF}'));
        is_named |= !uses.is_empty();
        report_file(file, &text, &hits, uses, report);
    }
    if !is_named {
        let text =
            fs::read_to_string(manifest).map_err(|error| named(manifest, &error.to_string()))?;
        let source = Source::new(manifest, &text);
        report.warnings.extend(missing.in_manifest(&text).and_then(|fault| source.finding(fault)));
    }
    Ok(())
}

/// The crate and the workspace members that it uses. A program beside a library is left out:
/// it is the game's front end, where I/O belongs.
fn files_of_crate<'t>(manifest: &Path, targets: &'t [Target]) -> Vec<&'t PathBuf> {
    let holds_rules = |target: &&Target| {
        let is_ours = matches!(target.name.as_str(), "sameluck" | "sameluck_rng");
        let is_its_library =
            |other: &Target| other.manifest == target.manifest && !other.is_program;
        let is_front_end = target.is_program && targets.iter().any(is_its_library);
        !is_front_end && (!is_ours || target.manifest == manifest)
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

fn report_file(
    file: &Path,
    saved: &str,
    hits: &[Hit],
    mut faults: Vec<Fault>,
    report: &mut Report,
) {
    let text = saved.trim_start_matches('\u{FEFF}');
    let mut source = Source::new(file, text);
    faults.extend(waiver_comments(text).filter_map(|comment| source.read_comment(comment)));
    faults.extend(hits.iter().filter(|hit| hit.file == file).filter_map(|hit| {
        let rule = banned::rule_for(&hit.item)?;
        let offset = hit.offset.saturating_sub(saved.len() - text.len());
        Some(Fault { offset, rule, message: rule.explain(&hit.item) })
    }));
    report.findings.extend(faults.into_iter().filter_map(|fault| source.finding(fault)));
    report.files += 1;
}

fn waiver_comments(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    text.match_indices(WAIVER).filter_map(|(index, _)| {
        let before = text[..index].trim_end_matches([' ', '\t']).strip_suffix("//")?;
        // After an odd number of quotes on its line, it is inside a string.
        let code = before.rsplit('\n').next()?.replace("'\"'", "").replace("\\\"", "");
        let end = text[index..].find(['\r', '\n']).map_or(text.len(), |length| index + length);
        code.matches('"').count().is_multiple_of(2).then_some(before.len()..end)
    })
}
