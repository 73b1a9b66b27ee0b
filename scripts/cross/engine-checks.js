// What each JavaScript engine runs.

import "../../js/src/chacha20.js";
import { digests } from "../../js/test/math/samples.js";
import { vectorChecks } from "../../js/test/rng/vectors.js";

const mathBits = (vectors) =>
  Object.entries(digests()).map(([name, digest]) => [name, digest, vectors.digests[name]]);

/**
 * @param {(path: string) => string | Promise<string>} read Reads a file of the repository.
 * @returns {Promise<{passed: number, failed: string[], ownMath?: Record<string, string>}>}
 */
export async function check(read) {
  const report = { passed: 0, failed: [] };
  for (const [name, comparisons] of Object.entries({ ...vectorChecks, "math-bits": mathBits })) {
    const vectors = JSON.parse(await read(`testdata/vectors/${name}.json`));
    for (const [label, actual, expected] of comparisons(vectors)) {
      if (JSON.stringify(actual) === JSON.stringify(expected)) report.passed++;
      else report.failed.push(`${name}: ${label}: ${actual}, not ${expected}`);
    }
  }
  return { ...report, ownMath: digests(Math) };
}
