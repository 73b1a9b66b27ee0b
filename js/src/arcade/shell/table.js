// A game in this page. A Session would do, but it brings the generators and the replay reader,
// which a module does not need and which would more than double an element's scripts.

import { canonical, sameJson } from "../../game/json.js";
import { resolveOptions } from "../../game/options.js";
import { cyrb128 } from "../../rng/hash.js";

/** @import { Events } from "../../game/host.js" */
/** @import { Json } from "../../game/json.js" */
/** @import { Replay } from "../../game/replay.js" */
/** @import { WasmGame } from "../../game/wasm-host.js" */
/** @import { Frame } from "../../elements/types.js" */

/**
 * Holds the generators' positions between calls. The module seeds them itself.
 * @type {(seed: string, generator: unknown) => any}
 */
function chanceOf(seed, generator) {
  /** @type {unknown} */
  let held;
  return { seed, generator, positions: () => held, restore: (next = held) => (held = next) };
}

export class LocalTable {
  #host;
  #chance;
  #options;
  #steps = 0;
  /** @type {Json[]} */
  #actions = [];
  /** @type {number[]} */
  #repeats = [];
  /** @type {Json[]} */
  #history = [];
  #earlierEvents = 0;
  /** @type {Frame | undefined} */
  #frame;

  /**
   * @param {WasmGame} rules
   * @param {Pick<Replay, "seed"> & Partial<Replay>} start Its actions, if any, are played.
   */
  constructor(rules, { seed, options = {}, generator, actions = [], repeats }) {
    const host = rules.openHost();
    this.#host = host;
    this.seed = seed;
    this.#options = resolveOptions(host.info.options, options);
    this.#chance = chanceOf(seed, generator ?? host.conditions(this.#options).generator);
    this.#collectEvents((events) => host.setup(this.#options, this.#chance, events));
    actions.forEach((action, run) => {
      for (let left = repeats?.[run] ?? 1; left > 0; left--) this.act(action);
    });
  }

  /** @returns {Frame} */
  get frame() {
    if (this.#frame) return this.#frame;
    const host = this.#host;
    const scores = host.scores();
    const turn = scores ? 0 : host.turn();
    this.#frame = {
      step: this.#steps,
      options: this.#options,
      view: host.view(0),
      events: this.#history.slice(this.#earlierEvents),
      history: [...this.#history],
      turn,
      actions: scores || turn ? [] : host.actions(),
      scores,
    };
    return this.#frame;
  }

  /** @param {Json} action */
  act(action) {
    if (this.#host.scores() || !this.#host.allows(action)) {
      throw new RangeError(`step ${this.#steps}: ${canonical(action)} is not legal`);
    }
    this.#collectEvents((events) => this.#host.step(action, this.#chance, events));
    const last = this.#actions.length - 1;
    if (last >= 0 && sameJson(action, this.#actions[last])) this.#repeats[last]++;
    else this.#repeats[this.#actions.push(action) - 1] = 1;
    this.#steps++;
  }

  /** @param {string} name */
  botAction(name) {
    return this.#host.bot(name, chanceOf(`${this.seed}\0bot\0${this.#steps}`, "sfc32"));
  }

  /** @returns {Replay} */
  replay() {
    const { id: game, version } = this.#host.info;
    const { scores, options } = this.frame;
    const end = { generators: this.#chance.positions(), state: this.#host.liveState() };
    const digest = cyrb128(canonical(end)).map((word) => word.toString(16).padStart(8, "0"));
    return {
      sameluck: 1,
      game,
      version,
      seed: this.seed,
      options,
      actions: [...this.#actions],
      ...(this.#steps > this.#actions.length && { repeats: [...this.#repeats] }),
      ...(scores && { result: { scores } }),
      checkpoints: [[this.#steps, digest.join("")]],
    };
  }

  /** @param {(events: Events) => void} work */
  #collectEvents(work) {
    /** @type {NonNullable<Events>} */
    const events = [];
    work(events);
    this.#earlierEvents = this.#history.length;
    for (const { event, seat } of events) if (!seat) this.#history.push(event);
    this.#frame = undefined;
  }
}
