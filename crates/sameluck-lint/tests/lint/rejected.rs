//! Each JavaScript rule, and the disguises that it sees through.

use crate::script;

#[test]
fn chance_time_and_the_outside_world() {
    script(
        r#"
        import { freshSeed, daySeed as today } from "sameluck";
        import * as sameluck from "sameluck";
        import { randomInt } from "node:crypto"; //~ random
        import fs from "fs"; //~ storage
        export { freshSeed as fresh } from "sameluck"; //~ random
        export function step() {
            Math.random(); //~ random
            crypto.getRandomValues(bytes); //~ random
            freshSeed(); //~ random
            sameluck.freshSeed(); //~ random
            today(); //~ time
            Date.now(); //~ time
            new Date(); //~ time
            performance.now(); //~ time
            setTimeout(step, 1); //~ timer
            requestAnimationFrame(step); //~ timer
            new Worker("w.js"); //~ thread
            fetch("/score"); //~ network
            new WebSocket(address); //~ network
            localStorage.getItem("best"); //~ storage
            "best" in sessionStorage; //~ storage
            window.innerWidth; //~ screen
            innerHeight === 800; //~ screen
            screen.height; //~ screen
            document.body; //~ screen
            navigator.language; //~ environment
            process.env.LEVEL; //~ environment
            import.meta.env; //~ environment
            globalThis.count = 1; //~ environment
            a.localeCompare(b); //~ locale
            (1000)["toLocaleString"](); //~ locale
            new Intl.Collator(); //~ locale
        }"#,
    );
}

#[test]
fn inexact_maths() {
    let names = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 \
        log1p log2 pow sin sinh tan tanh";
    for name in names.split(' ') {
        let report = script(&format!("Math.{name}(x); //~ inexact-math"));
        assert!(
            report.findings[0]
                .message
                .ends_with(&format!("import `{name}` from \"sameluck/math\""))
        );
    }
    let report = script(
        "let rate = 2; rate = 1.5;
        x ** 2; //~ inexact-math
        x **= 3; //~ inexact-math
        2 ** x; //~ inexact-math
        2 ** 0.5; //~ inexact-math
        1.1 ** 3; //~ inexact-math
        10 ** -3; //~ inexact-math
        3 ** 34; //~ inexact-math
        2 ** -1074; //~ inexact-math
        rate ** 3; //~ inexact-math",
    );
    assert!(report.findings[0].message.ends_with("multiply the number by itself"));
}

#[test]
fn aliases_destructuring_and_the_global_object() {
    script(
        r#"
        const M = Math, again = M;
        again.random(); //~ random
        const roll = Math.random; //~ random
        const { floor, random: chance } = Math; //~ random
        const { Math: { sin }, Date: D } = globalThis; //~ inexact-math time
        const { abs, ...rest } = Math;
        rest.random(); //~ random
        globalThis.Math.random(); //~ random
        window.self["Math"][`random`](); //~ random
        const key = "random";
        Math[key](); //~ random
        (Math as any)!?.random?.(); //~ random
        const root = typeof window === "undefined" ? globalThis : window;
        root.setTimeout(f); //~ timer
        let late, cos, m;
        late = Math;
        late.random(); //~ random
        ({ cos } = Math); //~ inexact-math
        ({ Math: m = null } = globalThis);
        m.tan(1); //~ inexact-math
        function die(source = Math, { now } = Date) { //~ time
            return source.random(); //~ random
        }
        declare const localStorage: Storage;
        localStorage.clear(); //~ storage
        Math
            .random(); //~ random
        "#,
    );
}

#[test]
fn what_cannot_be_followed() {
    script(
        r#"
        Math[name](); //~ untraceable
        roll(Math); //~ untraceable
        const tools = { ...Math }; //~ untraceable
        export const M = Math; //~ untraceable
        globalThis[name]; //~ untraceable
        eval(text); //~ untraceable
        new Function("return Date.now()"); //~ untraceable
        import(name); //~ untraceable
        "#,
    );
}

#[test]
fn module_state_that_functions_change() {
    script(
        r#"
        import { sfc32 } from "sameluck";
        let nextId = 0, last;
        const DECK = [1, 2, 3], GRID = [[0]], CONFIG = { speed: 1, seen: [] };
        const cache = new Map(), board = new Uint8Array(9), word = new Uint32Array(1);
        const rng = sfc32("seed"), DIGIT = /\d/g;
        class Unit {
            static count = 0;
            id = nextId++; //~ module-state
        }
        function swap(list, a, b) { [list[a], list[b]] = [list[b], list[a]]; }
        export default {
            setup(luck) {
                nextId++; //~ module-state
                [last] = DECK; //~ module-state
                DECK.pop(); //~ module-state
                DECK.sort((a, b) => a - b); //~ module-state
                luck.shuffle(DECK); //~ module-state
                swap(DECK, 0, 1); //~ module-state
                CONFIG.speed *= 2; //~ module-state
                delete CONFIG.speed; //~ module-state
                Object.assign(CONFIG, {}); //~ module-state
                const { seen } = CONFIG;
                seen.push(1); //~ module-state
                const row = GRID[0];
                row[0] = 1; //~ module-state
                for (const each of GRID) each.length = 0; //~ module-state
                GRID.forEach((cells) => cells.fill(0)); //~ module-state
                const isNew = cache.delete(1); //~ module-state
                cache.get(1).hits++; //~ module-state
                board[4] = 1; //~ module-state
                word[0] = word[0] * 5 + 1; //~ module-state
                Unit.count += 1; //~ module-state
                rng.int(1, 6); //~ module-state
                DIGIT.test("1"); //~ module-state
            },
        };"#,
    );
}

#[test]
fn module_state_in_closures_and_shared_helpers() {
    script(
        "
        export const nextId = (() => {
            let id = 0;
            return () => id++; //~ module-state
        })();
        function dealer(cards) {
            return () => cards.pop(); //~ module-state
        }
        const deal = dealer([1, 2]);
        let total = 0;
        function reset() { total = 0; } //~ module-state
        reset();
        function neverCalled() { total++; } //~ module-state
        export function step() { reset(); return deal(); }",
    );
}

#[test]
fn sorting_by_a_random_comparator() {
    script(
        "
        export function step(state, action, luck, r) {
            const coin = () => luck.chance(0.5);
            function byLuck(a, b) { return a.rank - b.rank || (coin() ? 1 : -1); }
            state.deck.sort(() => Math.random() - 0.5); //~ random random-sort
            state.deck.sort(() => luck.next() - 0.5); //~ random-sort
            state.deck.toSorted((a, b) => a - b + luck.int(-n, n)); //~ random-sort
            state.deck.sort((a, b) => a - b + r.int(-1, 1)); //~ random-sort
            state.deck.sort(byLuck); //~ random-sort
            state.deck.sort(() => flip()); //~ random-sort
        }",
    );
}

#[test]
fn a_waiver_covers_one_line_and_needs_a_reason() {
    script(
        r#"
        Date.now(); // sameluck-allow: only logged
        Date.now(); //~ time
        // sameluck-allow: only logged
        Date.now();
        Date.now(); //~ time
        /* sameluck-allow: only logged */ Date.now();
        Date.now(); /* sameluck-allow: */ //~ time waiver
        Date.now("// sameluck-allow: in a string"); //~ time
        "#,
    );
}

#[test]
fn a_finding_has_the_source_line_the_reason_and_the_remedy() {
    let report = script("\r\n\tconst é = Math.random(); //~ random\r\n");
    let text = report.findings[0].to_string();
    let expected = "game.ts:2:17: random: `Math.random` is chance that the seed does not decide; \
        draw from the `luck` argument\n    const é = Math.random(); //~ random";
    assert!(text.ends_with(expected), "{text}");

    let filler = "é\u{1b}".repeat(500);
    let report = script(&format!("f('{filler}', Date.now(), '{filler}') //~ time"));
    let source = &report.findings[0].source;
    assert!(source.len() < 260 && source.contains("Date.now()") && !source.contains('\u{1b}'));
}
