//! Finding a game's files, and storing them.

use std::process::Command;

use super::*;

const IMPORTS: &str = r#"import { half } from "./lib/half.js"; import { Suit, type Unused } from "./lib/suit"; import type { Gone } from "./nowhere"; import words from "../words.json" with { type: "json" }; import { roll } from "@dice/box"; export { half };"#;
const BODY: &str = "state.result = [half(8), Suit.Spades, Suit[0], words, roll(6)];";
const RESULT: &str = r#"[4,1,"Hearts",["é"],12]"#;

fn sprawling_project(body: &str) -> TempDir {
    project(&[
        ("src/rules.ts", &rules_text(IMPORTS, body)),
        (
            "src/lib/half.ts",
            "import '../rules.ts';\r\n\r\nexport const half = (n: number) =>\r\n  n.valueOf() / 2;",
        ),
        ("src/lib/suit.ts", "\u{feff}export enum Suit { Hearts, Spades }\nexport type Unused = 1;"),
        ("words.json", r#"["é"]"#),
        (
            "node_modules/@dice/box/package.json",
            r#"{"exports": {"require": "./no.cjs", "import": "./esm/index.js"}}"#,
        ),
        ("node_modules/@dice/box/esm/index.js", "export * from './roll.js';"),
        (
            "node_modules/@dice/box/esm/roll.js",
            "\nexport const roll = (n) => (n ? 2 * n : Math.random());",
        ),
    ])
}

fn sprawling(body: &str) -> Source {
    Source::read(sprawling_project(body).path().join("src/rules.ts")).unwrap()
}

#[test]
fn imports_reach_typescript_json_and_packages() {
    assert_eq!(result_of(&*sprawling(BODY).on_engine(&PATIENT).unwrap()), RESULT);
}

#[test]
fn a_fault_names_the_imported_file() {
    for (body, place) in [
        ("half(null);", "(lib/half.ts:4)"),
        ("roll(0);", "(node_modules/@dice/box/esm/roll.js:2, called from rules.ts:7)"),
    ] {
        let rules = sprawling(body).on_engine(&PATIENT).unwrap();
        assert_stopped(&*rules, "go", Reason::RulesFailed, &[place]);
    }
}

#[test]
fn an_extension_may_be_in_capitals() {
    let text = rules_text("import four from './FOUR.JSON';", "state.result = four;");
    let source = read(&[("RULES.TS", &text), ("FOUR.JSON", "4")]).unwrap();
    assert_eq!(result_of(&*source.on_engine(&PATIENT).unwrap()), "4");
}

#[test]
fn the_whole_package_can_be_imported() {
    let top = r#"import { defineGame, createGenerator } from "sameluck"; defineGame;"#;
    let body = "state.result = createGenerator('mulberry32', '4711').int(1, 100);";
    assert_eq!(result_of(&*game(top, body, &PATIENT)), "37");
}

#[test]
fn the_stored_form_is_the_same_wherever_the_project_lies() {
    let bytes = sprawling(BODY).to_bytes();
    assert_eq!(bytes, sprawling(BODY).to_bytes());
    assert_ne!(bytes, sprawling(&BODY.replace('8', "9")).to_bytes());
    assert!(!String::from_utf8_lossy(&bytes).contains("__sameluck"));
    assert_eq!(
        result_of(&*Source::from_bytes(&bytes).unwrap().on_engine(&PATIENT).unwrap()),
        RESULT
    );

    let module = Source::wasm(sameluck_games::module("guess").unwrap());
    assert_eq!(Source::from_bytes(&module.to_bytes()).unwrap(), module);
    for length in [0, 16, 17, 18, bytes.len() - 1] {
        assert_says(&Source::from_bytes(&bytes[..length]).unwrap_err(), &["damaged"]);
    }
    assert_says(&Source::from_bytes(b"sameluck source\n\x02j").unwrap_err(), &["newer"]);
}

#[cfg(unix)]
#[test]
fn a_linked_package_is_stored_like_an_installed_one() {
    let folder = sprawling_project(BODY);
    let elsewhere = TempDir::new().unwrap();
    let link = folder.path().join("node_modules/@dice/box");
    let target = elsewhere.path().join("b");
    fs::rename(&link, &target).unwrap();
    std::os::unix::fs::symlink(target, link).unwrap();
    assert_eq!(Source::read(folder.path().join("src/rules.ts")).unwrap(), sprawling(BODY));
}

/// Databases hold bytes like these, so this text must never need a change.
#[test]
fn format_1_stays_readable() {
    let json = r#"{"modules":[
      {"file":"0-rules.js","label":"rules.ts","lines":[[0,40]],"code":
        "import { defineGame } from \"/sameluck/index.js\"; import { hypot } from \"/sameluck/math/index.js\"; import side from \"./1-side.js\"; export default defineGame({ id: \"old\", version: 1, setup: () => ({}), actions: () => [\"go\", \"fail\"], step(state, action) { if (action === \"fail\") throw 1; state.n = hypot(3, side); }, scores: () => null });"},
      {"file":"1-side.js","label":"side.ts","lines":[],"code":"export default 4;"}]}"#;
    let source = Source::from_bytes(format!("sameluck source\n\x01j{json}").as_bytes()).unwrap();
    let rules = source.on_engine(&PATIENT).unwrap();
    assert_eq!(result_of(&*rules), r#"{"n":5}"#);
    assert_says(&verify(&*rules, &["fail"]).unwrap_err(), &["(rules.ts:40)"]);
}

#[test]
fn the_browser_files_run_in_another_engine() {
    let source = sprawling(BODY);
    let folder = project(&[("package.json", r#"{"type":"module"}"#)]);
    let mut wanted = vec!["rules.js".to_owned()];
    while let Some(name) = wanted.pop() {
        let (media_type, bytes) = source.browser_file(&name).unwrap();
        assert!(media_type.starts_with("text/javascript"));
        fs::write(folder.path().join(name), &bytes).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        let imports = text.split("\"./").skip(1).map(|rest| rest.split('"').next().unwrap());
        wanted.extend(imports.filter(|name| !folder.path().join(name).exists()).map(str::to_owned));
    }
    let play = "import game, { half } from './rules.js'; const state = game.setup(); half(2);
        game.step(state, 'go'); console.log(JSON.stringify(state.result));";
    let mut node = Command::new("node");
    let output = node.args(["--input-type=module", "-e", play]).current_dir(&folder).output();
    assert_eq!(
        String::from_utf8_lossy(&output.expect("this test needs Node").stdout).trim(),
        RESULT
    );
    assert_eq!([source.browser_file("rules.wasm"), source.browser_file("../x.js")], [None, None]);

    let top = r#"export { defineGame } from "sameluck"; export { sin } from "sameluck/math";"#;
    let code = read(&[("rules.ts", top)]).unwrap().browser_file("0-rules.js").unwrap().1;
    let code = String::from_utf8(code).unwrap();
    assert!(
        code.contains(r#""/sameluck/index.js""#) && code.contains(r#""/sameluck/math/index.js""#)
    );
    let module = Source::wasm(*b"bytes");
    assert_eq!(module.browser_file("rules.wasm"), Some(("application/wasm", b"bytes".to_vec())));
    assert_eq!(module.browser_file("rules.js"), None);
}

#[test]
fn a_file_that_cannot_be_loaded_says_why() {
    let deep = format!("export default {}1{};", "[".repeat(20_000), "]".repeat(20_000));
    for (text, words) in [
        ("\nconst x: = 1;", &["rules.ts:2:", "syntax error"][..]),
        ("export let a;\nlet a;", &["rules.ts:2:", "already been declared"]),
        ("\n\nimport './gone.ts';", &["rules.ts:3:", "no such file"]),
        ("import 'node:fs';", &["rules.ts:1:", "part of Node"]),
        ("import 'left-pad';", &["is the package installed?"]),
        ("import 'sameluck/elements';", &["rules can use sameluck, sameluck/math"]),
        ("import 'old';", &["old/index.js", "CommonJS"]),
        ("module.exports = {};", &["rules.ts", "CommonJS"]),
        ("import './bad.json';", &["bad.json", "not JSON"]),
        ("import './style.css';", &["style.css", "not a JavaScript or TypeScript file"]),
        ("import { two } from './one.js'; two();", &["'two'", "'one.js'"]),
        ("import { tau } from 'sameluck/math'; tau();", &["'tau'", "'sameluck/math'"]),
        ("export const game = {};", &["default export"]),
        ("", &["default export"]),
        ("var score = 0; function tick() { score++; }", &["<script>", "sealPage"]),
        ("new Image(); export default {};", &["Image", "sealPage", "(rules.ts:1)"]),
        ("export default { id: 'x', version: 1 };", &["setup must be a function"]),
        (&deep, &["nest"]),
    ] {
        let source = read(&[
            ("rules.ts", text),
            ("one.js", "export const one = 1;"),
            ("bad.json", "{"),
            ("style.css", "a {}"),
            ("node_modules/old/index.js", "exports.old = require('./older');"),
        ]);
        assert_says(&source.and_then(|source| source.on_engine(&PATIENT)).err().unwrap(), words);
    }
    for name in ["gone.ts", "gone.wasm"] {
        assert_says(&Source::read(name).unwrap_err(), &[name, "no such file"]);
    }
    assert_says(&Source::read("index.html").unwrap_err(), &["sealPage"]);
    assert_says(&Source::read("rules.py").unwrap_err(), &[".js, .mjs, .ts, .mts or .wasm"]);
}

/// Node gets modules as scripts, and they must still behave as modules.
#[test]
fn imports_stay_live_and_cycles_work() {
    let top = r#"import anonymous, { count, bump as raise, all, early, "a b" as spaced } from "./hub.js"; import * as hub from "./hub.js"; import Shape, { again } from "./cycle.js";"#;
    let body = "const before = { count }; raise(); ((raise) => raise)(0);
        state.result = [before, count, hub.count, all.count, anonymous(), early, spaced, new Shape().n, again.count, Object.keys(hub)];";
    let rules = read(&[
        ("rules.ts", &rules_text(top, body)),
        ("hub.js", "export * from './count.js'; export * as all from './count.js'; export { early } from './cycle.js';
            const one = await 1; export { one as 'a b' }; export default function () { return this === undefined }"),
        ("count.js", "#!/usr/bin/env node\nexport let count = 0; export const bump = () => { count++ }; export default 5"),
        ("cycle.js", "import hoisted from './hub.js'; import * as again from './count.js'; export { again };
            export const early = hoisted(); export default class { n = typeof import.meta }"),
    ]);
    let expected = r#"[{"count":0},1,1,1,true,true,1,"object",1,["a b","all","bump","count","default","early"]]"#;
    assert_eq!(result_of(&*rules.unwrap().on_engine(&PATIENT).unwrap()), expected);
}
