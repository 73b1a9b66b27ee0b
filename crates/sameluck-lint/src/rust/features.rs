//! Maths and physics crates, which give the same bits on every platform only with certain features.

use std::collections::BTreeSet;

use crate::Rule;
use crate::source::Fault;

/// A library that Cargo compiled, and the features that it had.
pub(super) struct Library {
    pub name: String,
    pub features: BTreeSet<String>,
}

struct Need {
    /// The crate as code names it.
    name: &'static str,
    /// What its user turns on.
    features: &'static str,
    /// The crate that does the maths, and the features that this must end up with.
    effect: (&'static str, &'static [&'static str]),
}

const fn physics(name: &'static str) -> Need {
    let effect = (name, &["enhanced-determinism"] as &[_]);
    Need { name, features: "feature `enhanced-determinism`", effect }
}

/// Those that turn on the features of others come first.
const NEEDS: [Need; 10] = [
    physics("rapier2d"),
    physics("rapier2d_f64"),
    physics("rapier3d"),
    physics("rapier3d_f64"),
    physics("parry2d"),
    physics("parry2d_f64"),
    physics("parry3d"),
    physics("parry3d_f64"),
    // Its feature `libm` has no effect beside `std`.
    Need { name: "nalgebra", features: "feature `libm-force`", effect: ("simba", &["libm_force"]) },
    // Its SIMD code adds in another order than the scalar code that WebAssembly gets.
    Need {
        name: "glam",
        features: "features `libm` and `scalar-math`",
        effect: ("glam", &["libm", "scalar-math"]),
    },
];

/// The crates of a build that lack their features.
pub(super) struct Unmet(Vec<&'static Need>);

impl Unmet {
    pub fn in_build(libraries: &[Library]) -> Self {
        let is_unmet = |Need { name, effect: (worker, features), .. }: &&Need| {
            let lacks_one = |it: &Library| features.iter().any(|&one| !it.features.contains(one));
            libraries.iter().any(|it| it.name == *name)
                && libraries.iter().any(|it| it.name == *worker && lacks_one(it))
        };
        Self(NEEDS.iter().filter(is_unmet).collect())
    }

    /// A fault where a file first names each of them.
    pub fn named_in(&self, code: &str) -> Vec<Fault> {
        self.0.iter().filter_map(|need| Some(need.fault(first_use(code, need.name)?))).collect()
    }

    /// For rules that name none of them, and may still reach one through another crate.
    pub fn in_manifest(&self, manifest: &str) -> Option<Fault> {
        let need = self.0.first()?;
        let place = manifest.find(&need.name.replace('_', "-"));
        let mut fault = need.fault(place.or(manifest.find("[dependencies")).unwrap_or(0));
        fault.message += " if the rules use it, even through another crate";
        Some(fault)
    }
}

impl Need {
    fn fault(&self, offset: usize) -> Fault {
        let (rule, remedy) =
            (Rule::InexactMath, format!("turn on its {} in Cargo.toml", self.features));
        Fault { offset, rule, message: rule.explain_with(self.name, &remedy) }
    }
}

/// Where `name` first begins a path or is given another name, outside a line comment.
fn first_use(code: &str, name: &str) -> Option<usize> {
    code.match_indices(name).map(|(index, _)| index).find(|&index| {
        let (before, after) = (&code[..index], &code[index + name.len()..]);
        let line = before.rsplit('\n').next().unwrap_or_default();
        (after.starts_with("::") || after.starts_with(" as "))
            && !line.ends_with(|last: char| last.is_alphanumeric() || last == '_')
            && !line.contains("//")
    })
}
