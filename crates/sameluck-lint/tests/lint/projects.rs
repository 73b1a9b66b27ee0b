//! Imports, packages, folders, and input that cannot be linted.

use crate::{Project, script};

#[test]
fn imports_are_followed_through_cycles() {
    let game = r#"
        import { roll, SEEN } from "./dice.js";
        import "./board";
        import levels from "./levels.json" with { type: "json" };
        export * from "./bots";
        const late = () => import("./late.mjs");
        export const step = () => SEEN.push(roll()); //~ module-state"#;
    let report = Project::new(&[
        ("game.ts", game),
        ("dice.ts", "import './game';\nexport const SEEN = [], roll = Math.random; //~ random"),
        ("board/index.js", "innerWidth; //~ screen"),
        ("bots.ts", "Date.now(); //~ time"),
        ("late.mjs", "fetch(''); //~ network"),
        ("levels.json", "{}"),
        ("ui.ts", "document.title;"),
    ])
    .expect(&["game.ts", "./game.ts"]);
    assert_eq!(report.files, 5);
    assert!(report.findings.is_sorted_by_key(|finding| (&finding.file, finding.line)));
}

#[test]
fn only_the_used_parts_of_a_package_count() {
    let game = r#"
        import { clamp, sample, vec, Timer } from "kit";
        import noisy from "noisy"; // sameluck-allow: it is always given a generator
        import old from "old";
        export const step = () => [clamp(), sample(), vec.length(), new Timer(), noisy(), old()];"#;
    let index = r#"
        import "./numbers.js";
        import "./polyfill.js";
        export * from "./numbers.js";
        export { default as debounce } from "./debounce.js";
        import * as vec from "./vec.js";
        function Timer() {}
        Timer.prototype.start = () => Date.now(); //~ time
        function Unused() {}
        Unused.prototype.start = () => Date.now();
        export { vec, Timer, Unused };"#;
    let numbers = "
        const unit = () => Math.random(), //~ random
            now = () => Date.now();
        export const clamp = () => 1, sample = () => unit(), stamp = () => now();";
    let vec = "
        export function length() { return Math.hypot(); } //~ inexact-math
        export function angle() { return Math.atan2(); }";
    let report = Project::new(&[
        ("game.js", game),
        ("node_modules/kit/index.js", index),
        ("node_modules/kit/numbers.js", numbers),
        ("node_modules/kit/vec.js", vec),
        ("node_modules/kit/polyfill.js", "export {}; window.kit = 1; //~ environment"),
        ("node_modules/kit/debounce.js", "import 'gone'; export default () => setTimeout();"),
        ("node_modules/noisy/index.js", "export default () => Math.random();"),
        ("node_modules/old/index.js", "const f = require('./f'); module.exports = f;"),
        ("node_modules/old/f.js", "module.exports = () => performance.now(); //~ time"),
    ])
    .expect(&["game.js"]);
    assert!(report.findings[0].message.ends_with("game.js:2)"), "{}", report.findings[0]);
}

#[test]
fn a_folder_is_searched_without_its_tests_and_dependencies() {
    let skipped = "Date.now();";
    let project = Project::new(&[
        ("rules/a.js", "Date.now(); //~ time"),
        ("rules/deep/b.tsx", "<b>{Date.now()}</b>; //~ time"),
        ("rules/a.test.js", skipped),
        ("rules/tests/c.js", skipped),
        ("rules/node_modules/x/index.js", skipped),
        ("rules/.cache/d.js", skipped),
        ("rules/notes.txt", skipped),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(&project.root, project.root.join("rules/loop")).unwrap();
    assert_eq!(project.expect(&["rules"]).files, 2);
    assert_eq!(project.lint(&["rules/a.test.js"]).findings.len(), 1);
}

#[test]
fn what_cannot_be_linted_is_an_error_and_the_rest_is_still_linted() {
    let project = Project::new(&[
        ("broken.js", "\nlet = = 1;"),
        ("imports.js", "\n\nimport './gone.js';\nDate.now(); //~ time"),
        ("docs/notes.txt", ""),
        ("alone.rs", ""),
    ]);
    let report =
        project.lint(&["broken.js", "imports.js", "docs", "docs/notes.txt", "gone.js", "alone.rs"]);
    assert_eq!(project.places(&report), project.expected);
    let expected = [
        "alone.rs: Clippy lints crates",
        "broken.js:2:7: syntax error",
        "notes.txt: not a JavaScript, TypeScript or Rust file",
        "docs: holds no JavaScript",
        "gone.js: no such file or folder",
        "imports.js:3:1: cannot import \"./gone.js\": no such file",
    ];
    assert_eq!(report.errors.len(), expected.len(), "{:#?}", report.errors);
    for (error, cause) in report.errors.iter().zip(expected) {
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn utf16_reads_like_utf8() {
    let text = "\u{FEFF}// é\r\nDate.now(); //~ time\r\n";
    let project = Project::new(&[("game.js", text)]);
    project.expect(&["game.js"]);
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(project.root.join("game.js"), bytes).unwrap();
    project.expect(&["game.js"]);
}

#[test]
fn deep_nesting_and_long_chains_of_aliases() {
    script(&format!("x = {}Math{}.random; //~ random", "(".repeat(9000), ")".repeat(9000)));
    script(&format!("x = Date{}; //~ time", "+a".repeat(50_000)));
    let aliases: String = (0..3000).map(|n| format!("const m{} = m{n};\n", n + 1)).collect();
    script(&format!("const m0 = Math;\n{aliases}m3000.random(); //~ random"));
    script("var a = b, b = a; a ** b; Math[a]; list.sort(a); //~ inexact-math untraceable");
}
