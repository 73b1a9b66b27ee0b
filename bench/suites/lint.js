// Linting 200 files, beside ESLint. Both must find the planted faults, and nothing else.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { onCores, ROOT, race, run, SAMELUCK, temporaryFolder } from "../support/programs.js";
import { figure } from "../support/rows.js";

const FILES = 200;
const GAMES_A_FILE = 8;
const FAULTS = ["Math.random()", "Date.now()", "Math.sin(n)", "n ** 0.5", "navigator.language"];

export default function* () {
  const folder = temporaryFolder();
  const config = join(folder, "eslint.config.mjs");
  copyFileSync(join(ROOT, "bench/peers/eslint.config.js"), config);
  const snake = readFileSync(join(ROOT, "bench/ours/snake.js"), "utf8");
  const [, rules] = snake.replace("export default", "return").split('from "sameluck";');
  /** @type {string[]} */
  const files = [];
  /** @type {string[]} */
  const planted = [];
  let lineCount = 0;
  for (let n = 0; n < FILES; n++) {
    const games = Array.from(
      { length: GAMES_A_FILE },
      (_, i) => `export function game${i}() {${rules}}`,
    );
    const fault = `export const fault = (n) => n + ${FAULTS[n % FAULTS.length]};`;
    const text = ['import { defineGame } from "sameluck";', ...games, fault].join("\n");
    files.push(join(folder, `${n}.mjs`));
    writeFileSync(files[n], text);
    planted.push(`${n}.mjs:${text.split("\n").length}`);
    lineCount += text.split("\n").length;
  }

  const eslint = ["node", "bench/node_modules/eslint/bin/eslint.js", "--format", "json"];
  const [ours, theirs] = race(
    5,
    () => run(onCores(1, SAMELUCK, "lint", "--json", ...files), { status: 1 }),
    () => run(onCores(1, ...eslint, ...files), { status: 1 }),
  );
  /** @type {(findings: {file: string, line: number}[]) => void} */
  const requirePlanted = (findings) =>
    assert.deepEqual(findings.map((f) => `${basename(f.file)}:${f.line}`).sort(), planted.sort());
  requirePlanted(JSON.parse(ours.output).findings);
  /** @type {{filePath: string, messages: {line: number}[]}[]} */
  const reports = JSON.parse(theirs.output);
  requirePlanted(
    reports.flatMap((r) => r.messages.map(({ line }) => ({ file: r.filePath, line }))),
  );
  yield {
    work: `Lint ${FILES} files, ${figure(lineCount, "lines")}`,
    ours: figure(1000 * ours.seconds, "ms"),
    beside: `${figure(1000 * theirs.seconds, "ms")}, ESLint`,
    ratio: theirs.seconds / ours.seconds,
    atLeast: 50,
  };

  const [long, short] = race(5, lintChain(folder, 32_000), lintChain(folder, 8000));
  yield {
    work: "Lint a chain of 32,000 functions, each declared before its caller",
    ours: figure(1000 * long.seconds, "ms"),
    beside: `${figure(1000 * short.seconds, "ms")}, a quarter as many`,
    ratio: long.seconds / short.seconds,
    atMost: 5,
  };
}

/** The first function fills a table, and the last is called as the module loads. @param {string} folder @param {number} length */
function lintChain(folder, length) {
  const callers = Array.from({ length }, (_, i) => `function f${i + 1}() { f${i}(); }`);
  const lines = ["const table = []; function f0() { table.push(1); }", ...callers, `f${length}();`];
  const file = join(folder, `chain-${length}.js`);
  writeFileSync(file, lines.join("\n"));
  return () => run(onCores(1, SAMELUCK, "lint", file));
}
