// The game as it was before sameluck. Its seeds are numbers, and must keep their dungeons.

import { Actor } from "@game/actor";
import * as ROT from "rot-js";

export class Dungeon {
  floor = new Set<string>();
  seen = new Set<string>();
  monsters = new Map<number, Actor>();
  player: Actor;
  kills = 0;
  turns = 0;

  constructor(seed: number) {
    ROT.RNG.setSeed(seed);
    const digger = new ROT.Map.Digger(80, 25);
    digger.create((x, y, wall) => {
      if (!wall) this.floor.add(`${x},${y}`);
    });
    const [first, ...rest] = digger.getRooms().map((room) => room.getCenter());
    this.player = new Actor(first[0], first[1], 30);
    rest.forEach(([x, y], id) => {
      this.monsters.set(id, new Actor(x, y, ROT.RNG.getUniformInt(3, 8)));
    });
  }

  get over() {
    return this.player.hp <= 0 || this.monsters.size === 0 || this.turns >= 500;
  }

  move(direction: number) {
    const { player, monsters } = this;
    const open = (x: number, y: number) => this.floor.has(`${x},${y}`);
    const [dx, dy] = ROT.DIRS[4][direction];
    const x = player.x + dx;
    const y = player.y + dy;
    const foe = [...monsters].find(([, m]) => m.x === x && m.y === y);
    if (foe) {
      foe[1].hp -= ROT.RNG.getUniformInt(1, 4);
      if (foe[1].hp <= 0) {
        monsters.delete(foe[0]);
        this.kills++;
      }
    } else if (open(x, y)) [player.x, player.y] = [x, y];
    new ROT.FOV.PreciseShadowcasting(open).compute(player.x, player.y, 8, (x, y) =>
      this.seen.add(`${x},${y}`),
    );
    for (const monster of monsters.values()) {
      if (!this.seen.has(monster.key)) continue;
      const path: number[][] = [];
      new ROT.Path.AStar(player.x, player.y, open, { topology: 4 }).compute(
        monster.x,
        monster.y,
        (x, y) => path.push([x, y]),
      );
      if (path.length <= 2) player.hp -= ROT.RNG.getUniformInt(0, 2);
      else [monster.x, monster.y] = path[1];
    }
    this.turns++;
  }
}
