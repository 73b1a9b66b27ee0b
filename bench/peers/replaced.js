// One of our generators beside the package whose numbers it keeps. The argument says which.

import Alea from "alea";
import { alea } from "sameluck/alea";
import { seedrandom } from "sameluck/seedrandom";
import theirSeedrandom from "seedrandom";
import { race } from "./race.js";

const { calls, ...makers } = {
  seedrandom: { sameluck: seedrandom, package: theirSeedrandom, calls: ["quick", "int32"] },
  alea: { sameluck: alea, package: Alea, calls: ["uint32", "fract53"] },
}[process.argv[2]];

if (makers.sameluck("a")() !== makers.package("a")()) throw new Error("their numbers differ");

race(
  Object.entries(makers).flatMap(([name, make]) => [
    { name, draw: "rng()", code: "sum += rng()", rng: make("a") },
    ...calls.map((call) => ({
      name,
      draw: `${call}()`,
      code: `sum += rng.${call}()`,
      rng: make("a"),
    })),
    { name, draw: "seeding", code: 'sum += rng("level " + i)()', rng: make },
  ]),
);
