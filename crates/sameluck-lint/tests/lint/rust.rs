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
    let package = |name: &str, rest: &str| {
        format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}")
    };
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
