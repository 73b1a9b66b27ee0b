use super::*;

fn value_of(expression: &str) -> String {
    result_of(&*game("", &format!("state.result = {expression};"), &PATIENT))
}

#[track_caller]
fn assert_refused(expression: &str, words: &str) {
    let rules = game("", &format!("try {{ {expression}; }} catch {{}}"), &PATIENT);
    let error = verify(&*rules, &["go"]).expect_err(expression);
    assert_eq!(error.reason, Reason::RulesFailed);
    assert_says(&error, &[words, "(rules.ts:7)"]);
}

#[test]
fn what_differs_between_runs_is_refused() {
    for (expression, words) in [
        ("const { random } = Math; random()", "Math.random"),
        ("new Date()", "no clock"),
        ("Date()", "no clock"),
        ("new (new Date(0).constructor)()", "no clock"),
        ("new Date(2026, 9, 23)", "time zone"),
        ("new Date(0).getDay()", "time zone"),
        ("`${new Date(0)}`", "time zone"),
        ("Date.parse('2026-10-23T12:00')", "2026-10-23T12:00Z"),
        ("new Date('Oct 23 2026')", "Oct 23"),
        ("Date.parse('2026-02-30')", "no such day"),
        ("new Date('2100-02-29T12:00Z')", "no such day"),
        ("performance.now()", "performance.now"),
        ("globalThis.crypto.getRandomValues(new Uint8Array(1))", "crypto.getRandomValues"),
        ("setTimeout(() => {}, 1)", "setTimeout"),
        ("fetch('scores')", "no files or network"),
        ("require('fs')", "require"),
        ("process.env.HOME", "process"),
        ("import('./more.js')", "import statement"),
        ("new WeakRef({})", "WeakRef"),
        ("new SharedArrayBuffer(8)", "SharedArrayBuffer"),
        ("'a'.localeCompare('B')", "localeCompare"),
        ("[1000].toLocaleString()", "toLocaleString"),
        ("new Intl.Collator()", "Intl.Collator"),
        ("eval('1')", "eval"),
        ("new Function('return 1')", "Function"),
    ] {
        assert_refused(expression, words);
    }
}

#[test]
fn the_engines_own_maths_is_refused_for_the_portable_one() {
    for name in sameluck_source::INEXACT_MATH {
        let advice = format!(r#"import {{ {name} }} from "sameluck/math""#);
        assert_refused(&format!("Math.{name}(0.5, 0.5)"), &advice);
        let top = format!(r#"import {{ {name} as f }} from "sameluck/math";"#);
        assert_eq!(result_of(&*game(&top, "state.result = typeof f;", &PATIENT)), r#""function""#);
    }
    let top = r#"import * as math from "sameluck/math";"#;
    let rules = game(top, "state.result = [math.hypot(3, 4), math.sin(1)];", &PATIENT);
    assert_eq!(result_of(&*rules), "[5,0.8414709848078965]");
}

#[test]
fn a_power_passes_only_if_it_is_exact() {
    for (expression, value) in [
        ("2 ** 32", "4294967296"),
        ("2 ** 64", "18446744073709552000"),
        ("2 ** -2", "0.25"),
        ("0.5 ** 3", "0.125"),
        ("(-3) ** 3", "-27"),
        ("10 ** 15", "1000000000000000"),
        ("0 ** 5", "0"),
        ("0.1 ** 2", "0.010000000000000002"),
        ("49 ** 0.5", "7"),
        ("2 ** 3 ** 2 + (1, 2) ** (1 + 1)", "516"),
        ("`${3n ** 40n}`", r#""12157665459056928801""#),
        ("(() => { let x = 3; x **= 2; return x; })()", "9"),
        ("(() => { let i = 0; const a = [2, 3]; a[i++] **= 3; return [i, a]; })()", "[1,[8,3]]"),
        ("(() => { const o = { p: { x: 2 } }; return (o.p.x **= 2 ** 2) + o.p.x; })()", "32"),
        ("new (class { #x = 3; y = (this.#x **= 2); })().y", "9"),
    ] {
        assert_eq!(value_of(expression), value, "{expression}");
    }
    for expression in [
        "1.1 ** 3",
        "2 ** 0.5",
        "10 ** -1",
        "10 ** 23",
        "(1 / 3) ** 3",
        "let x = 1.5; x **= 7",
        "const o = { x: 1.5 }; o.x **= 7",
    ] {
        assert_refused(expression, r#"pow from "sameluck/math""#);
    }
}

#[test]
fn calendar_arithmetic_stays() {
    let days = "(Date.parse('2026-10-23') - Date.UTC(2026, 0, 1)) / 864e5";
    assert_eq!(value_of(days), "295");
    assert_eq!(value_of("new Date('2026-10-23T00:00:00Z').getUTCDay()"), "5");
    assert_eq!(value_of("new Date('2028-02-29').getUTCDate()"), "29");
    let invalid = "['2026-00-10', '2026-02-00', '0001-13-01', '2026-01-32'].map(Date.parse)";
    assert_eq!(value_of(invalid), "[null,null,null,null]");
    assert_eq!(value_of("new Date(0)"), r#""1970-01-01T00:00:00.000Z""#);
}

#[test]
fn a_library_can_ask_where_it_is() {
    let expression =
        "[typeof window, typeof process, self === globalThis, (() => {}) instanceof Function]";
    assert_eq!(value_of(expression), r#"["undefined","undefined",true,true]"#);
}

#[test]
fn structured_clone_copies_deeply() {
    let body = r#"
        const shared = { n: 1 };
        const original: any = { a: [shared, shared], map: new Map([[1, shared]]), set: new Set([2]),
            bytes: Uint8Array.of(1, 2, 3).subarray(1), odd: JSON.parse('{"__proto__": 1}') };
        original.self = original;
        const copy = structuredClone(original);
        shared.n = original.bytes[0] = 9;
        let refusal;
        try { structuredClone({ f() {} }); } catch (error) { refusal = error.name; }
        state.result = [copy.a[0].n, copy.a[0] === copy.a[1], copy.map.get(1) === copy.a[0],
            copy.self === copy, [...copy.set], [...copy.bytes], copy.odd, refusal];"#;
    let expected = r#"[1,true,true,true,[2],[2,3],{"__proto__":1},"DataCloneError"]"#;
    assert_eq!(result_of(&*game("", body, &PATIENT)), expected);
}

#[test]
fn ordinary_exceptions_work_as_ever() {
    let body = r#"
        const log: unknown[] = [];
        for (const thrown of [null, undefined, "text", new RangeError("mine")]) {
            try { try { throw thrown; } finally { log.push("finally"); } }
            catch (e) { log.push(e === thrown); continue; } finally { log.push(0); }
        }
        try { (null as any).x; } catch (e) { log.push(e instanceof TypeError); }
        state.result = log;"#;
    let expected = format!("[{}true]", r#""finally",true,0,"#.repeat(4));
    assert_eq!(result_of(&*game("", body, &PATIENT)), expected);
}

#[test]
fn no_global_leads_out_of_the_sandbox() {
    let body = r#"
        const [seen, found] = [new Set<any>([globalThis, luck, emit, state]), [] as string[]];
        for (const object of seen) {
            if (Object.getPrototypeOf(object)) seen.add(Object.getPrototypeOf(object));
            for (const key of Reflect.ownKeys(object)) {
                const { value, get, set } = Object.getOwnPropertyDescriptor(object, key)!;
                for (const part of [value, get, set]) if (Object(part) === part) seen.add(part);
            }
        }
        // Whatever came from outside would inherit from another `Object.prototype`.
        for (const it of seen) if (Object.getPrototypeOf(it) === null && it !== Object.prototype && "hasOwnProperty" in it) found.push("another realm");
        state.result = [seen.size > 500, found, ["require", "process", "gc", "WebAssembly"].filter((name) => name in globalThis)];"#;
    assert_eq!(result_of(&*game("", body, &PATIENT)), "[true,[],[]]");
}

/// The values are those that the language's specification gives.
#[test]
fn the_newer_methods_are_there() {
    for (expression, value) in [
        ("Object.groupBy([1, 2, 3], (n) => n % 2)", r#"{"0":[2],"1":[1,3]}"#),
        ("[...Map.groupBy('abA', (c, i) => i > 0)]", r#"[[false,["a"]],[true,["b","A"]]]"#),
        ("[...new Set([3, 2, 1]).intersection(new Set([1, 2]))]", "[1,2]"),
        ("[...new Set([3, 2]).union(new Map([[1, 0]]))]", "[3,2,1]"),
        ("[...new Set([3, 2]).symmetricDifference(new Set([2, 1]))]", "[3,1]"),
        ("new Set([1]).isSubsetOf(new Set([1, 2]))", "true"),
        ("new Set([1, 2, 3, 4]).values().drop(1).map((n, i) => n * i).take(2).toArray()", "[0,3]"),
        ("[1, 2].values().flatMap((n) => [n, n]).reduce((a, b, i) => a + b * i)", "12"),
        ("[[5, 6].values().find((n) => n > 5), [].values().every(() => false)]", "[6,true]"),
        ("JSON.stringify([JSON.rawJSON('1e1000')])", r#""[1e1000]""#),
        ("Math.sumPrecise([1e20, 0.1, -1e20])", "0.1"),
        ("Math.f16round(1.337)", "1.3369140625"),
        ("Uint8Array.fromBase64('AQL/').toHex()", r#""0102ff""#),
        ("RegExp.escape('a.b')", r#""\\x61\\.b""#),
        ("new ArrayBuffer(2).transfer(5).byteLength", "5"),
        ("Object.keys(Promise.withResolvers())", r#"["promise","resolve","reject"]"#),
    ] {
        assert_eq!(value_of(expression), value, "{expression}");
    }
}

#[test]
fn a_built_in_that_node_lacks_never_rejects_a_run() {
    let rules = game("", "try { new Float16Array(1); } catch { throw 1; }", &PATIENT);
    // A newer Node has it, as QuickJS does.
    if let Err(error) = verify(&*rules, &["go"]) {
        assert_eq!((ENGINE, error.reason), (Engine::Node, Reason::OutOfTime));
        assert_says(&error, &["Float16Array", "--engine quickjs", "(rules.ts:7)"]);
    }
}
