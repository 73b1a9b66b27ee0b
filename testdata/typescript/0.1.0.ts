// A program written against the types of release 0.1.0. It is only type-checked, and never changes.

import * as kit from "sameluck";
import { chacha20 } from "sameluck/chacha20";
import { GuessElement } from "sameluck/elements/guess";
import * as math from "sameluck/math";

// Generators

const recipe: kit.Recipe = { name: "mulberry32", seeding: null, salt: 7 };
const saved: kit.GeneratorState = { generator: "sfc32", state: [1, 2, 3, 4] };
const [mulberry, arduino]: [kit.Mulberry32, kit.Arduino] = [kit.mulberry32(1), kit.arduino("1")];
mulberry.fork().jump(3);
arduino.fork().randomSeed(arduino.random(1, 7));

export const generators: kit.Generator[] = [
  kit.sfc32(1, 2, 3, 4).fork(),
  kit.sfc32CounterFirst("a"),
  chacha20(7),
  kit.createGenerator(recipe, 1),
  kit.createGenerator("sfc32", "a"),
  kit.createStream("sfc32", 1, "loot"),
  kit.restoreGenerator(saved),
  kit.stream(kit.sfc32, "a", "loot"),
  mulberry,
  arduino,
];

function drawAll(rng: Omit<kit.Draws, "word" | "state">) {
  const numbers: number[] = [rng.next(), rng.below(2), rng.belowUnbiased(2), rng.int(1, 6)];
  numbers.push(rng.float(0, 1), rng.weighted(new Uint8Array(2)), ...rng.sample(new Set([1]), 1));
  const flags: boolean[] = [rng.chance(0.5), rng.ratio(1, 3)];
  const picked: [string, Uint8Array] = [rng.pick("abc"), rng.shuffle(new Uint8Array(3))];
  return [numbers, flags, picked];
}
drawAll(mulberry);

export const numbers: number[] = [
  mulberry(),
  mulberry.word(),
  ...mulberry.state().state,
  ...kit.cyrb128("a"),
  ...kit.cyrb128Old("a"),
  ...kit.probingDeal({ below: () => 0 }, 2),
  kit.fnv1a("a") + kit.seedWord(1) + kit.wrappedSeed(-1) + kit.absoluteSeed(-1),
  math.sin(1) + math.atan2(1, 2) + math.pow(2, 3) + math.hypot(1, 2, 3) + math.log1p(1),
];
export const seeds: string[] = [kit.freshSeed(), kit.seriesSeed(1, 2), kit.daySeed("UTC", 0)];

// A game with every part

type State = { hand: number[]; seat: number; goal: number };
type Action = "draw" | "stop";
type Drew = { card: number };

const generator: kit.GeneratorSpec = { name: "mulberry32", salt: 1, streams: { music: 2 } };
const game = kit.defineGame({
  id: "draw",
  version: 1,
  options: { goal: { default: 21, min: 1, max: 99 }, deck: { default: "a", choices: ["a", "b"] } },
  setup(luck: kit.Luck, options, emit: kit.Emit<Drew>): State {
    const deck: "a" | "b" = options.deck;
    drawAll(luck.stream(deck));
    emit({ card: luck() }, 0);
    return { hand: [], seat: 0, goal: options.goal };
  },
  actions: (): Action[] => ["draw", "stop"],
  allows: (state, action) => action === "stop" || state.hand.length < 5,
  step(state, action, luck) {
    if (action === "draw") state.hand.push(luck.int(1, 10));
  },
  scores: (state) => (state.hand.length > 2 ? [state.hand.length] : null),
  seats: ({ goal }) => (goal > 30 ? 2 : 1),
  turn: (state) => state.seat,
  view: (state, seat) => ({ cards: state.hand.length, seat }),
  hidden: true,
  redeal: (state, _seat, luck) => ({ ...state, hand: luck.shuffle([...state.hand]) }),
  bots: { first: (view, actions) => actions[view.cards % actions.length] },
  generator: () => generator,
  ranking: "lowest",
  stake: ({ goal }) => goal,
  daily: (date) => ({ goal: date.length }),
});

const specs = { size: { default: 1, min: 1, max: 2 } } satisfies kit.OptionSpecs;
export const spec: kit.OptionSpec = specs.size;
export const values: kit.OptionValues<typeof specs> = { size: 2 };
export const anyGame: kit.Game = game;

// Sessions and replays

const onEvent: kit.Listener<Drew> = (event, seat) => event.card + (seat ?? 0);
const session = new kit.Session(game, { seed: 1, options: { goal: 5 }, generator, onEvent });
session.act(session.botAction("first"));
// @ts-expect-error An action is typed.
session.act("jump");
// @ts-expect-error So is the state.
session.state().pile;

const replay: kit.Replay<Action> = session.replay();
const limits: kit.Limits = { bytes: 1, steps: 1, nesting: 1, seedCharacters: 1 };
export const written: kit.Replay = { sameluck: 1, game: "g", version: 1, seed: "", actions: [1] };
export const read: kit.Replay[] = kit.splitReplays("").map((it) => kit.readReplay(it, limits));
export const anySession: kit.Session = session;

for (const later of [
  kit.Session.fromReplay(game, replay, { steps: 1, onEvent }),
  kit.Session.resume(game, session.save(), { onEvent }),
  kit.Session.restore(game, {}),
]) {
  numbers.push(later.turn(), later.seats(), later.steps(), later.view(0).cards);
  numbers.push(later.state().goal, ...(later.scores() ?? []));
  seeds.push(later.digest(), ...later.actions());
}

const module: kit.WasmGame = await kit.loadWasmGame(new URL("https://example.com/game.wasm"));
new kit.Session(module).act(module.version);
kit.Session.fromReplay(module, new Uint8Array()).steps();

const verdict: kit.Verdict = kit.verify([game, module], replay, { strict: true, limits });
export const reason: kit.Reason = verdict.valid ? "unfinished" : verdict.reason;
export const outcomes: boolean[] = [
  kit.verify(anyGame, "").valid,
  kit.verify(JSON.parse(""), "").valid,
];
export const step: number | undefined = new kit.GameError(reason, "why", { step: 1 }).step;

const loop: kit.Loop = kit.fixedTimestep({ ticksPerSecond: 60, tick() {}, draw: (it) => it + 1 });
if (!loop.isRunning()) loop.start();

// The client. A program's tests make such answers themselves, so each must stay writable.

const client = new kit.Client(new URL("https://example.com"));
const token: string = await client.createPlayer("name");
const daily: kit.Daily = await client.daily("draw", { token });
const { date } = daily;
seeds.push(daily.seed, daily.closes_at, daily.accepts_until, daily.commitment ?? "");
new kit.Session(game, { seed: daily.seed, options: daily.options });

const ranked = await client.submit(token, date, replay);
const standing = await client.standing(token, "draw", date);
numbers.push(ranked.score, ranked.rank, ranked.best, standing.rank, standing.best, standing.run);
const page: kit.BoardPage = await client.board("draw", date, { limit: 5, after: null });
for (const row of page.scores) read.push(await client.runReplay(row.name, date, row.run));
for (const { id, bots, ranking } of await client.games()) seeds.push(id, ranking, ...bots);
outcomes.push((await client.verify(replay)).valid);

const joined: kit.DealtPosition = await client.joinDealt(token, "draw", date, { text: "mine" });
export const view: kit.Json = (await client.actDealt(token, "draw", date, joined.step, 1)).view;

const times = { closes_at: "", accepts_until: "" };
export const mocks: [kit.Daily, kit.BoardPage, kit.DealtPosition, kit.Verdict] = [
  { date, seed: date, version: 1, options: {}, ...times },
  { scores: [{ rank: 1, name: "name", score: 1, run: 1 }], next: null },
  { step: 0, view: null, events: [], actions: [], scores: null, commitment: "" },
  { valid: true, finished: true, scores: [1], steps: 1 },
];
export const wait = new kit.ServerError(429, { detail: "later", reason }, 1).retryAfter ?? 0;

// Elements

export const element: HTMLElement = new GuessElement();
