// Runs the named benchmarks, or all, and prints their table. scripts/bench sets them up.
// It fails if two sides give different answers. A missed target is only marked, since times vary.

import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { cleanUp } from "./support/programs.js";
import { HEADING, isMet, lineOf } from "./support/rows.js";

const all = readdirSync(new URL("suites", import.meta.url)).map((file) => file.slice(0, -3));
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown !== undefined) {
  console.error(`error: there is no benchmark ${unknown}; benchmarks: ${all.join(", ")}`);
  process.exit(2);
}

console.log(`${cpus()[0].model}, Node ${process.versions.node}\n\n${HEADING}`);
let missed = 0;
for (const name of names) {
  const { default: suite } = await import(`./suites/${name}.js`);
  for await (const row of suite()) {
    console.log(lineOf(row));
    if (!isMet(row)) missed++;
  }
  cleanUp();
}
console.log(`\nAll answers agree. Targets missed: ${missed}.`);
