// Finds the fields that are worth leaving out of a state: in some games that are played by chance,
// they vary and are never read. `mask.js` holds the rules to that in all the states that follow.

import { Mask } from "./mask.js";

/** @import { Plan } from "./plan.js" */
/** @import { Rehearsal } from "./rehearsal.js" */

const MAX_GAMES = 60;
const MAX_STEPS = 600;
const MAX_CHARACTERS = 1 << 20;
/** Stand-ins make a copy slow, so they go only into small objects and lists near the top. */
const MAX_DEPTH = 3;
const MAX_ITEMS = 8;
const MAX_FIELDS = 64;

const { parse, stringify } = JSON;

/** @type {(rehearsal: Rehearsal, plan: Plan) => string[]} */
export function findUnread(rehearsal, plan) {
  const steps = sampleSteps(rehearsal, plan);
  /** @type {(values: any[], names: (string | null)[]) => string[]} */
  const search = (values, names) => {
    const example = stringify(values[0]);
    if (values.every((value) => stringify(value) === example)) return [];
    const path = stringify(names);
    if (names.length > 0 && isUnread(rehearsal, steps, path)) return [path];
    if (names.length === MAX_DEPTH) return [];
    const holders = values.filter((value) => typeof value === "object" && value !== null);
    if (holders.some(Array.isArray)) {
      const isShort = holders.every((list) => list.length <= MAX_ITEMS);
      return isShort ? search(holders.flat(), [...names, null]) : [];
    }
    const fields = [...new Set(holders.flatMap(Object.keys))].slice(0, MAX_FIELDS);
    return fields.flatMap((name) =>
      search(
        holders.map((holder) => holder[name]),
        [...names, name],
      ),
    );
  };
  return search(
    steps.map(({ text }) => parse(text)),
    [],
  );
}

/** @typedef {{text: string, action: any}} Step */

/** @type {(rehearsal: Rehearsal, plan: Plan) => Step[]} */
function sampleSteps(rehearsal, plan) {
  /** @type {Step[]} */
  const steps = [];
  let characters = 0;
  for (let number = 0; number < MAX_GAMES && steps.length < MAX_STEPS; number++) {
    rehearsal.seed(number);
    rehearsal.play(plan, (action) => {
      if (characters > MAX_CHARACTERS) return;
      const text = rehearsal.host.state();
      characters += text.length;
      steps.push({ text, action });
    });
  }
  return steps;
}

/** Whether each step goes the same way with a stand-in. @type {(rehearsal: Rehearsal, steps: Step[], path: string) => boolean} */
function isUnread(rehearsal, steps, path) {
  const { host, chance } = rehearsal;
  let wasRead = false;
  const mask = new Mask([path], () => {
    wasRead = true;
    throw new RangeError("the field is read");
  });
  /** @type {(state: object, action: any, number: number) => string} */
  const resultOf = (state, action, number) => {
    try {
      rehearsal.seed(number);
      host.adopt(state);
      const offer = [host.turn(), host.actions()];
      host.step(action, chance, null);
      return stringify([offer, host.scores() ?? mask.hide(host.liveState())]);
    } catch {
      return "failed";
    }
  };
  // Backwards, since a field that only the scores read shows that at the end of a game.
  return (
    steps.findLast(({ text, action }, number) => {
      const masked = resultOf(mask.copier(mask.hide(parse(text)))(), action, number);
      return wasRead || masked !== resultOf(parse(text), action, number);
    }) === undefined
  );
}
