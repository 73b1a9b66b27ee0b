import { sealGame } from "sameluck/sealed";

const prototype = Array.prototype;
const { sort } = prototype;

export default sealGame({
  id: "borrowed-sort",
  version: 1,
  setup: () => ({ list: [5, 3, 9, 1, 7, 2, 8, 4, 6, 0], bonus: null }),
  actions: () => ["sort"],
  step(s) {
    sort.call(s.list, (a, b) => a > b);
    s.bonus = new (class {
      sort() {
        return 3;
      }
    })().sort();
  },
  scores: (s) => (s.bonus ? [Number(s.list.join("")) + s.bonus] : null),
});
