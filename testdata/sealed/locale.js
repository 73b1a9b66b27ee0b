import { sealGame } from "sameluck/sealed";

export default sealGame({
  id: "locale",
  version: 1,
  setup: () => ({ done: false, v: 0 }),
  step(s) {
    s.v = ["aardvark", "zebra"].sort((a, b) => a.localeCompare(b))[0].length;
    s.done = true;
  },
  actions: () => ["a"],
  scores: (s) => (s.done ? [s.v] : null),
});
