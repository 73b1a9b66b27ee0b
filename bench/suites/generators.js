// Draws, beside rand's SmallRng and fastrand in Rust, and seedrandom's fastest in Node. Their numbers
// differ by design, so there are no answers to compare. Then seedrandom and alea beside their packages.

import { ask, onCores, WORKLOADS } from "../support/programs.js";
import { figure } from "../support/rows.js";

const OURS = ["mulberry32", "sfc32"];

/** @type {(work: string, ours: number, peer: string, theirs: number) => import("../support/rows.js").Row} */
const row = (work, ours, peer, theirs) => ({
  work,
  ours: figure(ours, "ns"),
  beside: `${figure(theirs, "ns")}, ${peer}`,
  ratio: theirs / ours,
});

export default function* () {
  const rust = ask(onCores(1, WORKLOADS, "draws"));
  for (const name of OURS) {
    for (const [index, draw] of ["die roll", "52-card shuffle", "16 KiB fill"].entries()) {
      const work = `${name} in Rust, ${draw}`;
      yield { ...row(work, rust[name][index], "SmallRng", rust.SmallRng[index]), atLeast: 1 };
      yield row(work, rust[name][index], "fastrand", rust.fastrand[index]);
    }
  }
  /** @type {{name: string, draw: string, best: number}[]} */
  const node = ask(onCores(1, "node", "bench/peers/seedrandom.js"));
  const peers = node.filter(({ name }) => !OURS.includes(name)).sort((a, b) => a.best - b.best);
  for (const { name, draw, best } of node.filter(({ name }) => OURS.includes(name))) {
    const [fastest] = peers.filter((peer) => peer.draw === draw);
    yield { ...row(`${name} in Node, ${draw}`, best, fastest.name, fastest.best), atLeast: 1 };
  }
  for (const generator of ["seedrandom", "alea"]) {
    /** @type {typeof node} */
    const times = ask(onCores(1, "node", "bench/peers/replaced.js", generator));
    const [ours, theirs] = ["sameluck", "package"].map((who) =>
      times.filter(({ name }) => name === who),
    );
    for (const [index, { draw, best }] of ours.entries()) {
      yield {
        ...row(`${generator} in Node, ${draw}`, best, "the package", theirs[index].best),
        atLeast: 1,
      };
    }
  }
}
