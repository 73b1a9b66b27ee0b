// One attempt at a board's challenge, from its seed to its verdict. It knows nothing of the rules, so
// it also serves a game that runs in another frame. `startRun` adds the session.

import { GameError } from "../game/error.js";
import { sameJson } from "../game/json.js";
import { Journal } from "./journal.js";
import { asPlayer, signIn } from "./player.js";
import { isRefusal } from "./request.js";
import { rulesUrlOf } from "./rules.js";

/** @import { Replay } from "../game/replay.js" */
/** @import { Guest } from "./guest.js" */
/** @import { OutboxRun } from "./outbox.js" */
/** @import { Player, PlayerSettings } from "./player.js" */
/** @import { Challenge } from "./types.js" */

/**
 * `board` is `daily` by default. With `resume: false`, a run that was left is thrown away.
 * @typedef {PlayerSettings & {board?: string, resume?: boolean}} AttemptSettings
 */

/**
 * An earlier run that will not be ranked. The `message` is a sentence for the player.
 * @typedef {{board: string, period: string, reason?: string, message: string}} LostRun
 */

/** @typedef {{challenge: Challenge, seed: string, ticket?: string}} Deal */

/** A guest without a name gets the one that the server gives to a nameless account. */
export const DEFAULT_NAME = "Player";

/**
 * Goes on with the run that the player left, if its board still takes it, or else starts one.
 * @param {string} gameId
 * @param {AttemptSettings} [settings]
 */
export async function openAttempt(gameId, settings = {}) {
  const { board = "daily", resume = true, waitForName } = settings;
  const player = await signIn(settings);
  const slot = JSON.stringify([player.outbox.client.server, player.account, gameId, board]);
  /** @type {LostRun[]} */
  const lost = [];

  /** @type {Journal<Deal> | undefined} */
  const left = await Journal.takeOver(slot);
  /** @type {Challenge | undefined} */
  let challenge;
  if (left && resume && isDeal(left.about)) {
    const rechecked = await recheckChallenge(left.about.challenge, gameId, player);
    if ("message" in rechecked) lost.push(rechecked);
    else challenge = rechecked;
  }
  const journal = left && challenge ? left : new Journal(slot, await deal(gameId, board, player));
  // A lost run is deleted only now. Had the new one failed to start, the player would never hear of it.
  if (journal !== left) left?.clear();

  for (const run of player.outbox.untold().filter(({ replay }) => replay.game === gameId)) {
    const message = `Your run of ${run.period} was not accepted: ${run.error?.message}.`;
    lost.push({ board: run.board, period: run.period, reason: run.error?.reason, message });
    player.outbox.markTold(run);
  }
  challenge ??= journal.about.challenge;
  return new Attempt({ gameId, challenge, player, journal, lost, waitForName });
}

export class Attempt {
  #gameId;
  #journal;
  #waitForName;
  /** @type {Promise<OutboxRun> | undefined} */
  #verdict;

  /** @param {{gameId: string, challenge: Challenge, player: Player, journal: Journal<Deal>, lost: LostRun[], waitForName?: boolean}} parts */
  constructor({ gameId, challenge, player, journal, lost, waitForName }) {
    this.#gameId = gameId;
    this.#journal = journal;
    this.#waitForName = waitForName;
    /** @readonly */
    this.challenge = challenge;
    /** The challenge's seed, or the ticket's. @readonly */
    this.seed = journal.about.seed;
    /** @readonly */
    this.outbox = player.outbox;
    /** @readonly */
    this.guest = player.guest;
    /** Earlier runs of this game that the player has yet to be told of. @readonly */
    this.lost = lost;
  }

  /** False while the browser's storage does not take the latest steps. */
  get isSaved() {
    return this.#journal.isStored;
  }

  /** Where the server has the challenge's version of the rules. */
  rulesUrl() {
    return rulesUrlOf(this.outbox.client.server, this.#gameId, this.challenge.version);
  }

  /** What has been played, here and before a reload. A new run has no actions. @returns {Replay} */
  played() {
    const { version, options } = this.challenge;
    const { seed } = this;
    return { sameluck: 1, game: this.#gameId, version, seed, options, ...this.#journal.played() };
  }

  /** Saves `count` more steps of one action. @param {unknown} action */
  record(action, count = 1) {
    this.#journal.push(action, count);
  }

  /**
   * Saves these steps in place of all earlier ones.
   * @param {Pick<Replay<unknown>, "actions" | "repeats">} replay
   */
  replace({ actions, repeats }) {
    this.#journal.clear();
    for (const [index, action] of actions.entries()) this.record(action, repeats?.[index]);
  }

  /** Starts afresh, because the rules refuse what was saved. @param {unknown} error */
  giveUpSave(error) {
    const { board, period } = this.challenge;
    const message = "Your unfinished run could not be continued, because the game has changed.";
    const reason = error instanceof GameError ? error.reason : undefined;
    this.lost.push({ board, period, reason, message });
    this.#journal.clear();
  }

  /** Names or renames the guest, and sends what has waited for that. @param {string} name */
  async signIn(name) {
    if (!this.guest) throw new TypeError("signIn names a guest, but this run has a token");
    try {
      await this.guest.signIn(name);
    } finally {
      this.outbox.flush();
    }
  }

  /**
   * Hands the finished run to the outbox, and gives it back when it is `ranked` or `rejected`.
   * It fails only if the server takes no guests.
   * @param {Replay<any>} replay
   */
  finish(replay) {
    this.#verdict ??= this.#send(replay);
    return this.#verdict;
  }

  /** Stops saving. The run stays stored for the next page. */
  close() {
    this.#journal.close();
  }

  /** @param {Replay<any>} replay */
  async #send(replay) {
    // The save is deleted before the outbox stores the run, since storage may have no room for both.
    this.#journal.clear();
    this.#journal.close();
    const verdict = this.outbox.add(this.challenge, replay, { ticket: this.#journal.about.ticket });
    if (this.guest && !this.guest.name() && !this.#waitForName) {
      // The guest keeps the name if the server is out of reach, and the outbox tries again.
      await this.signIn(DEFAULT_NAME).catch((error) => {
        if (isRefusal(error)) throw error;
      });
    }
    return verdict;
  }
}

/** @type {(gameId: string, board: string, player: Player) => Promise<Deal>} */
async function deal(gameId, board, { outbox, guest }) {
  const { client } = outbox;
  const challenge = await client.challenge(gameId, board);
  if (challenge.dealt) {
    throw new TypeError(`the server deals ${gameId}, so play it with joinDealt and actDealt`);
  }
  if (!challenge.issued) return { challenge, seed: challenge.seed };
  if (guest && !guest.name()) await guest.signIn(DEFAULT_NAME);
  const issued = await asPlayer(outbox, (token) => client.ticket(token, gameId, challenge));
  if (!issued) throw new Error(`the board ${board} issues its seeds, so sign the player in first`);
  return { challenge, seed: issued.seed, ticket: issued.ticket };
}

/** @param {any} saved */
const isDeal = (saved) =>
  typeof saved?.seed === "string" &&
  typeof saved.challenge?.board === "string" &&
  typeof saved.challenge.period === "string";

/**
 * A saved run's challenge as it is now, or why the run can no longer be ranked. While the server is
 * out of reach, the player plays on.
 * @type {(saved: Challenge, gameId: string, player: Player) => Promise<Challenge | LostRun>}
 */
async function recheckChallenge(saved, gameId, { outbox }) {
  const { board } = saved;
  const [period] = saved.period.split(".");
  const start = `Your run of ${period} was not finished before`;
  const changed = { board, period, reason: "wrong-version", message: `${start} the game changed.` };
  try {
    // A period may have had several versions of the rules, so the request names the run's version.
    const own = `${period}.v${saved.version}`;
    const open = await outbox.client.challenge(gameId, board, { period: own });
    // A new option may have joined the challenge, and its default leaves the run as it was.
    const hasOptions = Object.entries(saved.options ?? {}).every(([name, value]) =>
      sameJson(value, open.options[name] ?? null),
    );
    return open.seed === saved.seed && hasOptions ? open : changed;
  } catch (error) {
    if (!isRefusal(error)) return saved;
    if (error.status === 404) return changed;
    if (error.reason !== "wrong-challenge") return saved;
    return { board, period, reason: error.reason, message: `${start} its board closed.` };
  }
}
