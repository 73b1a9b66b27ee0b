// Daily Snake: the Rust rules as WebAssembly, with a clock, controls and the day's board.

import { Client, fixedTimestep, loadWasmGame, ServerError, Session } from "/sameluck/index.js";
import { byId } from "../dom.js";
import { showBoard } from "../leaderboard.js";
import { playerName, submitAs } from "../player.js";
import { onSwipe, TurnQueue, wayOfKey } from "./input.js";
import { Renderer } from "./renderer.js";

/** @import { Daily, WasmGame } from "/sameluck/index.js" */
/** @import { Way } from "./input.js" */
/** @import { View } from "./renderer.js" */

const TICKS_PER_SECOND = 8;
/** Keys that were meant for steering are still coming just after a crash. */
const CRASH_PAUSE_MS = 500;
const OVERLAYS = ["loading", "ready", "paused", "over"];

const client = new Client();
const renderer = new Renderer(byId("canvas", HTMLCanvasElement));
const nameField = byId("name", HTMLInputElement);
const sendButton = byId("send", HTMLButtonElement);
const loop = fixedTimestep({
  ticksPerSecond: TICKS_PER_SECOND,
  tick,
  draw: (progress) => renderer.draw(run.before, run.now, progress),
});

/** @type {"loading" | "ready" | "playing" | "paused" | "crashed" | "over"} */
let phase = "loading";
/** @type {WasmGame | undefined} */
let rules;
/** @type {{daily: Daily, session: Session, turns: TurnQueue, before: View, now: View}} */
let run;

/** @param {typeof phase} next */
function enter(next) {
  phase = next;
  for (const id of OVERLAYS) byId(id).hidden = id !== phase;
  document.documentElement.classList.toggle("playing", phase === "playing");
  if (phase === "playing") loop.start();
  else loop.stop();
}

async function newRun() {
  enter("loading");
  try {
    const daily = await client.daily("snake");
    if (rules?.version !== daily.version) {
      rules = await loadWasmGame(`/games/snake/${daily.version}/rules.wasm`);
    }
    const session = new Session(rules, daily);
    const view = session.view();
    run = { daily, session, turns: new TurnQueue(view.heading), before: view, now: view };
  } catch (error) {
    byId("loading-text").textContent = `Today’s game could not be loaded. ${describe(error)}`;
    setTimeout(newRun, 3000);
    return;
  }
  const dateStyle = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });
  byId("date").textContent = dateStyle.format(new Date(run.daily.date));
  byId("score").textContent = "0";
  renderer.draw(run.now, run.now, 1);
  showCountdown();
  refreshBoard();
  enter("ready");
}

function tick() {
  run.session.act(run.turns.take());
  [run.before, run.now] = [run.now, run.session.view()];
  byId("score").textContent = String(run.now.eaten);
  if (!run.session.scores()) return;
  enter("crashed");
  setTimeout(askForName, CRASH_PAUSE_MS);
}

function askForName() {
  const { eaten, crashed } = run.now;
  byId("over-title").textContent = crashed ? `You ate ${eaten} fruit` : "You filled the board!";
  showResult("");
  nameField.value = playerName();
  byId("entry").hidden = false;
  byId("again").classList.add("quiet");
  enter("over");
  // On a phone the keyboard would cover the score.
  if (!matchMedia("(pointer: coarse)").matches) nameField.focus();
}

async function submit() {
  const sent = run;
  sendButton.disabled = true;
  showResult("Checking your run…");
  try {
    const { score, rank, best } = await submitAs(
      client,
      nameField.value.trim(),
      sent.daily.date,
      sent.session.replay(),
    );
    refreshBoard();
    if (run !== sent) return;
    showResult(
      best === score
        ? `You are number ${rank} today.`
        : `Your best of ${best} keeps you at number ${rank}.`,
    );
    byId("entry").hidden = true;
    byId("again").classList.remove("quiet");
    byId("again").focus();
  } catch (error) {
    showResult(`Your run was not saved. ${describe(error)}`, true);
  } finally {
    sendButton.disabled = false;
  }
}

/** @param {string} text */
function showResult(text, failed = false) {
  byId("result").textContent = text;
  byId("result").classList.toggle("failed", failed);
}

/** @param {unknown} error */
function describe(error) {
  if (error instanceof ServerError) return `The server says: ${error.message}.`;
  console.warn(error);
  return "Check your connection and try again.";
}

function refreshBoard() {
  showBoard(client, { game: "snake", date: run.daily.date, name: playerName() });
}

function showCountdown() {
  const minutes = Math.ceil((Date.parse(run.daily.closes_at) - Date.now()) / 60_000);
  const left = `${minutes >= 60 ? `${Math.floor(minutes / 60)} h ` : ""}${minutes % 60} min`;
  byId("countdown").textContent =
    minutes > 0 ? `Next challenge in ${left}` : "A new challenge is out";
  return minutes;
}

const canPlay = () => phase === "ready" || phase === "paused" || phase === "playing";

/** @param {Way} way */
function steer(way) {
  if (!canPlay()) return;
  run.turns.push(way);
  enter("playing");
}

function pause() {
  if (phase === "playing") enter("paused");
}

addEventListener("keydown", (event) => {
  if (!canPlay() || event.ctrlKey || event.metaKey || event.altKey) return;
  const way = wayOfKey(event);
  const isOnControl =
    phase !== "playing" && event.target instanceof HTMLElement && event.target.closest("a, button");
  if (way) steer(way);
  else if (event.code === "Escape") pause();
  else if (["Space", "Enter", "KeyP"].includes(event.code) && !isOnControl) {
    if (!event.repeat) enter(phase === "playing" ? "paused" : "playing");
  } else return;
  event.preventDefault();
});
onSwipe(
  ({ target }) => phase === "playing" || (target instanceof Node && byId("stage").contains(target)),
  steer,
);
addEventListener("blur", pause);
document.addEventListener("visibilitychange", () => document.hidden && pause());
byId("play").addEventListener("click", () => enter("playing"));
byId("resume").addEventListener("click", () => enter("playing"));
byId("again").addEventListener("click", newRun);
byId("entry").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
setInterval(() => {
  // A page that was left open overnight moves on to the new day.
  if (phase !== "loading" && showCountdown() <= 0 && phase === "ready") newRun();
}, 20_000);

newRun();
