// Runs the vectors on an emulated ATmega32u4 and PowerPC, and the example on the ATmega.
// Its argument is the folder in which scripts/cross-platform has built the libraries.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { sfc32 } from "sameluck";
import { END, scripts } from "./encode.js";

const folder = process.argv[2];
const ATMEGA_FLASH = 32768;
const FLASH_BUDGET = 4096;

/** @type {(program: string, args: string[], input?: Uint8Array) => {stdout: string, stderr: string}} */
function run(program, args, input) {
  const result = spawnSync(program, args, { input, encoding: "utf8", timeout: 300_000 });
  if (result.status !== 0) throw new Error(`${program} failed: ${result.error ?? result.stderr}`);
  return result;
}

/** @type {(name: string, ...args: string[]) => string} */
function linkForAtmega(name, ...args) {
  const image = `${folder}/${name}.elf`;
  run("avr-gcc", [
    "-mmcu=atmega32u4",
    "-std=gnu11",
    "-Os",
    "-Wl,--gc-sections",
    "-o",
    image,
    ...args,
  ]);
  return image;
}

/** @param {string} image */
function flash(image) {
  const [code, data] = run("avr-size", [image]).stdout.split("\n")[1].trim().split(/\s+/);
  return Number(code) + Number(data);
}

/**
 * The lines of the serial port, which simavr colours and ends with a full stop.
 * @param {string} image
 */
function simulate(image) {
  const { stdout, stderr } = run("simavr", ["-m", "atmega32u4", "-f", "16000000", image]);
  return stripVTControlCharacters(stdout + stderr).match(/^[\w ]+(?=\.$)/gm) ?? [];
}

/** @param {typeof scripts} batch */
const program = (batch) => [...batch.flatMap((script) => script.bytes), END];

/** @type {(target: string, batch: typeof scripts, lines: string[]) => number} */
function compare(target, batch, lines) {
  const expected = batch.flatMap((script) => script.lines);
  const wrong = expected.findIndex((line, index) => line !== lines[index]);
  assert.equal(
    lines[wrong],
    expected[wrong],
    `${target}: result ${wrong} is ${lines[wrong]}, not ${expected[wrong]}`,
  );
  assert.equal(lines.length, expected.length, `${target}: too many results`);
  return lines.length;
}

function powerPc() {
  const image = `${folder}/probe-powerpc`;
  const sources = ["scripts/cross/probe/linux.c", `${folder}/probe-powerpc.a`];
  run("powerpc-linux-gnu-gcc", ["-static", "-Wl,--gc-sections", "-o", image, ...sources]);
  const { stdout } = run("qemu-ppc", [image], Uint8Array.from(program(scripts)));
  console.log(`PowerPC: ${compare("PowerPC", scripts, stdout.trim().split("\n"))} results agree`);
}

function atmega() {
  const sources = ["scripts/cross/probe/avr.c", `${folder}/probe-avr.a`];
  const link = (batch) => linkForAtmega("probe", `-DSCRIPTS=${program(batch)}`, ...sources);
  // The probe leaves little flash, so the scripts run in batches, and chacha20 does not fit.
  const room = ATMEGA_FLASH - flash(link([]));
  const batches = [[]];
  for (const script of scripts.filter((script) => script.generator !== "chacha20")) {
    if (program([...batches.at(-1), script]).length > room) batches.push([]);
    batches.at(-1).push(script);
  }
  let results = 0;
  for (const batch of batches) results += compare("ATmega32u4", batch, simulate(link(batch)));
  console.log(`ATmega32u4: ${results} results agree`);
}

function example() {
  const main = "examples/atmega-memory/main.c";
  const image = linkForAtmega("memory", main, `${folder}/memory-avr.a`);
  const [seed, ...rows] = simulate(image);
  const cards = Array.from({ length: 24 }, (_, card) => card >> 1);
  assert.equal(rows.join(" "), sfc32(seed).shuffle(cards).join(" "));

  const ours = flash(image) - flash(linkForAtmega("bare", main, "-Wl,--defsym=deal_memory=0"));
  console.log(`Example: dealt seed ${seed}'s board with ${ours} of ${flash(image)} bytes of flash`);
  assert.ok(ours <= FLASH_BUDGET, `the dealer takes more than ${FLASH_BUDGET} bytes`);
}

powerPc();
example();
atmega();
