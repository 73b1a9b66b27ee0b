//! Sealed games: only what sealing does not cure is reported.

use crate::Project;

const PACKAGE: (&str, &str) = (
    "node_modules/engine/index.js",
    "let ids = 0;
    export const started = Date.now();
    export const body = () => ({ id: ids++, angle: Math.sin(Math.random()) ** 2.5 });
    export const byName = (a, b) => a.localeCompare(b); //~ locale",
);

#[test]
fn chance_clocks_maths_sorts_and_module_state_are_cured() {
    let game = "import { sealGame } from 'sameluck/sealed';
        import { body, byName, started } from 'engine';
        let turns = 0;
        export default sealGame({
          step(state) {
            state.bodies.push(body(), Math.random(), Math.cos(turns++), Date.now() - started);
            state.bodies.sort((a, b) => a > b).sort(() => Math.random() - 0.5).sort(byName);
            state.text = state.score.toLocaleString(); //~ locale
            localStorage.best = 1; //~ storage
            setTimeout(() => {}); //~ timer
          },
        });";
    Project::new(&[("game.ts", game), PACKAGE]).expect(&["game.ts"]);
}
