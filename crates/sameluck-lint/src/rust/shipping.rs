//! Features that the rules have in a game's program, and lack in their WebAssembly module.
//!
//! Cargo builds a dependency once for a whole program, with every feature that any crate asks for.
//! So a crate that only draws the game can change what the rules compute.

use std::path::Path;

use super::cargo::{self, Package};
use crate::Rule;
use crate::source::Fault;

/// A feature that changes the results of code that does not ask for it.
struct Hazard {
    package: &'static str,
    feature: &'static str,
    rule: Rule,
    /// What the feature does, and what to do about it.
    advice: &'static str,
}

const HAZARDS: [Hazard; 3] = [
    Hazard {
        package: "num-traits",
        feature: "std",
        rule: Rule::InexactMath,
        advice: "it then takes `exp`, `ln` and the like from the system; use `luck.normal`, \
                 `luck.exponential` or the `libm` crate in place of what is built on it",
    },
    Hazard {
        package: "rand",
        feature: "unbiased",
        rule: Rule::Random,
        advice: "it then draws other numbers from the same bits; turn it on for the rules too",
    },
    Hazard {
        package: "glam",
        feature: "fast-math",
        rule: Rule::InexactMath,
        advice: "it then rounds differently on each processor; turn it off",
    },
];

/// What the programs of a workspace change about one crate of rules. Offsets are in its manifest.
#[derive(Default)]
pub(super) struct Changes {
    pub findings: Vec<Fault>,
    pub warnings: Vec<Fault>,
}

/// Compares the module's build of a crate with that of the workspace members that use it.
pub(super) fn compare(manifest: &Path, manifest_text: &str) -> Result<Changes, String> {
    let module = cargo::tree(manifest, &["--target=wasm32-unknown-unknown"])?;
    let Some(rules) = module.first() else { return Ok(Changes::default()) };
    let users = cargo::tree(manifest, &["--workspace", "--invert", &rules.spec()])?;
    let selection = Vec::from_iter(users.iter().map(|user| format!("--package={}", user.spec())));
    let shipped = cargo::tree(manifest, &Vec::from_iter(selection.iter().map(String::as_str)))?;

    let gains = |package: &Package| -> Vec<&String> {
        let same = shipped.iter().find(|other| other.spec() == package.spec());
        let features = same.into_iter().flat_map(|same| &same.features);
        features.filter(|feature| !package.features.contains(*feature)).collect()
    };
    let mut changes = Changes::default();
    for Hazard { package, feature, rule, advice } in HAZARDS {
        let is_affected =
            |it: &&Package| it.name == package && gains(it).iter().any(|gain| *gain == feature);
        let Some(affected) = module.iter().find(is_affected) else { continue };
        // Without `libm` it has no such functions in the module, so the rules call none.
        if package == "num-traits" && !affected.features.contains("libm") {
            continue;
        }
        let leading_there =
            cargo::tree(manifest, &["--target=wasm32-unknown-unknown", "-i", &affected.spec()])?;
        let mut lines =
            leading_there.iter().filter_map(|it| dependency_in(manifest_text, &it.name));
        changes.findings.push(Fault {
            offset: lines.next().unwrap_or(0),
            rule,
            message: format!(
                "`{package}` gets its feature `{feature}` in the game's program, and not in the \
                 rules' module, so honest runs are rejected: {advice}"
            ),
        });
    }
    for feature in gains(rules) {
        changes.warnings.push(Fault {
            offset: dependency_in(manifest_text, feature).unwrap_or(0),
            rule: Rule::Environment,
            message: format!(
                "the game's program turns on the rules' feature `{feature}`, which their module \
                 lacks by default; if it changes play, make it an option"
            ),
        });
    }
    Ok(changes)
}

/// Where a manifest has `name` as a key, or as the last part of a table's heading.
fn dependency_in(manifest_text: &str, name: &str) -> Option<usize> {
    manifest_text.match_indices(name).map(|(index, _)| index).find(|&index| {
        let before = manifest_text[..index].trim_end_matches([' ', '\t']);
        let after = &manifest_text[index + name.len()..];
        before.ends_with(['\n', '.']) && after.starts_with([' ', '=', '.', ']'])
    })
}
