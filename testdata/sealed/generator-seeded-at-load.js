import { sealGame } from "sameluck/sealed";

let word = Math.floor(Math.random() * 2 ** 31) || 1;
function roll(n) {
  word = (word * 48271) % 2147483647;
  return word % n;
}
export default sealGame({
  id: "crates",
  version: 1,
  setup: () => ({ crates: Array.from({ length: 8 }, () => roll(100)), gold: 0, left: 3 }),
  actions: (s) => s.crates.map((_, i) => i),
  step(s, i) {
    s.gold += s.crates.splice(i, 1)[0];
    s.left--;
  },
  scores: (s) => (s.left ? null : [s.gold]),
});
