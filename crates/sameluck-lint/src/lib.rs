//! Finds chance, time and the outside world in a game's rules and bots, without running them.
//!
//! [`lint`] takes files, folders and crates. JavaScript and TypeScript are analysed here, with all
//! that they import; Rust goes through Clippy, which must be installed.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let file = folder.path().join("rules.ts");
//! std::fs::write(&file, "export const roll = () => Math.random();")?;
//!
//! let report = sameluck_lint::lint(&[file]);
//! assert_eq!(report.findings[0].rule, sameluck_lint::Rule::Random);
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! Each [`Finding`] names the [`Rule`] that a line breaks. A comment `// sameluck-allow: reason` on
//! that line, or alone above it, waives it. Code passes if its [`Report`] has neither findings nor
//! errors.

mod inputs;
mod js;
mod report;
mod rust;
mod source;

use std::path::PathBuf;

pub use report::{Finding, Report, Rule};

/// Lints files, folders and crates, and what they import. The order of the report is fixed.
pub fn lint(paths: &[PathBuf]) -> Report {
    let mut report = Report::default();
    let inputs = inputs::sort_by_language(paths, &mut report.errors);
    js::lint(inputs.scripts, &mut report);
    for (manifest, parts) in &inputs.crates {
        if let Err(error) = rust::lint(manifest, parts, &mut report) {
            report.errors.push(error);
        }
    }
    report.findings.sort();
    // One line with the same fault twice needs one fix, or one waiver.
    report.findings.dedup_by(|a, b| (&a.file, a.line, &a.message) == (&b.file, b.line, &b.message));
    report.warnings.sort();
    report.errors.sort();
    report.errors.dedup();
    report
}
