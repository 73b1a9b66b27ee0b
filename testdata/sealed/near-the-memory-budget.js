import { sealGame } from "sameluck/sealed";

export default sealGame({
  id: "mem",
  version: 1,
  setup: () => ({ done: false, v: 0, keep: [] }),
  step(s) {
    for (let i = 0; i < 9; i++) s.keep.push(new Array(1 << 20).fill(0.5));
    s.v = 1;
    s.done = true;
  },
  actions: () => ["a"],
  scores: (s) => (s.done ? [s.v] : null),
});
