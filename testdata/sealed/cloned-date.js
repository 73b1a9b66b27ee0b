import { sealGame } from "sameluck/sealed";

export default sealGame({
  id: "clonedate",
  version: 1,
  setup: () => ({ world: { day: new Date(2026, 5, 1) }, done: false, v: 0 }),
  step(s) {
    s.world = structuredClone(s.world);
    s.v = s.world.day.getDate();
    s.done = true;
  },
  actions: () => ["a"],
  scores: (s) => (s.done ? [s.v] : null),
});
