import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { hashState } from "../src/state/hash.js";
import { readableJsonOf } from "../src/state/readable.js";

test("a state keeps the hash that release 0.2.0 gave it", () => {
  class Ball {
    at = { x: -0, y: Number.NaN };
    self = this;
    [Symbol.for("spin")] = 5n;
  }
  const balls = Array.from({ length: 400 }, () => new Ball());
  const state = {
    balls,
    shapes: Array.from({ length: 30 }, (_, i) => ({ first: i / 7, [`key${i % 10}`]: "text" })),
    byName: new Map([["first", new Set([balls[0], null, undefined, true, false])]]),
    bytes: [Float32Array.of(0.1, 2), new ArrayBuffer(3), BigInt64Array.of(-1n)],
    others: [new Date(5), /a/g, new Error("closed"), () => {}, "long".repeat(600)],
    get hidden() {
      throw new Error("a getter must not be called");
    },
  };
  assert.equal(hashState(state), "eb184a8b1afa04f6");
});

test("what a global object or a namespace holds is no part of the state", () => {
  const stateWith = (extra) => ({
    global: runInNewContext(`Object.assign(globalThis, ${extra})`),
    math: runInNewContext(`Object.assign(Math, ${extra})`),
  });
  assert.equal(hashState(stateWith("{ a: 1 }")), hashState(stateWith("{ b: 2 }")));
  assert.doesNotMatch(JSON.stringify(readableJsonOf(stateWith("{ secret: 1 }"))), /secret|PI/);
});
