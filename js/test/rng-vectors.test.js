import assert from "node:assert/strict";
import { createCipheriv, createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { chacha20 } from "sameluck/chacha20";
import { vectorChecks } from "./rng/vectors.js";

const read = (name) =>
  JSON.parse(readFileSync(new URL(`../../testdata/vectors/${name}.json`, import.meta.url)));

for (const [name, comparisons] of Object.entries(vectorChecks)) {
  test(`the ${name} vectors`, () => {
    const all = [...comparisons(read(name))];
    assert.ok(all.length > 0);
    for (const [label, actual, expected] of all) assert.deepEqual(actual, expected, label);
  });
}

test("chacha20 is OpenSSL's keystream", () => {
  for (const seed of ["", "4711", "Zu groß 🎲"]) {
    const key = createHash("sha256").update(seed).digest();
    const bytes = createCipheriv("chacha20", key, Buffer.alloc(16)).update(Buffer.alloc(2000));
    const rng = chacha20(seed);
    for (let at = 0; at < bytes.length; at += 4) assert.equal(rng.word(), bytes.readUInt32LE(at));
  }
});
