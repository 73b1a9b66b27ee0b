// `cargo install --git` searches the whole repository, and refuses one with two packages that have binaries.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOT } from "./support/binary.js";
import { run } from "./support/packages.js";

test("the command is the repository's only binary", () => {
  const manifests = run(
    "find . -name Cargo.toml -not -path '*/target/*' -not -path '*/node_modules/*' -not -path './dist/*'",
    ROOT,
  )
    .trim()
    .split("\n");
  const targets = manifests
    .map((path) => run(`cargo metadata --no-deps --format-version 1 --manifest-path ${path}`, ROOT))
    .flatMap((text) => JSON.parse(text).packages.flatMap(({ targets }) => targets));
  const binaries = targets.filter(({ kind }) => kind.includes("bin")).map(({ name }) => name);
  assert.deepEqual([...new Set(binaries)], ["sameluck"]);
});
