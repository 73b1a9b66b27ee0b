import { Dungeon } from "@game/dungeon";
import { sealGame } from "sameluck/sealed";

export default sealGame({
  id: "rogue",
  version: 1,
  setup: (luck) => ({ game: new Dungeon(Number(luck.seed.replaceAll("-", ""))) }),
  actions: () => [0, 1, 2, 3],
  step: ({ game }, direction) => game.move(direction),
  scores: ({ game }) => (game.over ? [game.kills * 100 + game.seen.size] : null),
});
