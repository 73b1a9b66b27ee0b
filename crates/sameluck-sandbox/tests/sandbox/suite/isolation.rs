//! No replay can affect the next.

use super::*;

#[test]
fn each_replay_has_fresh_module_state() {
    let rules = game("let calls = 0;", "state.result = ++calls;", &PATIENT);
    assert_eq!([(); 3].map(|()| result_of(&*rules)), ["1", "1", "1"]);
}

#[test]
fn a_change_to_a_global_or_a_built_in_is_gone_for_the_next_replay() {
    let iterators = "Object.getPrototypeOf(new Map().keys())";
    let hidden = "{ value: 1, configurable: true }";
    for (change, shows_it) in [
        ("globalThis.x = 1", "'x' in globalThis"),
        ("state['__proto__'].x = 1", "'x' in {}"),
        ("state['toString'].x = 1", "'x' in {}.toString"),
        ("Math.PI_2 = undefined", "'PI_2' in Math"),
        ("Math.max = Math.min", "Math.max(1, 2) === 1"),
        ("delete Array.prototype.fill", "![].fill"),
        ("delete Math.max.name", "!Math.max.name"),
        ("Set.prototype[Symbol.for('x')] = 1", "Symbol.for('x') in new Set()"),
        ("console[Symbol.for('x')] = 1", "Symbol.for('x') in console"),
        (&format!("{iterators}.x = 1"), &format!("'x' in {iterators}")),
        (&format!("Object.defineProperty(Map, 'x', {hidden})"), "'x' in Map"),
        (&format!("Reflect.defineProperty(JSON.parse, 'x', {hidden})"), "'x' in JSON.parse"),
        (&format!("Object.defineProperties(globalThis, {{ x: {hidden} }})"), "'x' in globalThis"),
        ("Map.prototype.__defineGetter__('size', () => 7)", "new Map().size === 7"),
        ("Object.freeze(Math.abs)", "Object.isFrozen(Math.abs)"),
        ("Object.setPrototypeOf(Math, { x: 1 })", "'x' in Math"),
        ("/(x)/.test('x')", "RegExp.$1 === 'x'"),
        ("sin.x = 1", "'x' in sin"),
        (
            "Reflect.set(emit, 'x', 1); luck.x = luck.int.x = 1",
            "'x' in emit || 'x' in luck || 'x' in luck.int",
        ),
    ] {
        let body = format!("if ({shows_it}) throw new Error('it is still there'); {change};");
        let rules = game("import { sin } from 'sameluck/math';", &body, &PATIENT);
        // Node uses a realm again only for a game that has shown itself to be short.
        for _ in 0..3 {
            assert_eq!(verify(&*rules, &["go"]).map(drop), Ok(()), "{change}");
        }
        // Within one replay the change does show, except that QuickJS has no `RegExp.$1`.
        assert!(verify(&*rules, &["go", "go"]).is_err() || shows_it.contains("$1"), "{change}");
    }
}
