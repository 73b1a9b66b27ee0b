import { h } from "../../elements/dom.js";
import { define } from "../shell/element.js";
import { isPress } from "../shell/keys.js";
import { cosmeticStream } from "./casino/cosmetics.js";
import { CasinoElement, chip, fill } from "./casino/element.js";
import { CRAPS_RETURNS } from "./casino/returns.js";
import { DIE_CSS, Die, facePicture } from "./craps/die.js";

/** @typedef {keyof typeof CRAPS_RETURNS} Bet */
/** @typedef {{bet: Bet, point: number | null, net: number | null}} View */
/** @typedef {import("../../elements/types.js").Frame<View, {dice?: number[]}, string>} Frame */

const POINTS = [4, 5, 6, 8, 9, 10];

/** @type {Bet[]} */
const BETS = ["pass", "dont-pass"];

const en = {
  title: "Craps",
  help: "Choose a bet with the arrow keys, and roll with Enter or Space.",
  roll: "Roll",
  again: "New round",
  on: "ON",
  off: "OFF",
  choose: "Choose a line and roll",
  rolled: "Rolled #",
  point: "The point is #",
  pass: "Pass line",
  "dont-pass": "Don’t pass",
  opening: {
    pass: "7 or 11 wins, and 2, 3 or 12 loses",
    "dont-pass": "2 or 3 wins, 7 or 11 loses, 12 is a push",
  },
  goal: { pass: "You need a # before a 7", "dont-pass": "You need a 7 before a #" },
};

/** @type {typeof en} */
const de = {
  title: "Craps",
  help: "Wähle die Wette mit den Pfeiltasten und würfle mit Enter oder der Leertaste.",
  roll: "Würfeln",
  again: "Neue Runde",
  on: "AN",
  off: "AUS",
  choose: "Wähle ein Feld und würfle",
  rolled: "# gewürfelt",
  point: "Der Punkt ist #",
  pass: "Pass Line",
  "dont-pass": "Don’t Pass",
  opening: {
    pass: "7 und 11 gewinnen; 2, 3 und 12 verlieren",
    "dont-pass": "2 und 3 gewinnen; 7 und 11 verlieren; 12 ist remis",
  },
  goal: { pass: "Du brauchst eine # vor einer 7", "dont-pass": "Du brauchst eine 7 vor einer #" },
};

const css = `${DIE_CSS}
.felt { display: grid; grid: "points points points" 92px "dice message message" 1fr "rolls rolls rolls" 34px "bets bets roll" 190px / 380px 1fr 228px; gap: 12px 0; padding: 22px; align-items: center }
.upright .felt { grid: "points" 100px "dice" 1fr "message" 96px "rolls" 34px "bets" 240px "roll" 84px / minmax(0, 1fr); padding: 18px }
.points { grid-area: points; position: relative; display: grid; grid: 1fr / repeat(7, 1fr); height: 100% }
.points b { display: grid; place-content: end center; margin-left: -2px; padding-bottom: 2px; border: 2px solid #f3e6c0; color: var(--gold); font: 700 40px Georgia, serif; font-variant-numeric: lining-nums }
.points b:first-child { grid-column: 2 }
.points .set { background: #fff3 }
.puck { position: absolute; top: 18px; width: 56px; translate: -50%; border: 3px solid #fff; border-radius: 50%; background: #171b22; box-shadow: 0 3px 6px #0008; font-size: 17px; font-weight: 800; line-height: 50px; text-align: center; transition: .4s }
.puck.on { top: -13px; border-color: #171b22; background: #fff; color: #171b22 }
.dice { grid-area: dice; display: flex; justify-content: center; gap: 56px; z-index: 1 }
.message { grid-area: message; font-size: 28px }
.rolls { grid-area: rolls; display: flex; justify-content: center; gap: 16px }
.rolls p { display: flex; gap: 3px }
.rolls svg { width: 30px; height: 30px; border-radius: 5px; background: #c4212f }
.bets { grid-area: bets; display: grid; grid: 1fr 1fr / 1fr; gap: 10px; height: 100% }
.felt .bets button { display: grid; grid: "name chip" auto "odds chip" auto / 1fr 52px; align-content: center; align-items: center; padding: 0 18px; border: 2px solid #f3e6c0; background: #0002; text-align: left; font-weight: 400 }
.bets strong { font: 700 30px Georgia, serif; letter-spacing: .08em; text-transform: uppercase }
.bets .return { grid-area: odds }
.upright .bets .return span { display: block }
.stage:not(.upright) .bets .return span::after { content: " · " }
.bets .chip { grid-area: chip; visibility: hidden }
.felt .bets [aria-pressed=true] { border-color: var(--gold); background: #0005; box-shadow: inset 0 0 0 2px var(--gold); opacity: 1 }
.bets [aria-pressed=true] .chip { visibility: visible; animation: pop .3s }
.felt .primary { grid-area: roll; justify-self: end; width: 212px; height: 100%; padding: 0 }
.upright .felt .primary { width: 100% }
`;

/** `<sameluck-craps>` @extends {CasinoElement<typeof en, Frame>} */
export class CrapsElement extends CasinoElement {
  #dice = [new Die(), new Die()];
  /** @type {Record<string, HTMLElement>} */
  #parts = {};

  constructor() {
    super({ id: "craps", texts: { en, de }, css });
  }

  /** @type {(board: HTMLElement, tools: HTMLElement) => void} */
  build(board, tools) {
    const { text } = this;
    const lines = BETS.map((bet) => {
      const odds = [h("span", {}, fill(text.pays, 1)), ...this.returnOf(CRAPS_RETURNS[bet])];
      const content = [h("strong", {}, text[bet]), h("span.return", {}, ...odds), chip(1)];
      return h("button", { onclick: () => this.#bet(bet) }, ...content);
    });
    const unheard = { "aria-hidden": true };
    const parts = {
      points: h("div.points", unheard, ...POINTS.map((point) => h("b", {}, `${point}`))),
      puck: h("span.puck"),
      message: h("p.message"),
      rolls: h("div.rolls", unheard),
      bets: h("div.bets", {}, ...lines),
      roll: h("button.primary", { onclick: () => this.#proceed() }),
    };
    this.#parts = parts;
    const { points, puck, message, rolls, bets, roll } = parts;
    points.append(puck);
    const dice = h("div.dice", unheard, ...this.#dice.map((die) => die.node));
    board.append(h("div.felt", {}, points, dice, message, rolls, bets, roll));
    tools.append(this.purse());
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { points, puck, message, rolls, bets, roll } = this.#parts;
    const { view, step, scores } = frame;
    const place = scores ? -1 : POINTS.indexOf(view.point ?? 0);
    for (const index of POINTS.keys())
      points.children[index].classList.toggle("set", index === place);
    puck.textContent = place < 0 ? this.text.off : this.text.on;
    puck.classList.toggle("on", place >= 0);
    puck.style.left = `${((place + 1.5) / 7) * 100}%`;

    const thrown = rollsOf(frame);
    const faces = thrown.at(-1) ?? [5, 2];
    const tilts = this.#tilts(step);
    for (const [index, die] of this.#dice.entries()) die.draw(faces[index], tilts[index]);
    const latest = thrown.slice(this.upright ? -6 : -10);
    rolls.replaceChildren(...latest.map((dice) => h("p", {}, ...dice.map(facePicture))));
    this.tell(message, this.#lines(frame), view.net);

    for (const [index, line] of [...bets.children].entries()) {
      line.setAttribute("aria-pressed", `${BETS[index] === view.bet}`);
      line.toggleAttribute("disabled", !this.#takesBets(frame));
    }
    roll.textContent = scores ? this.text.again : this.text.roll;
    roll.toggleAttribute("disabled", !!scores && !this.offersNewGame);
    this.drawPurse(frame, step && 1);
  }

  /** @param {Frame} frame */
  async react(frame) {
    const faces = rollsOf(frame)[frame.step - 1];
    const tilts = this.#tilts(frame.step);
    if (frame.step === 1) this.tell(this.#parts.message, ["", this.text.opening[frame.view.bet]]);
    this.drawPurse({ scores: null }, 1);
    await Promise.all(
      this.#dice.map((die, n) => die.roll(faces[n], tilts[n], 850 + n * 150, this)),
    );
    this.announce(...this.#lines(frame));
    if (frame.scores) this.ignoreDoublePress();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (isPress(event)) this.#proceed();
    else if (event.key.startsWith("Arrow")) this.#bet(BETS[+/Down|Right/.test(event.key)]);
    else return false;
    return true;
  }

  /** A new round waits for its first roll, so that the player can choose a line. */
  #proceed() {
    if (!this.frame.scores) return this.choose("roll");
    this.ignoreDoublePress();
    this.#bet(this.frame.view.bet);
  }

  /** @param {Bet} bet */
  #bet(bet) {
    if (this.busy || !this.#takesBets(this.frame)) return;
    this.newGame({ bet });
    this.announce(this.text[bet], this.text.opening[bet]);
  }

  /** @param {Frame} frame */
  #takesBets({ step, scores }) {
    return this.offersNewGame && (!step || !!scores);
  }

  /** @param {Frame} frame */
  #lines(frame) {
    const { text } = this;
    const { bet, point, net } = frame.view;
    const dice = rollsOf(frame).at(-1);
    if (!dice) return [text.choose, text.opening[bet]];
    const rolled = fill(text.rolled, dice[0] + dice[1]);
    if (net !== null) return this.outcome(net, rolled);
    return [frame.step === 1 ? fill(text.point, point) : rolled, fill(text.goal[bet], point)];
  }

  /** How the dice lie after a step. @param {number} step */
  #tilts(step) {
    const cosmetics = cosmeticStream(this.seed);
    return Array.from({ length: 2 * step + 2 }, () => cosmetics.int(-25, 25)).slice(-2);
  }
}

/** @param {Frame} frame */
const rollsOf = ({ history }) => history.flatMap(({ dice }) => (dice ? [dice] : []));

define("craps", CrapsElement);
