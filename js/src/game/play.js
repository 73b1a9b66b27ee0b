// What a session and the verifier share: a game that is set up, and moves forward.

import { Chance } from "./chance.js";
import { GameError, listBriefly, within } from "./error.js";
import { brief } from "./json.js";
import { resolveOptions } from "./options.js";
import { PlainHost } from "./plain-host.js";

/** @import { Positions } from "./chance.js" */
/** @import { Game } from "./define.js" */
/** @import { GeneratorSpec } from "./generator-spec.js" */
/** @import { Events, Host } from "./host.js" */
/** @import { Json } from "./json.js" */
/** @import { Replay } from "./replay.js" */
/** @import { Runs } from "./runs.js" */
/** @import { WasmGame } from "./wasm-host.js" */

const MAX_SEATS = 1000;

/**
 * @param {Game | WasmGame} game
 * @returns {Host}
 */
export const openHost = (game) =>
  game && "openHost" in game ? game.openHost() : new PlainHost(game);

/**
 * The one of `games` that `replay` names.
 * @template {{id: string, version: number}} T
 * @param {readonly T[]} games
 * @param {Pick<Replay, "game" | "version">} replay
 */
export function findGame(games, { game: id, version }) {
  const versions = games.filter((game) => game.id === id);
  if (versions.length === 0) {
    const known = listBriefly([...new Set(games.map((game) => game.id))].sort());
    throw new GameError("unknown-game", `there is no game ${brief(id)}; games: ${known}`);
  }
  const game = versions.find((game) => game.version === version);
  if (game) return game;
  const known = listBriefly(versions.map((game) => game.version));
  throw new GameError(
    "wrong-version",
    `there is no version ${version} of ${id}; versions: ${known}`,
  );
}

/**
 * @param {number} step
 * @param {unknown} action
 * @param {unknown} fault
 */
export const failedAt = (step, action, fault) =>
  within(fault, `step ${step}: the rules failed on ${brief(action)}`, step);

export class Play {
  steps = 0;

  /**
   * @param {Host} host
   * @param {{seed: string, options?: unknown, generator?: GeneratorSpec}} setup
   * @param {Events} events
   */
  constructor(host, { seed, options = {}, generator }, events) {
    this.host = host;
    this.options = resolveOptions(host.info.options, options);
    try {
      const conditions = host.conditions(this.options);
      if (conditions.seats < 1 || conditions.seats > MAX_SEATS) {
        throw new GameError(
          "rules-failed",
          `seats must be from 1 to ${MAX_SEATS}, not ${conditions.seats}`,
        );
      }
      this.seats = conditions.seats;
      this.chance = new Chance(seed, generator ?? conditions.generator);
      host.setup(this.options, this.chance, events);
      /** @type {number[] | null} */
      this.scores = this.readScores();
    } catch (fault) {
      throw within(fault, "setup", 0);
    }
  }

  /** @returns {number[] | null} */
  readScores() {
    const scores = this.host.scores();
    if (scores === null) return null;
    if (scores.length !== this.seats) {
      throw new GameError(
        "rules-failed",
        `scores gave ${scores.length} score(s) for ${this.seats} seat(s)`,
      );
    }
    if (scores.every(Number.isSafeInteger)) return scores;
    throw new GameError("rules-failed", "a score is beyond ±(2^53 − 1)");
  }

  /** @param {Positions} [generators] */
  digest(generators) {
    return this.chance.digest(this.host.fingerprint(), generators);
  }

  /**
   * Plays all of `runs` on the host's batch path.
   * @param {Runs} runs
   */
  playAll(runs) {
    const first = this.steps;
    const progress = { steps: 0 };
    /** @type {<T>(offset: () => number, work: () => T) => T} */
    const blaming = (offset, work) => {
      try {
        return work();
      } catch (fault) {
        throw failedAt(first + offset(), runs.at(offset()), fault);
      }
    };
    const next = () => progress.steps;
    if (this.scores === null && runs.steps > 0) {
      blaming(next, () => this.host.play(runs.actions, runs.repeats, this.chance, progress));
      this.steps += progress.steps;
      this.scores = blaming(
        () => Math.max(0, next() - 1),
        () => this.readScores(),
      );
    }
    if (progress.steps < runs.steps) throw blaming(next, () => this.refusal(runs.at(next())));
  }

  /**
   * Says why `action` cannot be played now.
   * @param {Json | undefined} action
   */
  refusal(action) {
    const step = this.steps;
    const start = `step ${step}: ${brief(action)}`;
    if (this.scores)
      return new GameError("after-end", `${start} comes after the end of the game`, { step });
    const cause = action === undefined ? undefined : this.host.misreading?.(action);
    if (cause) return new GameError("illegal-action", `${start} is not legal: ${cause}`, { step });
    const legal = listBriefly(this.host.actions(), brief);
    return new GameError("illegal-action", `${start} is not legal; legal actions: ${legal}`, {
      step,
    });
  }
}
