//! JavaScript that the lint must leave alone.

use crate::script;

#[test]
fn shadowed_names() {
    script(
        r#"
        import * as Math from "sameluck/math";
        class Date {}
        export function step(performance, { screen, crypto }, window) {
            const fetch = () => 1;
            try { Math.sin(1); } catch (document) { document.title; }
            { setTimeout(); function setTimeout() {} }
            return [new Date(), performance.now(), screen.width, crypto, fetch(), window.innerWidth];
        }
        export const names = { Date: 1, random: 2, localStorage() {} };
        names.random; state.Math.random();"#,
    );
}

#[test]
fn types() {
    script(
        r#"
        import type { Canvas } from "./not-there";
        import { type Sound } from "./not-there";
        import { Sprite } from "./not-there";
        export type { Theme } from "./not-there";
        interface Save { at: Date; timer: ReturnType<typeof setTimeout>; sprite: Sprite }
        type Roll = typeof Math.random;
        type Host = typeof globalThis;
        class Clock implements Intl.Collator {}
        export const f = (x: unknown, p: Performance) => x as Date;"#,
    );
}

#[test]
fn comments_and_strings() {
    script(
        r#"
        // Math.random() would break replays.
        /** @type {Date} x ** y */
        const help = "Date.now() " + `setTimeout` + /Math.random()/.source;"#,
    );
}

#[test]
fn typed_arrays() {
    script(
        "
        const SQUARES = Uint16Array.from([1, 4, 9]);
        const float = new Float32Array(1), bits = new Uint32Array(float.buffer);
        const visited = new Uint8Array(400);
        export function bitsOf(x) { float[0] = x; return bits[0]; }
        export function search(start) {
            visited.fill(0);
            [start].forEach((cell) => { visited[cell] = 1; });
            const cells = new globalThis.Float64Array(new ArrayBuffer(64));
            cells[0] = SQUARES[1];
            new DataView(cells.buffer).setUint8(0, 1);
        }",
    );
}

#[test]
fn this() {
    script(
        "
        class Board {
            cells = [];
            place(cell) { this.cells.push(cell); this.count++; return this.random() + this.Date; }
        }
        export default { step(state) { state.moves = this.actions(state); } };",
    );
}

#[test]
fn constant_tables() {
    script(
        "
        const DIRECTIONS = { up: [0, -1] }, DECK = Object.freeze([1, 2]), ORIGIN = new Vector(0, 0);
        const Vec = { add: (a) => a, sort: (a) => a }, NAMES = new Set(['a']);
        let neverChanged = 3;
        enum Suit { Hearts }
        export function step(state, luck) {
            state.deck = [...DECK];
            luck.shuffle(state.deck);
            DECK.slice().sort().push(DIRECTIONS.up[0]);
            const [...copy] = DECK;
            copy.pop();
            let [x, y] = DIRECTIONS.up;
            x += y;
            state.at[DECK[0]] = ORIGIN.add(Vec.add(1));
            state.count += neverChanged + Suit.Hearts + NAMES.has('a') + Vec.sort(DECK);
            let DIRECTIONS_2 = DIRECTIONS;
            DIRECTIONS_2 = {};
            DIRECTIONS_2.up = 1;
        }",
    );
}

#[test]
fn tables_filled_while_the_module_loads() {
    script(
        "
        export const LINES = [], INDEX = new Map();
        for (let i = 0; i < 3; i++) LINES.push(i);
        LINES.forEach((line, i) => INDEX.set(line, i));
        (() => { LINES.push(4); })();
        function fill(depth) { LINES.push(depth); if (depth > 0) fill(depth - 1); }
        fill(2);
        times(3, (i) => LINES.push(i));
        function keys(seed) { return () => (seed = Math.imul(seed, 48271) >>> 0); }
        const nextKey = keys(1);
        export const ZOBRIST = Array.from({ length: 64 }, () => nextKey());
        export function counter() { let count = 0; return () => count++; }",
    );
}

#[test]
fn exact_arithmetic() {
    script(
        r#"
        import { sin, pow } from "sameluck/math";
        const { floor, max } = Math, M = globalThis.Math, BITS = 16;
        Math.floor(x) + Math.imul(x, 3) + Math.sqrt(x) + Math.fround(x) + Math.clz32(x) + M.PI;
        Math.abs(Math.round(Math.trunc(Math.ceil(Math.sign(Math.min(sin(x), pow(x, 2)))))));
        Math.max.apply(Math, list);
        2 ** 32 + 2 ** 53 + 2 ** -32 + 10 ** 9 + (-3) ** 33 + 2 ** (BITS * 2 - 1);
        2n ** bits + BigInt(x) ** y;
        export const square = (n: bigint, power: bigint) => n ** power;"#,
    );
}

#[test]
fn ordinary_sorting_and_harmless_globals() {
    script(
        "
        export function step(state, luck) {
            state.hand.sort((a, b) => rank(a) - rank(b));
            state.hand.sort((a, b) => stats.ratio(a) - stats.ratio(b) || a.next() - b.next());
            state.hand.map((card) => [luck.next(), card]).sort(([a], [b]) => a - b);
            console.log(JSON.stringify(structuredClone(state)), state instanceof Date);
            return Date.UTC(2026, 0, 1) / 86_400_000;
        }",
    );
}
