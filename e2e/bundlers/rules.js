import { sealGame } from "sameluck/sealed";

class Swing {
  angles = new Map();
}

export default sealGame({
  id: "swing",
  version: 1,
  setup: () => new Swing(),
  actions: () => ["push"],
  step: ({ angles }) => void angles.set(angles.size, Math.sin(Math.random()) ** 1.1 + 2 ** 0.3),
  scores: ({ angles }) => (angles.size === 3 ? [Math.round(1e12 * angles.get(2))] : null),
});
