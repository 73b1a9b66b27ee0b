import { Map as Maps } from "rot-js";
import { sealGame } from "sameluck/sealed";
export default sealGame({
  id: "cave",
  version: 1,
  setup() {
    const floor = [];
    new Maps.Digger(30, 20).create((x, y, wall) => wall || floor.push([x, y]));
    return { floor, done: false };
  },
  actions: () => ["leave"],
  step(s) {
    s.done = true;
  },
  scores: (s) => (s.done ? [s.floor.length] : null),
});
