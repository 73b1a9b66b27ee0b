import { sealGame } from "sameluck/sealed";

class Game {
  turns = 0;
  constructor() {
    this.loop();
  }
  async loop() {
    for (;;) {
      await new Promise((go) => (this.press = go));
      this.turns++;
    }
  }
}
export default sealGame({
  id: "async-loop",
  version: 1,
  setup: () => new Game(),
  actions: () => [1],
  step: (game) => void game.press(),
  scores: (game) => (game.turns >= 3 ? [game.turns] : null),
});
