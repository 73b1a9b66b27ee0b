//! The lint on small projects written to temporary folders.
//!
//! A line that must be rejected ends in `//~` and the names of the rules; every other must pass.

mod allowed;
mod projects;
mod rejected;
mod rust;
mod sealed;
mod sorting;

use std::fs;
use std::path::PathBuf;

use sameluck_lint::Report;

struct Project {
    _folder: tempfile::TempDir,
    root: PathBuf,
    expected: Vec<String>,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("my game");
        let mut expected = Vec::new();
        for (name, text) in files {
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
            for (line, number) in text.lines().zip(1..) {
                let rules = line.split_once("//~").map_or("", |(_, rules)| rules);
                expected
                    .extend(rules.split_whitespace().map(|rule| format!("{name}:{number} {rule}")));
            }
        }
        expected.sort();
        Self { _folder: folder, root, expected }
    }

    fn lint(&self, names: &[&str]) -> Report {
        sameluck_lint::lint(&names.iter().map(|name| self.root.join(name)).collect::<Vec<_>>())
    }

    fn places(&self, report: &Report) -> Vec<String> {
        let places = report.findings.iter().map(|finding| {
            let file = std::path::Path::new(&finding.file).strip_prefix(&self.root).unwrap();
            format!("{}:{} {}", file.display(), finding.line, finding.rule.name())
        });
        let mut places: Vec<_> = places.collect();
        places.sort();
        places
    }

    /// Lints `names`, and requires exactly the marked findings.
    #[track_caller]
    fn expect(&self, names: &[&str]) -> Report {
        let report = self.lint(names);
        assert_eq!(report.errors, [""; 0]);
        assert_eq!(self.places(&report), self.expected, "{:#?}", report.findings);
        report
    }
}

#[track_caller]
fn script(text: &str) -> Report {
    Project::new(&[("game.ts", text)]).expect(&["game.ts"])
}
