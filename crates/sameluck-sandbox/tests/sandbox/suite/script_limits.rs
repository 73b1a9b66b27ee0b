use std::thread;

use sameluck::host::Chance;
use sameluck::{Events, Options};

use super::*;

/// The ways to swallow what `DEED` throws.
const EVASIONS: &[&str] = &[
    "DEED;",
    "try { DEED; } catch {}",
    "try { DEED; } finally { return; }",
    "try { throw 1; } catch { DEED; } finally { return; }",
    "(async () => { DEED; })();",
    "new Promise(() => { DEED; });",
    "try { [...(function* () { DEED; })()]; } catch (e) {}",
    "try { [2, 1].sort(() => { DEED; }); } catch ({ message }) {}",
];

const SMALL: Budget = PATIENT.with_memory_bytes(4 << 20);

#[track_caller]
fn assert_inescapable(top: &str, deed: &str, budget: &Budget, reason: Reason, words: &[&str]) {
    // Filling Node's heap takes a second, and kills the worker whatever the rules catch.
    let is_slow = ENGINE == Engine::Node && words.contains(&"4 MiB");
    for evasion in &EVASIONS[usize::from(is_slow)..if is_slow { 2 } else { EVASIONS.len() }] {
        println!("{}", evasion.replace("DEED", deed));
        assert_stopped(&*game(top, &evasion.replace("DEED", deed), budget), "go", reason, words);
    }
}

#[test]
fn an_endless_loop_runs_out_of_time() {
    let bodies = EVASIONS.iter().map(|evasion| evasion.replace("DEED", "for (;;) {}")).chain([
        "for (;;) try { for (;;) {} } catch {}".to_owned(),
        r#"/(a+)+$/.test("a".repeat(99) + "b");"#.to_owned(),
    ]);
    // At once, since each waits for its budget.
    thread::scope(|scope| {
        for body in bodies {
            scope.spawn(move || {
                let error = verify(&*game("", &body, &HASTY), &["rest", "go"]).unwrap_err();
                assert_eq!(Shortage::of(&error), Some(Shortage::Time), "{body}: {error}");
                assert_says(&error, &["0.5 s"]);
            });
        }
    });
}

#[test]
fn time_adds_up_over_steps_and_starts_anew_with_a_game() {
    let rules = game("", "for (let i = 0; i < 1e4; i++) {}", &HASTY);
    let mut host = rules.open().unwrap();
    let mut chance = Chance::for_bot("", 0);
    let mut events = Events::default();
    let go = Json::text("go");
    host.setup(&Options::default(), &mut chance, &mut events).unwrap();
    thread::sleep(HASTY.time);
    host.step(&go, &mut chance, &mut events).expect("waiting costs nothing");
    let error = (0..1_000_000).find_map(|_| host.step(&go, &mut chance, &mut events).err());
    assert_eq!(error.unwrap().reason, Reason::OutOfTime);
    assert_eq!(host.state().unwrap_err().reason, Reason::OutOfTime);
    host.load(r#"{"result":1}"#).unwrap();
    host.step(&go, &mut chance, &mut events).unwrap();
}

#[test]
fn runaway_recursion_is_over_the_limit() {
    let stop = |top, deed| assert_inescapable(top, deed, &PATIENT, Reason::OverLimit, &["stack"]);
    stop("const dive = (): number => dive() + 1;", "dive()");
    stop("function dive() { try { dive(); } catch {} }", "dive()");
    for (top, deed) in [
        ("function dive() { try { dive(); } catch { dive(); } }", "dive()"),
        ("function dive() { try { dive(); } finally { dive(); } }", "dive()"),
        ("async function dive() { dive(); }", "dive()"),
        ("const dive = () => [1].map(dive);", "dive()"),
        ("const dive = () => { luck_.int(1, 6); dive(); }; let luck_;", "luck_ = luck; dive()"),
        ("", "let a = []; for (let i = 0; i < 3e5; i++) a = [a]; a.flat(Infinity)"),
        ("", r#"try { new RegExp("(".repeat(1e6)); } catch {} (function f() { f(); })()"#),
    ] {
        println!("{top} {deed}");
        assert_stopped(&*game(top, deed, &PATIENT), "go", Reason::OverLimit, &["stack"]);
    }
}

#[test]
fn honest_recursion_goes_as_deep_as_in_a_browser_even_on_a_small_thread() {
    let top = "const depth = (n: number): number => (n === 0 ? 0 : depth(n - 1) + 1);";
    let rules = game(top, "state.result = depth(12000);", &PATIENT);
    let small = thread::Builder::new().stack_size(128 << 10);
    assert_eq!(small.spawn(move || result_of(&*rules)).unwrap().join().unwrap(), "12000");
}

#[test]
fn a_memory_hog_is_over_the_limit() {
    for (top, deed) in [
        ("", "new Uint8Array(5 << 20)"),
        ("", "new Float64Array(1e12)"),
        ("const Bytes = Uint8Array;", "for (const kept = []; ; ) kept.push(new Bytes(1e6))"),
        ("", "const all = []; for (;;) all.push(new Array(1000).fill(1))"),
        ("let list: unknown = null;", "for (;;) list = { list }"),
        ("", "let list = null; for (;;) list = [list]"),
        ("", r#"let text = "x"; for (;;) text += text"#),
        ("const seen = new Map();", "for (let i = 0; ; i++) seen.set(`${i}`, () => i)"),
        ("", "for (;;) emit(luck.stream(`${luck.next()}`).next())"),
    ] {
        assert_inescapable(top, deed, &SMALL, Reason::OverLimit, &["4 MiB"]);
    }
    let body = "state.result = new Uint8Array(5 << 20).length;";
    assert_eq!(result_of(&*game("", body, &PATIENT)), "5242880");
}

#[test]
fn running_out_of_memory_at_any_point_is_over_the_limit() {
    let top = r#"import { sin } from "sameluck/math"; const kept = [];"#;
    let body = "for (let i = 0; ; i++) try {
        kept.push(structuredClone({ a: [sin(i)], b: `${i}`.match(/\\d/), c: luck.sample([1, 2], 1) }));
        (async () => kept.push(JSON.stringify(kept.at(-1))))();
    } catch {}";
    let source = read(&[("rules.ts", &rules_text(top, body))]).unwrap();
    let stride = if ENGINE == Engine::Node { 400_000 } else { 12_007 };
    for memory_bytes in (0..700_000).step_by(stride) {
        let rules = source.on_engine(&PATIENT.with_memory_bytes(memory_bytes));
        let error = rules.and_then(|rules| verify(&*rules, &["go"])).unwrap_err();
        assert_eq!(error.reason, Reason::OverLimit, "{memory_bytes} bytes: {error}");
    }
}

#[test]
fn a_verdict_on_memory_does_not_depend_on_the_runs_before() {
    // Each list takes a mebibyte or a little more, and QuickJS needs two words for a number.
    let length = if ENGINE == Engine::Node { 1 << 17 } else { 1 << 16 };
    let keeping = |lists| {
        let body = format!("while (kept.length < {lists}) kept.push(Array({length}).fill(0.5));");
        game("const kept = [];", &body, &PATIENT.with_memory_bytes(24 << 20))
    };
    let fitting = keeping(15);
    let excessive = keeping(25);
    for _ in 0..4 {
        assert_eq!(verify(&*fitting, &["go"]).map(drop), Ok(()));
        let error = verify(&*excessive, &["go"]).unwrap_err();
        assert_eq!(Shortage::of(&error), Some(Shortage::Memory), "{error}");
    }
}

#[test]
fn the_default_memory_fits_a_large_map() {
    let tile = "({ x, y, kind: 'floor', isSeen: false, items: [] })";
    let body = format!(
        "const row = (y) => Array.from({{ length: 1200 }}, (_, x) => {tile});
        state.result = Array.from({{ length: 1200 }}, (_, y) => row(y));"
    );
    assert_eq!(verify(&*game("", &body, &Budget::new()), &["go"]).map(drop), Ok(()));
}

#[test]
fn garbage_does_not_count() {
    let body = "for (let i = 0; i < 1e5; i++) { const ring: any = { i }; ring.next = ring; }";
    assert!(verify(&*game("", body, &SMALL), &["go"]).is_ok());
}

#[test]
fn a_host_works_again_after_a_hog() {
    let mut host = game("const kept = [];", "for (;;) kept.push({});", &SMALL).open().unwrap();
    let mut chance = Chance::for_bot("", 0);
    let mut events = Events::default();
    host.setup(&Options::default(), &mut chance, &mut events).unwrap();
    host.step(&Json::text("go"), &mut chance, &mut events).unwrap_err();
    let state = format!(r#"{{"result":"{}"}}"#, "x".repeat(1 << 20));
    host.load(&state).unwrap();
    assert!(host.state().unwrap() == state);
}

#[test]
fn a_refusal_leaves_nothing_behind_for_the_next_game() {
    let body = "try { luck.pick([]); } catch { Math.random(); }";
    let mut host = game("", body, &PATIENT).open().unwrap();
    let mut chance = Chance::for_bot("", 0);
    let mut events = Events::default();
    host.setup(&Options::default(), &mut chance, &mut events).unwrap();
    host.step(&Json::text("go"), &mut chance, &mut events).unwrap_err();
    host.setup(&Options::default(), &mut chance, &mut events).unwrap();
}

#[test]
fn a_bad_draw_or_a_forbidden_call_cannot_be_caught() {
    for (deed, words) in [
        ("luck.pick([])", "luck.pick"),
        ("luck.int(6, 1)", "luck.int"),
        ("Math.random()", "Math.random"),
        ("Date.now()", "Date.now"),
        ("localStorage.getItem('best')", "localStorage"),
        ("document.title", r#"sealPage from "sameluck/page""#),
    ] {
        assert_inescapable("", deed, &PATIENT, Reason::RulesFailed, &[words, "(rules.ts:7)"]);
    }
}

#[test]
fn allows_hides_only_an_ordinary_throw() {
    for (deed, reason) in [
        ("throw new Error('no')", Reason::IllegalAction),
        ("throw null", Reason::IllegalAction),
        ("Math.random()", Reason::RulesFailed),
        ("(function dive() { dive(); })()", Reason::OverLimit),
        ("let list = null; for (;;) list = [list]", Reason::OverLimit),
    ] {
        let allows =
            format!("allows(_, action) {{ if (action === 'go') {{ {deed}; }} return true; }},");
        let text = rules_text("", "").replace("actions:", &format!("{allows} actions:"));
        let rules = read(&[("rules.ts", &text)]).unwrap().on_engine(&SMALL).unwrap();
        assert_stopped(&*rules, "go", reason, &[]);
    }
}

#[test]
fn top_level_code_has_the_same_limits() {
    for (top, budget, reason, words) in [
        ("for (;;) {}", HASTY, Reason::OutOfTime, "0.5 s"),
        ("for (;;) await 0;", HASTY, Reason::OutOfTime, "0.5 s"),
        ("try { (function f() { f(); })(); } catch {}", SMALL, Reason::OverLimit, "stack"),
        ("const all = []; for (;;) all.push({});", SMALL, Reason::OverLimit, "4 MiB"),
        ("const seed = Date.now();", SMALL, Reason::RulesFailed, "(rules.ts:1)"),
        ("throw new Error('early');", SMALL, Reason::RulesFailed, "early (rules.ts:1)"),
        ("await new Promise(() => {});", SMALL, Reason::RulesFailed, "never ends"),
    ] {
        let error =
            read(&[("rules.ts", &rules_text(top, ""))]).unwrap().on_engine(&budget).err().unwrap();
        assert_eq!(error.reason, reason, "{top}: {error}");
        assert_says(&error, &[words]);
    }
}

#[test]
fn work_left_for_later_fails_the_rules() {
    let rules = game("", "Promise.resolve().then(() => { state.result = 1; });", &PATIENT);
    let error = verify(&*rules, &["go"]).unwrap_err();
    assert_eq!(error.reason, Reason::RulesFailed);
    assert_says(&error, &["promise"]);
}

/// The rules burn time by the count, so a step is slower than the whole budget only in sum.
#[test]
fn each_step_earns_time_and_one_endless_call_does_not() {
    let body = "for (let i = 0; i < 1e5; i++) state.result = i % 7;";
    let budget = HASTY.with_time_per_step(PATIENT.time);
    let rules = game("", body, &budget.with_time_cap(Duration::from_secs(1)));
    let mut replay = replay_of(&*rules, &[]);
    replay.actions.push(&Json::text("go"), u32::MAX);
    let error = sameluck::verify(&*rules, &replay).unwrap_err();
    assert_eq!(error.reason, Reason::OutOfTime);
    assert_says(&error, &["1 s", "--time-cap"]);

    let error = verify(&*game("", "for (;;) {}", &budget), &["rest", "rest", "go"]).unwrap_err();
    assert_eq!((error.reason, error.step), (Reason::OutOfTime, Some(2)));
    assert_says(&error, &["one call", "0.5 s", "--time-budget"]);

    let stingy = game("", body, &budget.with_time_per_step(Duration::from_nanos(1)));
    assert_says(&sameluck::verify(&*stingy, &replay).unwrap_err(), &["--step-budget"]);
}
