// Bowling on cannon-es: steer a ball through towers of boxes, and score those that have fallen.
import { Body, Box, Plane, Sphere, Vec3, World } from "cannon-es";
import { sealGame } from "sameluck/sealed";

class Alley {
  world = new World({ gravity: new Vec3(0, -9.82, 0) });
  ball = new Body({ mass: 20, shape: new Sphere(0.7), position: new Vec3(0, 1, 8) });
  boxes = new Map();

  constructor(ticks) {
    this.ticks = ticks;
    const floor = new Body({ type: Body.STATIC, shape: new Plane() });
    floor.quaternion.setFromEuler(-Math.PI / 2, 0, 0);
    for (let tower = 0; tower < 3; tower++) {
      const x = 8 * Math.random() - 4;
      const z = 8 * Math.random() - 4;
      for (let level = 0; level < 3; level++) {
        const box = new Body({ mass: 1, shape: new Box(new Vec3(0.5, 0.5, 0.5)) });
        box.position.set(x, 0.5 + level, z);
        box.quaternion.setFromEuler(0, Math.random() ** 1.5, 0);
        this.boxes.set(box, box.position.clone());
      }
    }
    for (const body of [floor, this.ball, ...this.boxes.keys()]) this.world.addBody(body);
  }
}

export default sealGame({
  id: "alley-cannon",
  version: 1,
  options: { ticks: { default: 1200, min: 1, max: 36_000 } },
  setup: (_luck, { ticks }) => new Alley(ticks),
  actions: () => [0, 1, 2, 3, 4, 5],
  step(alley, heading) {
    const { x, z } = alley.ball.position;
    alley.ball.applyForce(
      new Vec3(400 * Math.cos(heading) - 30 * x, 0, 400 * Math.sin(heading) - 30 * z),
    );
    alley.world.step(1 / 60);
    alley.ticks--;
  },
  scores({ ticks, boxes }) {
    if (ticks > 0) return null;
    const moved = [...boxes].map(([box, start]) => box.position.distanceTo(start));
    return [Math.round(1000 * moved.reduce((sum, metres) => sum + metres))];
  },
});
