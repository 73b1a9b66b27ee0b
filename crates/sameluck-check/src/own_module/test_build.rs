//! How Cargo built the test that is running.
//!
//! Cargo tells a running test nothing of its features. It does record them, in a file whose path
//! follows from that of the test's program.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Deserialize;

pub struct TestBuild {
    pub program: PathBuf,
    pub features: Vec<String>,
    /// Whether it was built with `--no-default-features`.
    pub lacks_defaults: bool,
    /// The argument that selects this test for `cargo test`, such as `--lib`.
    pub selector: String,
}

/// Each field is a list, as JSON text.
#[derive(Deserialize)]
struct Record {
    features: String,
    declared_features: String,
}

impl TestBuild {
    /// `None` if this program is not a test that Cargo has just built.
    pub fn find(package: &str) -> Option<Self> {
        let program = env::current_exe().ok()?;
        let (name, hash) = program.file_stem()?.to_str()?.rsplit_once('-')?;
        let above = program.parent()?.parent()?;
        // The second is where Cargo's newer layout keeps it.
        let folders =
            [above.join(format!(".fingerprint/{package}-{hash}")), above.join("fingerprint")];
        let files = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let (selector, file) = files
            .map(|entry| entry.path())
            .find_map(|file| Some((selector_of(&file, name)?, file)))?;
        let record: Record = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
        let features: Vec<String> = serde_json::from_str(&record.features).ok()?;
        let declared: Vec<String> = serde_json::from_str(&record.declared_features).ok()?;
        let has_default = |list: &[String]| list.iter().any(|feature| feature == "default");
        let lacks_defaults = has_default(&declared) && !has_default(&features);
        Some(Self { program, features, lacks_defaults, selector })
    }
}

/// A record is named like `test-lib-rules.json`.
fn selector_of(record: &Path, program_name: &str) -> Option<String> {
    let stem = record.file_name()?.to_str()?.strip_prefix("test-")?.strip_suffix(".json")?;
    let kinds = [("integration-test-", "test"), ("bin-", "bin"), ("example-", "example")];
    let named = kinds.into_iter().find_map(|(prefix, flag)| {
        stem.strip_prefix(prefix).map(|target| format!("--{flag}={target}"))
    });
    named.or_else(|| (stem.strip_prefix("lib-")? == program_name).then(|| "--lib".to_owned()))
}
