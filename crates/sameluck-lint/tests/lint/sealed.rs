//! Sealed games: only what sealing does not cure is reported.

use crate::Project;

const PACKAGE: (&str, &str) = (
    "node_modules/engine/index.js",
    "let ids = 0;
    export const started = Date.now();
    export const body = () => ({ id: ids++, angle: Math.sin(Math.random()) ** 2.5 });
    export const byName = (a, b) => a.localeCompare(b);",
);

#[test]
fn chance_time_maths_sorts_locales_and_module_state_are_cured() {
    let game = "import { sealGame } from 'sameluck/sealed';
        import { body, byName, started } from 'engine';
        let turns = 0;
        export default sealGame({
          step(state) {
            state.bodies.push(body(), Math.random(), Math.cos(turns++), Date.now() - started);
            state.bodies.sort((a, b) => a > b).sort(() => Math.random() - 0.5).sort(byName);
            state.text = state.score.toLocaleString();
            localStorage.best = 1; //~ storage
            setTimeout(() => {});
          },
        });";
    Project::new(&[("game.ts", game), PACKAGE]).expect(&["game.ts"]);
}

#[test]
fn a_page_game_and_its_engine_may_use_the_page() {
    let rules = "import { sealPage } from 'sameluck/page';
        export default sealPage({ scores: () => [document.title.length] });";
    let engine = ("page/dist/engine.js", "window.started = Date.now() + Math.random();");
    let other = ("other/rules.js", "export const roll = () => Math.random(); //~ random");
    Project::new(&[("page/rules.js", rules), engine, other]).expect(&["."]);
}
