import { sealGame } from "sameluck/sealed";

class Orc {
  split() {
    return new Orc();
  }
}
export default sealGame({
  id: "names",
  version: 1,
  setup: () => ({ e: new Orc(), done: false, v: 0 }),
  step(s) {
    s.v = s.e.constructor.name === "Orc" ? 100 : 0;
    s.done = true;
  },
  actions: () => ["a"],
  scores: (s) => (s.done ? [s.v] : null),
});
