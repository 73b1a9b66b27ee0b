//! Maths and physics crates, which give the same bits on every platform only with certain features.

use std::collections::BTreeSet;

use crate::Rule;
use crate::source::Fault;

/// A library that Cargo compiled, and the features that it had.
pub(super) struct Library {
    pub name: String,
    pub features: BTreeSet<String>,
}

struct Requirement {
    /// The crate as code names it.
    name: &'static str,
    /// What its user turns on.
    features: &'static str,
    /// The crate that does the maths, and the features that this must end up with.
    effect: (&'static str, &'static [&'static str]),
}

const fn physics(name: &'static str) -> Requirement {
    let effect = (name, &["enhanced-determinism"] as &[_]);
    Requirement { name, features: "feature `enhanced-determinism`", effect }
}

/// Those that turn on the features of others come first.
const REQUIREMENTS: [Requirement; 10] = [
    physics("rapier2d"),
    physics("rapier2d_f64"),
    physics("rapier3d"),
    physics("rapier3d_f64"),
    physics("parry2d"),
    physics("parry2d_f64"),
    physics("parry3d"),
    physics("parry3d_f64"),
    // Its feature `libm` has no effect beside `std`.
    Requirement {
        name: "nalgebra",
        features: "feature `libm-force`",
        effect: ("simba", &["libm_force"]),
    },
    // Its SIMD code adds in another order than the scalar code that WebAssembly gets.
    Requirement {
        name: "glam",
        features: "features `libm` and `scalar-math`",
        effect: ("glam", &["libm", "scalar-math"]),
    },
];

/// The crates of a build that lack their features.
pub(super) struct MissingFeatures(Vec<&'static Requirement>);

impl MissingFeatures {
    pub fn in_build(libraries: &[Library]) -> Self {
        let is_unmet = |Requirement { name, effect: (worker, features), .. }: &&Requirement| {
            let lacks_one = |it: &Library| features.iter().any(|&one| !it.features.contains(one));
            libraries.iter().any(|it| it.name == *name)
                && libraries.iter().any(|it| it.name == *worker && lacks_one(it))
        };
        Self(REQUIREMENTS.iter().filter(is_unmet).collect())
    }

    /// A fault where a file first names each of them.
    pub fn named_in(&self, code: &str) -> Vec<Fault> {
        self.0
            .iter()
            .filter_map(|requirement| Some(requirement.fault(first_use(code, requirement.name)?)))
            .collect()
    }

    /// For rules that name none of them, and may still reach one through another crate.
    pub fn in_manifest(&self, manifest: &str) -> Option<Fault> {
        let requirement = self.0.first()?;
        let offset = manifest.find(&requirement.name.replace('_', "-"));
        let mut fault = requirement.fault(offset.or(manifest.find("[dependencies")).unwrap_or(0));
        fault.message += " if the rules use it, even through another crate";
        Some(fault)
    }
}

impl Requirement {
    fn fault(&self, offset: usize) -> Fault {
        let rule = Rule::InexactMath;
        let remedy = format!("turn on its {} in Cargo.toml", self.features);
        Fault { offset, rule, message: rule.explain_with(self.name, &remedy) }
    }
}

/// Where `name` first begins a path or is given another name, outside a line comment.
fn first_use(code: &str, name: &str) -> Option<usize> {
    code.match_indices(name).map(|(index, _)| index).find(|&index| {
        let after = &code[index + name.len()..];
        let line = code[..index].rsplit('\n').next().unwrap_or_default();
        (after.starts_with("::") || after.starts_with(" as "))
            && !line.ends_with(|last: char| last.is_alphanumeric() || last == '_')
            && !line.contains("//")
    })
}
