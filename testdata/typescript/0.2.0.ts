// A program written against the types that are new in release 0.2.0. It is only type-checked, and never changes.

import * as kit from "sameluck";
import { alea } from "sameluck/alea";
import { java } from "sameluck/java";
import { python } from "sameluck/python";
import { type Loader, sealGame } from "sameluck/sealed";
import { seedrandom } from "sameluck/seedrandom";

const rng = seedrandom("a").fork();
export const numbers: number[] = [
  rng.quick() + rng.int32() + alea(1).uint32() + alea("a").fract53(),
  python(1n).randint(1, 6) + python("a").choice([1]) + java(1).nextInt(6) + java(1).nextDouble(),
  kit.normal(rng, 0, 1) + kit.exponential(rng, 1) + kit.wideInt(rng, 0, 2 ** 40),
  kit.weightedFloat(rng, [0.5, 1.5]) + kit.loot(rng, kit.lootTable([1, 2])),
];

class World {
  deck = [1, 2, 3];
  seed = "";
  won = 0;
}

const load = sealGame({
  id: "world",
  version: 1,
  setup: (luck) => Object.assign(new World(), { seed: luck.seed }),
  actions: (): "draw"[] => ["draw"],
  step(world, _action, luck) {
    world.won += luck.take(world.deck, (card) => card % 2) + luck.normal(0, 1);
  },
  scores: (world) => (world.deck.length ? null : [world.won]),
  fingerprint: (world) => world.deck,
  points: (world) => [world.won],
  mergeKey: (world) => world.deck,
  tiebreak: (world) => world.deck.length,
  opponents: "random",
  ticksPerSecond: 60,
  boards: {
    level: { period: "forever", seed: "level", replays: "public" },
    local: { period: "day", local: true, issued: true },
  },
});
export const anyLoader: Loader = load;

const client = new kit.Client("", { timeout: 1000 });
const guest = new kit.Guest(client);
const token: string = await guest.signIn(guest.name());
const challenge: kit.Challenge = await client.challenge(await load(), "level", { token });
const { ticket, seed } = await client.ticket(token, "world", challenge);

const session = new kit.Session(await load(), { seed, watchState: true });
const snapshot: kit.Snapshot = session.snapshot();
await session.rewind(snapshot, load);
const resumed = await kit.Session.resume(load, session.save());
numbers.push(resumed.state().won, snapshot.steps, session.game().version);
// @ts-expect-error A sealed game's action is typed.
resumed.act("jump");
export const verdict: Promise<kit.Verdict> = kit.verify(load, session.replay());

const outbox = new kit.Outbox(client, { token: guest.token, owner: "me" });
const unsubscribe = outbox.subscribe((run: kit.OutboxRun) => run.status === "ranked");
const { result, error } = await outbox.add(challenge, session.replay(), { ticket });
numbers.push(result?.rank ?? error?.status ?? outbox.runs().length);
unsubscribe();

const signal = AbortSignal.timeout(1000);
for (const row of (await client.board("world", challenge, { around: token, signal })).scores) {
  const ghost = await kit.Ghost.load(load, await client.runReplay("world", challenge, row.run));
  if (ghost.step(2)) numbers.push(ghost.steps(), row.player, row.tiebreak ?? row.at.length);
}
for (const { name, period } of await client.boards("world"))
  await client.rename(token, name + period);
await client.deletePlayer((await client.me(token)).name);
