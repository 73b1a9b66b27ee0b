import { sealGame } from "sameluck/sealed";
export default sealGame({
  id: "cannon",
  version: 1,
  setup: () => ({ ticks: 0, hits: 0, firedAt: 0 }),
  actions: () => ["fire", "wait"],
  step(s, a) {
    s.ticks++;
    if (a === "fire" && Date.now() - s.firedAt > 250) {
      s.firedAt = Date.now();
      s.hits += 1 + Math.floor(Math.random() * 3);
    }
  },
  scores: (s) => (s.ticks === 600 ? [s.hits] : null),
});
