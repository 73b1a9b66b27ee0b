//! Sealed rules as a host sees them. `js/test/sealed.test.js` has what is inside the file.

use sameluck::host::Chance;
use sameluck::{Events, Options};

use super::*;

/// `top` is on line 1, and `body` on line 7.
pub(super) fn sealed(top: &str, body: &str, others: &[(&str, &str)]) -> Result<Source, Error> {
    let top = format!("import {{ sealGame }} from 'sameluck/sealed'; {top}");
    let text =
        rules_text(&top, body).replace("default {", "default sealGame({").replace("\n};", "\n});");
    read(&[&[("rules.ts", &*text)], others].concat())
}

const COUNTER: &[(&str, &str)] = &[(
    "node_modules/counter/index.js",
    "var n = 0, sin = Math.sin;\nexports.next = function (it) {\n  return it.valueOf() + n++ + sin(1);\n};",
)];

#[test]
fn each_game_has_fresh_modules_and_the_same_bytes_wherever_it_lies() {
    let build =
        || sealed("import { next } from 'counter';", "state.result = next(1);", COUNTER).unwrap();
    let source = build();
    assert!(source.is_sealed() && source == build());
    let stored = Source::from_bytes(&source.to_bytes()).unwrap();
    assert_eq!(stored.browser_file("rules.js"), source.browser_file("rules.js"));

    let mut host = stored.on_engine(&PATIENT).unwrap().open().unwrap();
    let mut chance = Chance::for_bot("", 0);
    let mut events = Events::default();
    for _ in 0..2 {
        host.setup(&Options::default(), &mut chance, &mut events).unwrap();
        host.step(&Json::text("go"), &mut chance, &mut events).unwrap();
        assert_eq!(host.view(0).unwrap().as_str(), "1.8414709848078965");
    }
}

#[test]
fn a_fault_names_the_users_file_and_line() {
    for (body, reason, words) in [
        ("throw new Error('the dragon woke');", Reason::RulesFailed, "woke (rules.ts:7)"),
        ("\n[2, 1].sort(() => { throw 'no'; });", Reason::RulesFailed, "(rules.ts:8)"),
        (
            "next(null);",
            Reason::RulesFailed,
            "(node_modules/counter/index.js:3, called from rules.ts:7)",
        ),
        ("document.title;", Reason::RulesFailed, r#""sameluck/page" (rules.ts:7)"#),
        ("while (Date.now());", Reason::RulesFailed, "or go on in a timer (rules.ts:7)"),
        ("(async () => { await 0; (null as any).x; })();", Reason::RulesFailed, "(rules.ts:7)"),
        ("try { luck.pick([]); } catch {}", Reason::RulesFailed, "luck.pick"),
        ("try { (function f() { f(); })(); } catch {}", Reason::OverLimit, "stack"),
    ] {
        let rules = sealed("import { next } from 'counter';", body, COUNTER).unwrap();
        assert_stopped(&*rules.on_engine(&PATIENT).unwrap(), "go", reason, &[words]);
    }
}

#[test]
fn any_state_is_shown_hashed_saved_and_rewound() {
    let top = "class Ring { self = this; seen = new Map([['a', new Set([NaN])]]); bytes = Uint8Array.of(1); } let n = 0;";
    let body = "((state as any).ring ??= new Ring()).bytes[0] += ++n + luck.int(0, 0);";
    let rules = sealed(top, body, &[]).unwrap().on_engine(&PATIENT).unwrap();
    let mut session = start(&*rules, "1");
    let go = Json::text("go");
    session.act_json(&go).unwrap();
    let portrait = r#"{"result":null,"ring":{"$class":"Ring","self":"<same as state.ring>","seen":{"$class":"Map","keys()":["a"],"get(\"a\")":{"$class":"Set","items":["<NaN>"]}},"bytes":{"$class":"Uint8Array","items":[2]}}}"#;
    assert_eq!(session.state_json().unwrap(), portrait);

    let snapshot = session.snapshot().unwrap();
    let save = session.save().unwrap();
    session.act_json(&go).unwrap();
    let later = session.replay();
    session.rewind(&snapshot).unwrap();
    assert!(!save.contains("\"state\":{"), "{save}");
    for mut session in [session, HostedSession::restore_on(rules.open().unwrap(), &save).unwrap()] {
        assert_eq!(session.state_json().unwrap(), portrait);
        session.act_json(&go).unwrap();
        assert_eq!(session.replay(), later);
    }
    let other = sealed(top, &body.replace("++n", "n++"), &[]).unwrap().on_engine(&PATIENT).unwrap();
    assert_eq!(sameluck::verify_strictly(&*other, &later).unwrap_err().reason, Reason::Diverged);
}

#[test]
fn webassembly_runs_in_node_and_quickjs_says_that_it_cannot() {
    let top = "const { instance } = await WebAssembly.instantiate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));";
    let rules = sealed(top, "state.result = typeof instance;", &[]).unwrap().on_engine(&PATIENT);
    match ENGINE {
        Engine::Node => assert_eq!(result_of(&*rules.unwrap()), r#""object""#),
        _ => assert_says(&rules.err().unwrap(), &["WebAssembly", "install Node"]),
    }
}
