import { sealGame } from "sameluck/sealed";

export default sealGame({
  id: "newer",
  version: 1,
  setup: () => ({ done: false, v: 0 }),
  step(s) {
    s.v = Uint8Array.fromBase64("AQID")[2];
    s.done = true;
  },
  actions: () => ["a"],
  scores: (s) => (s.done ? [s.v] : null),
});
