export default {
  id: "hoard",
  version: 1,
  setup: () => ({}),
  actions: () => ["go"],
  step() {
    for (const kept = []; ; ) kept.push(new Uint8Array(1e6));
  },
  scores: () => null,
};
