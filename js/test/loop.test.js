import assert from "node:assert/strict";
import { test } from "node:test";
import { fixedTimestep } from "sameluck";

let waiting;
globalThis.requestAnimationFrame = (callback) => {
  waiting = callback;
  return 1;
};
globalThis.cancelAnimationFrame = () => {
  waiting = undefined;
};

function ticksAfter(frameTimes, onTick = () => {}) {
  let ticks = 0;
  const loop = fixedTimestep({ ticksPerSecond: 60, tick: () => onTick(++ticks, loop) });
  loop.start();
  for (const time of frameTimes) waiting?.(time);
  return ticks;
}

test("the tick rate does not depend on the display's", () => {
  for (const hertz of [24, 60, 75, 240]) {
    const frames = Array.from({ length: hertz * 10 + 1 }, (_, frame) => (frame * 1000) / hertz);
    assert.equal(ticksAfter([...frames, 10_001]), 600);
  }
});

test("a stall is not caught up, and a tick can stop the loop", () => {
  assert.equal(ticksAfter([0, 60_000]), 15);
  assert.equal(
    ticksAfter([0, 200, 400], (ticks, loop) => ticks === 2 && loop.stop()),
    2,
  );
});
