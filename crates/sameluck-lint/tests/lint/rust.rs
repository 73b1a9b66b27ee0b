//! Rust, through Clippy, on crates without dependencies.

use crate::Project;

const MANIFEST: &str = "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]\n";

#[test]
fn each_kind_is_rejected_whatever_the_crate_allows_or_denies() {
    let rules = r#"#![allow(clippy::all)]
        #![deny(warnings, missing_docs)]
        use std::collections::HashMap as Map; //~ hash-order
        use std::time::Instant;
        thread_local!(static COUNT: u8 = 0); //~ module-state
        static ID: std::sync::atomic::AtomicU32 = //~ module-state
            unsafe { std::mem::zeroed() };
        macro_rules! now { () => { Instant::now() } } //~ time
        pub fn step(x: f64, y: f32) {
            now!();
            std::time::SystemTime::now(); //~ time
            std::hash::RandomState::new(); //~ random
            std::thread::spawn(|| ()); //~ thread
            std::thread::sleep(Default::default()); //~ timer
            std::env::var("LEVEL"); //~ environment
            std::fs::read("save"); //~ storage
            std::io::stdin(); //~ storage
            let _: Option<std::net::TcpStream> = None; //~ network
            x.sin(); //~ inexact-math
            [y].map(f32::exp); //~ inexact-math
            x.ln(); // sameluck-allow: only shown
            // sameluck-allow: only shown
            x.ln();
            x.cos(); let _ = "// sameluck-allow: in a string"; //~ inexact-math
        }
        struct Angle;
        impl Angle { fn sin(&self) {} }
        pub fn exact(x: f64) -> f64 {
            static TABLE: std::sync::LazyLock<u8> = std::sync::LazyLock::new(|| 1);
            let _ = (Angle.sin(), std::collections::BTreeMap::<u8, u8>::new(), "Instant::now()");
            x.sqrt().floor().abs().mul_add(x, f64::from(2_u32.pow(3)))
        }
        #[test]
        fn timed() { Instant::now(); }"#;
    let own_settings = "disallowed-methods = [\"f64::sqrt\"]\n";
    let project = Project::new(&[
        ("Cargo.toml", MANIFEST),
        ("clippy.toml", own_settings),
        ("build.rs", "fn main() { std::env::var(\"OUT_DIR\").unwrap(); }"),
        ("src/lib.rs", &format!("\u{FEFF}{}", rules.replace('\n', "\r\n"))),
        ("src/main.rs", "fn main() { std::env::args(); }"),
    ]);
    let report = project.expect(&["."]);
    let sine = report.findings.iter().find(|finding| finding.message.contains("f64::sin")).unwrap();
    assert!(sine.message.contains("`libm`") && sine.source.starts_with("x.sin();"), "{sine}");
    assert_eq!(sine.column, 15);
    assert_eq!(std::fs::read_to_string(project.root.join("clippy.toml")).unwrap(), own_settings);
    // A second run must not be silenced by Cargo's cache.
    project.expect(&["Cargo.toml"]);
    assert_eq!(project.places(&project.lint(&["src/main.rs"])), ["src/main.rs:1 environment"]);
}

#[test]
fn a_file_stands_for_its_module_and_a_crate_for_the_members_that_it_uses() {
    let manifest = format!("{MANIFEST}[dependencies]\nphysics.path = \"physics\"\n");
    let sine = "pub fn f(x: f64) -> f64 { x.sin() } //~ inexact-math";
    let project = Project::new(&[
        ("Cargo.toml", &manifest),
        ("src/lib.rs", "mod rules; mod ui;"),
        ("src/rules.rs", "mod bots;"),
        ("src/rules/bots.rs", sine),
        ("src/ui.rs", sine),
        ("src/orphan.rs", ""),
        ("physics/Cargo.toml", "[package]\nname = \"physics\"\nedition = \"2024\"\n"),
        ("physics/src/lib.rs", sine),
    ]);
    project.expect(&["."]);
    for part in ["src/rules.rs", "src/rules"] {
        assert_eq!(project.places(&project.lint(&[part])), ["src/rules/bots.rs:1 inexact-math"]);
    }
    let errors = project.lint(&["src/orphan.rs"]).errors;
    assert!(errors[0].contains("orphan.rs: Clippy did not see it"), "{errors:?}");
}

#[test]
fn a_crate_that_does_not_compile_is_an_error() {
    let project =
        Project::new(&[("Cargo.toml", MANIFEST), ("src/lib.rs", "pub fn f() -> u8 { missing }")]);
    let errors = project.lint(&["."]).errors;
    assert!(errors[0].contains("cannot find value `missing`"), "{errors:?}");
}

/// The crates here have only the names and the features of the real ones.
#[test]
fn maths_crates_need_the_features_that_make_them_deterministic() {
    let lint = |[glam, nalgebra, rapier]: [&str; 3], rules: &str| {
        let game = format!(
            "{MANIFEST}[dependencies]
            glam = {{ path = 'glam', features = [{glam}] }}
            nalgebra = {{ path = 'nalgebra', features = [{nalgebra}] }}
            rapier2d-f64 = {{ path = 'rapier', features = [{rapier}] }}"
        );
        let forcing = |name: &str, feature: &str| {
            let rest = "= ['simba/libm_force']\nlibm = []\n[dependencies]\nsimba.path = '../simba'";
            package(name, &format!("[features]\n{feature} {rest}"))
        };
        let project = Project::new(&[
            ("Cargo.toml", &game),
            ("src/lib.rs", rules),
            ("glam/Cargo.toml", &package("glam", "[features]\nlibm = []\nscalar-math = []")),
            ("nalgebra/Cargo.toml", &forcing("nalgebra", "libm-force")),
            ("rapier/Cargo.toml", &forcing("rapier2d-f64", "enhanced-determinism")),
            ("simba/Cargo.toml", &package("simba", "[features]\nlibm_force = []")),
            ("glam/src/lib.rs", "pub struct Vec2;"),
            ("nalgebra/src/lib.rs", ""),
            ("rapier/src/lib.rs", "pub struct World;"),
            ("simba/src/lib.rs", ""),
        ]);
        let report = project.lint(&["src"]);
        assert_eq!(report.errors, [""; 0]);
        [report.findings, report.warnings].map(|all| {
            let remedy = |message: &str| message.split_once("turn on its ").unwrap().1.to_owned();
            Vec::from_iter(all.iter().map(|it| format!("{}: {}", it.line, remedy(&it.message))))
        })
    };
    let rules = "// glam::Vec2\nuse glam::Vec2;\nuse nalgebra as na;\nuse rapier2d_f64::World;";
    let [findings, warnings] = lint(["'libm'", "'libm'", ""], rules);
    let expected = [
        "2: features `libm` and `scalar-math` in Cargo.toml",
        "3: feature `libm-force` in Cargo.toml",
        "4: feature `enhanced-determinism` in Cargo.toml",
    ];
    assert_eq!((findings, warnings), (expected.map(String::from).to_vec(), Vec::new()));

    // Rapier's feature does nalgebra's work too.
    let physics_only = ["", "", "'enhanced-determinism'"];
    let sound = lint(["'libm', 'scalar-math'", "", physics_only[2]], rules);
    let waived = lint(physics_only, "use glam::Vec2; // sameluck-allow: only drawn");
    assert_eq!([sound, waived].concat().concat(), [""; 0]);
    let [findings, warnings] = lint(physics_only, "");
    assert!(findings.is_empty() && warnings[0].starts_with("6: features `libm`"), "{warnings:?}");
}

fn package(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}")
}

#[test]
fn hashers_that_differ_by_platform_are_rejected_under_any_name() {
    let manifest = format!("{MANIFEST}[dependencies]\nrustc-hash.path = 'fx'\n");
    let aliases = "pub type FxHashMap<K, V> = std::collections::HashMap<K, V>;
        pub type Unlisted = std::collections::HashSet<u8>;";
    let lint = |rules| {
        let project = Project::new(&[
            ("Cargo.toml", &manifest),
            ("src/lib.rs", rules),
            ("fx/Cargo.toml", &package("rustc-hash", "")),
            ("fx/src/lib.rs", aliases),
        ]);
        project.expect(&["src"]);
    };
    lint(
        "use std::hash::{Hash, Hasher};
        #[derive(Hash)]
        pub struct Cell(u8);
        pub fn step(other: &mut impl Hasher) {
            let map: rustc_hash::FxHashMap<u8, u8> = Default::default(); //~ hash-order
            map.values().next();
            let hasher = std::collections::hash_map::DefaultHasher::new(); //~ hash-order
            vec![1].hash(&mut *other); //~ hash-order
        }",
    );
    lint(
        "pub fn step(set: rustc_hash::Unlisted) {
            set.contains(&1);
            set.iter().next(); //~ hash-order
            for _ in set {} //~ hash-order
        }",
    );
}

#[test]
fn a_hash_table_passes_only_if_nothing_can_see_its_order() {
    let harmless = "use std::collections::{HashMap, HashSet};
        mod other;
        pub struct Maze { seen: HashSet<(u8, u8)>, costs: HashMap<u8, u8> }
        pub fn setup() -> Maze {
            let mut seen: HashSet<_> = HashSet::new();
            seen.insert((0, 0)); // The start is seen.
            Maze { costs: HashMap::from([(1, 2)]), seen }
        }
        pub fn step(maze: &Maze) -> bool { maze.seen.contains(&(maze.costs[&1], 0)) }";
    let ordered = r#"use std::collections::HashSet; //~ hash-order
        pub struct Board { pub(crate) cells: Vec<HashSet<u8>> } //~ hash-order
        pub fn step(list: &mut Vec<u8>) {
            let looped = HashSet::from([1]); //~ hash-order
            for _ in &looped {}
            let passed = HashSet::from([1]); //~ hash-order
            Extend::extend(list, passed,);
            let printed = HashSet::from([1]); //~ hash-order
            format!("http://{printed:?}");
            let first = HashSet::from([1]).into_iter().next(); //~ hash-order
        }"#;
    Project::new(&[("Cargo.toml", MANIFEST), ("src/lib.rs", harmless), ("src/other.rs", ordered)])
        .expect(&["."]);
}

/// The crates here have only the names and the features of the real ones.
#[test]
fn a_feature_that_the_games_program_turns_on_in_the_rules_is_rejected() {
    let lint = |waiver: &str, program_features: &str| {
        let uses_maths = "num-traits = { path = '../num-traits', features = ['libm'] }";
        let rules = format!(
            "[features]\nhard = []\n[dependencies]\nrand_distr.path = '../distr' {waiver}\n"
        );
        let game = format!(
            "[dependencies]\nrules = {{ path = '../rules', features = ['hard'] }}
            num-traits = {{ path = '../num-traits', features = [{program_features}] }}"
        );
        let project = Project::new(&[
            ("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['rules', 'game']"),
            ("rules/Cargo.toml", &package("rules", &rules)),
            ("rules/src/lib.rs", ""),
            ("game/Cargo.toml", &package("game", &game)),
            ("game/src/main.rs", "fn main() { std::env::args(); }"),
            ("distr/Cargo.toml", &package("rand_distr", &format!("[dependencies]\n{uses_maths}"))),
            ("distr/src/lib.rs", ""),
            ("num-traits/Cargo.toml", &package("num-traits", "[features]\nlibm = []\nstd = []")),
            ("num-traits/src/lib.rs", ""),
        ]);
        let report = project.lint(&["rules"]);
        assert_eq!(report.errors, [""; 0]);
        assert!(report.warnings[0].message.contains("the rules' feature `hard`"));
        assert!(project.places(&project.lint(&["."])).iter().all(|it| !it.contains("main.rs")));
        project.places(&report)
    };
    assert_eq!(lint("", "'std'"), ["rules/Cargo.toml:7 inexact-math"]);
    assert_eq!(lint("", ""), [""; 0]);
    assert_eq!(lint("# sameluck-allow: only whole numbers are drawn", "'std'"), [""; 0]);
}
