//! Plain TypeScript gives what `tsc` gives, or is refused. The values are those of its output in Node.

use super::*;

fn load(top: &str, value: &str, others: &[(&str, &str)]) -> Result<Arc<dyn Rules>, Error> {
    let text = rules_text(top, &format!("state.result = {value};"));
    read(&[&[("rules.ts", &*text)], others].concat())?.on_engine(&PATIENT)
}

#[test]
fn class_fields_follow_the_tsconfig() {
    let top = "class Unit { hp = 10; } class Knight extends Unit { hp!: number; } \
        class Grid { cells = this.width * 2; static n = 1; #p = 2; p = this.#p; constructor(public width: number) {} }";
    let value = "[new Knight().hp ?? 0, new Grid(4).cells || 0, Grid.n, new Grid(4).p]";
    let options = |options: &str| format!(r#"{{ "compilerOptions": {{ {options} }}, /* c */ }}"#);
    let old = options(r#""target": "ES2020""#);
    let new = options(r#""target": "ES2022""#);
    let assigning = options(r#""target": "ESNext", "useDefineForClassFields": false"#);
    let referring = r#"{ "files": [], "references": [{ "path": "./app.json" }] }"#;
    for (configs, expected) in [
        (&[("tsconfig.json", &*old)][..], "[10,8,1,2]"),
        (&[("tsconfig.json", &assigning)], "[10,8,1,2]"),
        (&[("tsconfig.json", r#"{"extends": "./base.json"}"#), ("base.json", &old)], "[10,8,1,2]"),
        (&[("tsconfig.json", referring), ("app.json", &old)], "[10,8,1,2]"),
        (&[("tsconfig.json", &new)], "[0,0,1,2]"),
        (&[], "[0,0,1,2]"),
    ] {
        assert_eq!(result_of(&*load(top, value, configs).unwrap()), expected, "{configs:?}");
    }
}

#[test]
fn namespaces_and_enums_work_as_compiled() {
    for (top, value, expected) in [
        (
            "namespace N { export let n = 1; export const add = () => ({ n: n++ }); export const get = (m = n) => ({ m, n }); }",
            "[N.add(), N.n, (N.n = 7, N.get())]",
            r#"[{"n":1},2,{"m":7,"n":7}]"#,
        ),
        (
            "const a = 9; namespace M { export const a = 1; export class K {} } namespace M { export const b = a + 1, k: K = new K(); }",
            "[M.a, M.b, M.k instanceof M.K, a]",
            "[1,2,true,9]",
        ),
        (
            "namespace A.B { export var n = 1; export function f(n: number) { return n; } } namespace A { export const up = () => ++B.n; }",
            "[A.up(), A.B.n, A.B.f(5)]",
            "[2,2,5]",
        ),
        (
            "const S = 'spades', TWO = 2; enum E { A = S, B = TWO, C = `${S}!` }",
            "E",
            r#"{"2":"B","A":"spades","B":2,"C":"spades!"}"#,
        ),
    ] {
        assert_eq!(result_of(&*load(top, value, &[]).unwrap()), expected, "{top}");
    }
}

#[test]
fn a_javascript_file_wins_as_in_vite() {
    let files = [("x.ts", "export default 'ts';"), ("x.js", "export default 'js';")];
    assert_eq!(result_of(&*load("import x from './x';", "x", &files).unwrap()), r#""js""#);
}

#[test]
fn what_cannot_be_matched_points_to_sealing() {
    let files = [
        ("types.ts", "export interface Card {} export const one = 1;"),
        ("index.ts", "export { Card, one } from './types';"),
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@game/*": ["./*"]}}}"#),
        ("node_modules/old/index.js", "exports.old = 1;"),
    ];
    for (top, words) in [
        ("import { one } from './index'; one;", "export type"),
        ("import { one } from '@game/types'; one;", "@game/types"),
        ("import { old } from 'old'; old;", "CommonJS"),
        ("const log = (it: any) => it; @log class A {}", "decorators"),
        ("namespace N { export let n = 1; export class N {} n++; }", "its own name"),
    ] {
        assert_says(&load(top, "0", &files).err().expect(top), &[words, "sealGame"]);
    }
}
