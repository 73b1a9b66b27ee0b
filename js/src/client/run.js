// `startRun`: one call from a game to a ranked run. See docs/reference/runs.md.

import { GameError } from "../game/error.js";
import { Session } from "../game/session.js";
import { openAttempt } from "./attempt.js";
import { freshGame, importRules } from "./rules.js";

/** @import { Game, OptionSpecs } from "../game/define.js" */
/** @import { Settings } from "../game/session.js" */
/** @import { WasmGame } from "../game/wasm-host.js" */
/** @import { Loader } from "../sealed.js" */
/** @import { Attempt, AttemptSettings, LostRun } from "./attempt.js" */
/** @import { Guest } from "./guest.js" */
/** @import { Outbox, OutboxRun } from "./outbox.js" */
/** @import { Challenge } from "./types.js" */

/**
 * @template [S=Session]
 * @typedef {object} Run
 * @property {S} session Each of its steps is saved.
 * @property {Challenge} challenge
 * @property {boolean} isResumed Whether it goes on from an earlier page.
 * @property {boolean} isSaved False while the browser's storage does not take the latest steps.
 * @property {LostRun[]} lost Earlier runs that will not be ranked. Show each one's `message`.
 * @property {Outbox} outbox
 * @property {Guest | undefined} guest Unless the run was started with a token or an outbox.
 * @property {(name: string) => Promise<void>} signIn Names or renames the guest.
 * @property {() => Promise<OutboxRun>} finish Sends the run of a game that has ended, and gives it
 *   back when it is `ranked` or `rejected`.
 * @property {() => void} close Stops saving, and leaves the run for a later `startRun`.
 */

/**
 * Starts a run of a board's open challenge, or goes on with the one that the player left. If the
 * challenge is for another version than `game`, the server's copy of that version is played.
 * @template State, Action, View, Event
 * @template {OptionSpecs} Specs
 * @param {Game<State, Action, Specs, View, Event> | Loader<State, Action, Specs, View, Event> | WasmGame | string} game
 *   A game, its loader, or the id of a game that the server has.
 * @param {AttemptSettings & Settings<NoInfer<Event>>} [settings]
 * @returns {Promise<Run<Session<State, Action, Specs, View, Event>>>}
 */
export async function startRun(game, settings = {}) {
  const own = typeof game === "string" ? undefined : await freshGame(game);
  const id = own?.id ?? game;
  if (typeof id !== "string") throw new TypeError("startRun takes a game, its loader or its id");
  const attempt = await openAttempt(id, settings);
  try {
    const { version, stored_rules } = attempt.challenge;
    const rules = own?.version === version && !stored_rules ? own : await fetchRules(attempt, id);
    const { onEvent, watchState } = settings;
    return runOf(attempt, await openSession(attempt, rules, { onEvent, watchState }));
  } catch (error) {
    attempt.close();
    throw error;
  }
}

/** @type {(attempt: Attempt, id: string) => Promise<Game | WasmGame>} */
async function fetchRules(attempt, id) {
  try {
    return await freshGame((await importRules(attempt.rulesUrl())).default);
  } catch (cause) {
    const needed = `the board is played by version ${attempt.challenge.version} of ${id}`;
    const message = `${needed}, which could not be loaded: ${/** @type {Error} */ (cause).message}`;
    throw new GameError("wrong-version", message, { cause });
  }
}

/** @type {(attempt: Attempt, rules: Game | WasmGame, settings: Settings<any>) => Promise<Session>} */
async function openSession(attempt, rules, settings) {
  const played = attempt.played();
  if (played.actions.length > 0) {
    try {
      return Session.fromReplay(rules, played, settings);
    } catch (error) {
      if (!(error instanceof GameError)) throw error;
      attempt.giveUpSave(error);
    }
  }
  const { seed, options } = played;
  return new Session(await freshGame(rules), { seed, options, ...settings });
}

/** @type {(attempt: Attempt, session: Session) => Run} */
function runOf(attempt, session) {
  saveSteps(session, attempt);
  return {
    session,
    challenge: attempt.challenge,
    isResumed: session.steps() > 0,
    get isSaved() {
      return attempt.isSaved;
    },
    lost: attempt.lost,
    outbox: attempt.outbox,
    guest: attempt.guest,
    signIn: (name) => attempt.signIn(name),
    async finish() {
      if (session.scores()) return attempt.finish(session.replay());
      throw new GameError(
        "unfinished",
        "the game has not ended, and a board takes only whole runs",
      );
    },
    close: () => attempt.close(),
  };
}

/**
 * Makes the session's own `act` and `rewind` keep the save up to date.
 * @type {(session: Session, attempt: Attempt) => void}
 */
function saveSteps(session, attempt) {
  const act = session.act.bind(session);
  const rewind = session.rewind.bind(session);
  let savedSteps = session.steps();
  /** @type {unknown} */
  let latestAction;

  function saveLatest() {
    if (session.steps() > savedSteps) attempt.record(latestAction);
    savedSteps = session.steps();
  }

  function saveAll() {
    attempt.replace(session.replay());
    savedSteps = session.steps();
  }

  session.act = (action) => {
    // An event listener may call `act` from inside another `act`, whose step must be saved first.
    saveLatest();
    latestAction = action;
    try {
      act(action);
    } finally {
      saveLatest();
    }
  };
  session.rewind = (snapshot, load) => {
    const rewinding = rewind(snapshot, load);
    return rewinding ? rewinding.then(saveAll) : saveAll();
  };
}
