// A program that uses the names which the manual shows. It is only type-checked, so that a change
// which would break a reader's program fails here first.

import * as kit from "sameluck";
import { alea } from "sameluck/alea";
import { chacha20 } from "sameluck/chacha20";
import { BoardElement } from "sameluck/elements/board";
import { GuessElement } from "sameluck/elements/guess";
import { PlayElement } from "sameluck/elements/play";
import { ReplayElement } from "sameluck/elements/replay";
import { java } from "sameluck/java";
import { atan2, cos, hypot, pow, sin } from "sameluck/math";
import { sealPage } from "sameluck/page";
import { python } from "sameluck/python";
import { sealGame } from "sameluck/sealed";
import { seedrandom } from "sameluck/seedrandom";

/** Holds its arguments to a type, as in `expect<number>(rng.next())`. */
declare function expect<T>(...values: NoInfer<T>[]): void;

// Generators and seeds

const rng = kit.sfc32("2026-10-23");
expect<kit.Generator>(rng.fork(), kit.mulberry32(1), kit.arduino(1), chacha20("a"));
expect<kit.Generator>(kit.sfc32CounterFirst(1, 2, 3, 4), kit.restoreGenerator(rng.state()));
expect<kit.Generator>(kit.createGenerator({ name: "mulberry32", salt: 7 }, 1));
expect<kit.Generator>(kit.stream(kit.sfc32, "a", "loot"), kit.createStream("sfc32", "a", "loot"));
expect<number>(rng(), rng.next(), rng.below(2), rng.belowUnbiased(2), rng.int(1, 6));
expect<number>(rng.float(0, 1), rng.weighted([1, 2]), kit.weightedFloat(rng, [0.5, 1.5]));
expect<number>(kit.normal(rng, 0, 1), kit.exponential(rng, 1), kit.wideInt(rng, 0, 2 ** 40));
expect<number>(kit.loot(rng, kit.lootTable([1, 2])), ...kit.probingDeal(rng, 2));
expect<boolean>(rng.chance(0.5), rng.ratio(1, 3));
expect<string>(rng.pick(["a"]), ...rng.shuffle(["a"]), ...rng.sample(["a"], 1));
expect<number>(seedrandom("a").quick(), alea(1).uint32(), python(1).randint(1, 6));
expect<number>(java(1).nextInt(6), kit.arduino(1).random(1, 7));
expect<number>(kit.seedWord("a"), kit.wrappedSeed(-1), kit.absoluteSeed(-1), kit.fnv1a("a"));
expect<number[]>(kit.cyrb128("a"), kit.cyrb128Old("a"));
expect<string>(kit.freshSeed(), kit.seriesSeed(1, 2), kit.daySeed("UTC"));
expect<number>(sin(1), cos(1), atan2(1, 2), pow(2, 3), hypot(3, 4));

// A game, its sessions and its replays

const game = kit.defineGame({
  id: "draw",
  version: 1,
  options: { goal: { default: 21, min: 1, max: 99 }, deck: { default: "a", choices: ["a", "b"] } },
  setup(luck, options) {
    expect<"a" | "b">(options.deck);
    return { hand: luck.stream("deal").roll(2, 6), seat: 0, goal: options.goal };
  },
  actions: (): ("draw" | "stop")[] => ["draw", "stop"],
  allows: (state, action) => action === "stop" || state.hand.length < 5,
  step(state, action, luck, emit) {
    if (action === "draw") state.hand.push(luck.take([1, 2]), ...luck.deal([1, 2, 3], 2));
    emit({ cards: state.hand.length }, 0);
  },
  scores: (state) => (state.hand.length > 2 ? [state.hand.length] : null),
  seats: ({ goal }) => (goal > 30 ? 2 : 1),
  turn: (state) => state.seat,
  view: (state, seat) => ({ cards: state.hand.length, seat }),
  hidden: true,
  redeal: (state, _seat, luck) => ({ ...state, hand: luck.shuffle([...state.hand]) }),
  bots: { first: (view, actions) => actions[view.cards % actions.length] },
  opponents: "first",
  generator: { name: "mulberry32", streams: { deal: 2 } },
  ranking: "lowest",
  tiebreak: (state) => state.goal,
  points: (state) => [state.hand.length],
  mergeKey: (state) => state.hand,
  stake: ({ goal }) => goal,
  daily: (date) => ({ goal: date.length }),
  boards: { level: { period: "forever", seed: "level", replays: "public" } },
});

const session = new kit.Session(game, { seed: 1, options: { goal: 5 }, onEvent() {} });
session.act(session.botAction("first"));
session.rewind(session.snapshot());
// @ts-expect-error An action is typed.
session.act("jump");
// @ts-expect-error So is the state.
session.state().pile;
expect<number>(session.turn(), session.seats(), session.steps(), session.view(0).cards);
expect<string>(session.digest(), session.save(), ...session.actions());

const replay = session.replay();
expect<typeof session>(kit.Session.fromReplay(game, replay, { steps: 1 }));
expect<typeof session>(kit.Session.resume(game, ""), kit.Session.restore(game, ""));
expect<kit.Replay>(kit.readReplay(kit.splitReplays(new Uint8Array())[0], { steps: 1 }));

const rustGame = await kit.loadWasmGame("game.wasm");
const verdict = kit.verify([game, rustGame], replay, { strict: true });
if (verdict.valid) expect<number[] | null>(verdict.scores);
else throw new kit.GameError(verdict.reason, verdict.message);

kit.fixedTimestep({ ticksPerSecond: 60, tick() {}, draw: expect<number> }).start();

// Sealed rules and page games

const load = sealGame({
  id: "world",
  version: 1,
  setup: () => new Map<string, number>(),
  actions: (): "wait"[] => ["wait"],
  step() {},
  scores: (world) => [world.size],
  fingerprint: (world) => [...world],
  ticksPerSecond: 60,
});
expect<number>(new kit.Session(await load(), { watchState: true }).state().size);
expect<Promise<kit.Verdict>>(kit.verify(load, replay));
expect<boolean>((await kit.Ghost.load(load, replay)).step());
sealPage({ id: "page", version: 1, page: "index.html", size: [800, 600] });

// Runs and boards

const run = await kit.startRun(game, { server: "", board: "level", name: "Ada" });
run.session.act("draw");
expect<number | undefined>((await run.finish()).result?.rank);

const client = new kit.Client("", { timeout: 1000 });
const guest = new kit.Guest(client);
const token = await guest.signIn("Ada");
const challenge = await client.challenge(game, "level");
const { ticket } = await client.ticket(token, "draw", challenge);
expect<number>((await client.submit(token, challenge, replay, { ticket })).rank);
expect<number>((await client.standing(token, "draw", challenge)).best);
for (const row of (await client.board("draw", challenge, { around: token })).scores) {
  expect<kit.Replay>(await client.runReplay("draw", challenge, row.run));
}

const { date } = await client.daily("draw");
const dealt = await client.joinDealt(await client.createPlayer("Bo"), "draw", date);
await client.actDealt(token, "draw", date, dealt.step, "draw").catch((error) => {
  if (error instanceof kit.ServerError) expect<number>(error.status);
});

const outbox = new kit.Outbox(client, { token: guest.token });
outbox.subscribe(({ status }) => expect<string>(status));
await outbox.add(challenge, replay);

// Elements

new BoardElement().outbox = outbox;
new ReplayElement().draw = (_state, frame) => expect<number>(frame.step);
expect<HTMLElement>(new GuessElement(), new PlayElement());
