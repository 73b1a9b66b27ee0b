// The part of exact odds that runs beside JavaScript rules, since a call from Rust for each branch
// would take a hundred times as long. `src/survey/remote.rs` describes the requests and the replies.

import { Branches } from "./branches.js";
import { DealingTest, keysInUse } from "./dealing.js";
import { findUnread } from "./find-unread.js";
import { Rehearsal } from "./rehearsal.js";
import { Survey } from "./survey.js";

/** @import { Draws } from "/sameluck/game/luck.js" */
/** @import { PlainHost } from "/sameluck/game/plain-host.js" */
/** @import { Key, Regroup } from "./decks.js" */
/** @import { Plan } from "./plan.js" */

/** @param {{host: PlainHost, game: any, draws: Draws}} rules */
export default function start({ host, game, draws }) {
  const branches = new Branches(draws);
  const rehearsal = new Rehearsal(host, game);
  /** @type {Regroup | undefined} */
  let byAllKeys;
  /** @type {Survey | DealingTest | undefined} */
  let task;

  /** @type {(plan: Plan) => Regroup} */
  const regroupFor = (plan) => {
    if (plan.dealing === "by-values") return () => undefined;
    if (plan.dealing !== "by-all-keys") return (/** @type {Key | undefined} */ key) => key;
    byAllKeys ??= keysInUse(rehearsal, plan);
    return byAllKeys;
  };

  return (/** @type {string} */ request) => {
    const [name, amount, planText, ...states] = request.split("\n");
    if (name === "more") return task?.work(Number(amount)) ?? "";
    /** @type {Plan} */
    const plan = JSON.parse(planText, (_, part) => Object.freeze(part));
    const regroup = regroupFor(plan);
    if (name === "unread") return JSON.stringify(findUnread(rehearsal, plan));
    if (name === "dealing") task = new DealingTest(rehearsal, plan, regroup);
    else {
      branches.begin(plan.dealing === "real" ? undefined : regroup);
      task = new Survey(host, game, branches, plan, states);
    }
    return task.work(Number(amount));
  };
}
