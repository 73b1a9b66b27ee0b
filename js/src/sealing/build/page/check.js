// The checks that only a page game needs. Bots play it on the server's side. Their runs are then played
// again with other answers to what is real only in the frame, and in Chromium.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Runs } from "../../../game/runs.js";
import { Session } from "../../../game/session.js";
import { findChromium, playInChromium } from "./chromium.js";

/** @import { Replay } from "../../../game/replay.js" */
/** @import { Shown } from "./chromium.js" */
/** @import { Watcher } from "../../page/server/main.js" */

/** With a `replay`, only that run is checked. @typedef {{seed: string, games: number, maxSteps: number, seconds: number, options?: any, replay?: Replay, usesBrowser: boolean}} Settings */

/**
 * A run on the server's side.
 * @typedef {object} Trial
 * @property {Replay} replay
 * @property {string[]} digests After each number of steps.
 * @property {Set<string>} readings Each answer that it asked for, with the line.
 * @property {Map<string, {place: string, step: number}>} errors Those that the game did not catch.
 */

/** @typedef {{kind: "reading" | "missing" | "browser", message: string, step: number, replay: Replay}} Finding */

/** More lines than this are not varied one by one. */
const MAX_SUSPECTS = 24;
const MISSING =
  /^(ReferenceError: .* is not defined|TypeError: .* is not a (function|constructor))/;

/** @param {Replay} replay */
function* actionsOf(replay) {
  const next = Runs.of(replay).cursor();
  for (let piece = next(1); piece.steps > 0; piece = next(1)) yield piece.actions[0];
}

/** @type {(replay: Replay, steps: number) => Replay} */
function firstSteps(replay, steps) {
  const { actions, repeats } = Runs.of(replay).cursor()(steps);
  return { ...replay, actions, repeats, result: undefined, checkpoints: undefined };
}

const cpuSeconds = () => process.cpuUsage().user / 1e6;

class Trials {
  #load;

  /** @param {(watcher: Watcher) => Promise<any>} load */
  constructor(load) {
    this.#load = load;
  }

  /**
   * @param {{seed: string, options?: any}} start
   * @param {(session: Session) => Iterable<unknown>} actionsFor
   * @returns {Promise<Trial>}
   */
  async record({ seed, options }, actionsFor) {
    const readings = new Set();
    const errors = new Map();
    /** @type {Watcher} */
    const watcher = {
      reading: (what, place) => !readings.add(`${what} (${place()})`),
      error: (message, place) => errors.set(message, { place, step: session.steps() }),
    };
    const session = new Session(await this.#load(watcher), { seed, options });
    const digests = [session.digest()];
    try {
      for (const action of actionsFor(session)) {
        session.act(action);
        digests.push(session.digest());
      }
    } catch {
      // The general checks report rules that fail. What came before is still of use.
    }
    return { replay: firstSteps(session.replay(), digests.length - 1), digests, readings, errors };
  }

  /**
   * The number of steps after which the run first differs, if these readings get other answers.
   * @param {Trial} trial
   * @param {(reading: string) => boolean} varies
   */
  async partingOf({ replay, digests }, varies, limit = Infinity) {
    /** @type {Watcher} */
    const watcher = { reading: (what, place) => varies(`${what} (${place()})`), error() {} };
    const session = new Session(await this.#load(watcher), {
      seed: replay.seed,
      options: replay.options,
    });
    for (const action of actionsOf(firstSteps(replay, limit))) {
      try {
        session.act(action);
      } catch {
        return session.steps() + 1;
      }
      if (session.digest() !== digests[session.steps()]) return session.steps();
    }
    return undefined;
  }

  /** @param {Trial} trial @returns {Promise<Finding | undefined>} */
  async dependenceOf(trial) {
    const parting = trial.readings.size > 0 ? await this.partingOf(trial, () => true) : undefined;
    if (parting === undefined) return undefined;
    const suspects = [...trial.readings].slice(0, MAX_SUSPECTS);
    let cause = `${suspects.slice(0, 3).join(" and ")} together`;
    for (const suspect of suspects) {
      if ((await this.partingOf(trial, (reading) => reading === suspect, parting)) === undefined)
        continue;
      cause = suspect;
      break;
    }
    const message = `the run depends on ${cause}: with another answer, it differs after ${parting} ticks`;
    return {
      kind: "reading",
      message,
      step: parting - 1,
      replay: firstSteps(trial.replay, parting),
    };
  }
}

/** @type {(trials: Trials, settings: Settings) => Promise<Trial[]>} */
async function recordRuns(trials, { replay, seed, games, maxSteps, seconds, options }) {
  if (replay) return [await trials.record(replay, () => actionsOf(replay))];
  const recorded = [];
  for (let game = 0; game < games; game++) {
    const until = cpuSeconds() + seconds / games;
    recorded.push(
      await trials.record({ seed: `${seed}page ${game}`, options }, function* (session) {
        while (!session.scores() && session.steps() < maxSteps && cpuSeconds() < until)
          yield session.botAction();
      }),
    );
  }
  return recorded;
}

/**
 * An error that a browser throws too is the game's own, and has the same effect on both sides. If no browser
 * has played that far, only an error that names something missing counts.
 * @param {string} error
 * @param {number} step
 * @param {Shown | undefined} shown
 */
function failsOnlyOnServer(error, step, shown) {
  if (!shown || shown.ticks <= step) return MISSING.test(error) && !shown?.errors.includes(error);
  // The two may word an error differently, so one of the same class is taken for the same.
  const kind = MISSING.test(error) ? error : error.split(":")[0];
  return !shown.errors.some((it) => it.startsWith(kind));
}

/** @param {string} folder It has `rules.mjs`, the frame's files in `page`, and `settings.json`. */
export async function checkPage(folder) {
  /** @type {Settings} */
  const settings = JSON.parse(readFileSync(join(folder, "settings.json"), "utf8"));
  const trials = new Trials((await import(pathToFileURL(join(folder, "rules.mjs")).href)).default);
  const runs = await recordRuns(trials, settings);
  const ticks = runs.reduce((sum, { digests }) => sum + digests.length - 1, 0);
  const readings = new Set(runs.flatMap((run) => [...run.readings]));
  /** @type {Finding[]} */
  const findings = [];
  const tested = [
    `${ticks} ticks with other answers for what is real only in the frame, which ${readings.size} line(s) read`,
  ];
  const untested = [];
  const notes = [];

  for (const run of runs) {
    const finding = await trials.dependenceOf(run);
    if (finding && findings.push(finding)) break;
  }

  const chromium = settings.usesBrowser ? findChromium() : undefined;
  const shown = chromium
    ? await playInChromium(chromium, join(folder, "page"), runs, settings.seconds)
    : undefined;
  if (!shown)
    untested.push(
      settings.usesBrowser
        ? "Chromium is not installed; CHROMIUM can name it"
        : "--one-platform was given",
    );
  else if (shown.ticks === 0) untested.push(`Chromium did not play the game: ${shown.failure}`);
  else tested.push(`${shown.ticks} ticks in Chromium and on the server's side`);
  if (shown?.parting) {
    const { run, step, cause } = shown.parting;
    const read = [...runs[run].readings].slice(0, 3);
    const clue = read.length > 0 ? `; the game had read ${read.join(", and ")}` : "";
    const message = `Chromium and the server's side differ after ${step} ticks${cause ? `: ${cause}` : clue}`;
    findings.push({
      kind: "browser",
      message,
      step: step - 1,
      replay: firstSteps(runs[run].replay, step),
    });
  }

  const errors = new Map(
    runs.flatMap(({ errors, replay }) =>
      Array.from(errors, ([text, at]) => [text, { ...at, replay }]),
    ),
  );
  for (const [text, { place, step, replay }] of errors) {
    const message = `${text}${place && ` (${place})`}`;
    if (failsOnlyOnServer(text, step, shown))
      findings.push({ kind: "missing", message, step, replay: firstSteps(replay, step + 1) });
    else notes.push(`The game does not catch ${message}.`);
  }
  return { findings, tested, untested, notes };
}
