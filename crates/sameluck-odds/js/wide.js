// Calls with very many branches: how they are noticed, and shared among the cores.
// `src/survey/branches.rs` explains both, and has the same numbers.

/** @import { Branches } from "./branches.js" */
/** @import { Plan } from "./plan.js" */

const LEAVES_BEFORE_PROBING = 256;
const MIN_PROBES = 8;
const MAX_PROBES = 100;
const NARROW = 1 / 256;
const TOO_WIDE = 0x100_0000_0000;
const LEAVES_TO_SHARE = 200_000;
const PARTS = 61;
const MIN_TWIGS = 1024;

/**
 * Call it after each leaf. It stops the survey if the tree is too large, or large enough to share.
 * @type {(branches: Branches, call: () => void, leaves: number, plan: Pick<Plan, "outcomes" | "extent">) => void}
 */
export function probe(branches, call, leaves, { outcomes, extent }) {
  if (leaves > outcomes) branches.stop({ Wide: branches.outline });
  if (leaves !== LEAVES_BEFORE_PROBING) return;
  const { path } = branches;
  let evidence = 1;
  let estimates = 0;
  let probes = 0;
  branches.isSampling = true;
  while (probes < MIN_PROBES || (probes < MAX_PROBES && evidence >= NARROW)) {
    branches.path = [];
    branches.run(call);
    probes++;
    estimates += 1 / branches.roughProbability;
    evidence /= branches.roughProbability * outcomes;
    if (evidence >= TOO_WIDE) branches.stop({ Wide: branches.outline });
  }
  if (extent === "batch" && estimates / probes > LEAVES_TO_SHARE) {
    branches.stop("Shareable");
  }
  branches.isSampling = false;
  branches.path = path;
}

/**
 * Whether the path's twig belongs to this part. If not, the path is cut back to the twig.
 * @type {(branches: Branches, part: number, isAtLeaf: boolean) => boolean | undefined} Undefined if the path is too short to tell.
 */
export function isInPart({ path }, part, isAtLeaf) {
  let owner = 0;
  for (let depth = 0; depth < path.length; depth++) {
    const fork = path[depth];
    owner = (owner * 32 + fork.outcome) % PARTS;
    if (fork.breadth < MIN_TWIGS) continue;
    if (owner !== part) path.length = depth + 1;
    return owner === part;
  }
  return isAtLeaf ? owner === part : undefined;
}
