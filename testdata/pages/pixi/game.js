import { Application, Assets, Graphics, Sprite, Text } from "./engine.js";

const { tally } = window;
const app = new Application();
await app.init({ resizeTo: window });
document.body.append(app.canvas);

const paddle = app.stage.addChild(new Graphics().rect(0, 280, 40, 10).fill("white"));
const target = app.stage.addChild(
  new Sprite({ texture: await Assets.load("target.png"), x: 200, y: 150, anchor: 0.5, scale: 8 }),
);
const label = app.stage.addChild(new Text({ text: "0 hits", style: { fill: "white" } }));
target.eventMode = "static";
target.on("pointerdown", ({ global }) => {
  tally.hits++;
  tally.mix(global.x, global.y, Math.random());
  label.text = `${tally.hits} hits`;
});

const held = {};
addEventListener("keydown", ({ code }) => Object.assign(held, { [code]: 1 }));
addEventListener("keyup", ({ code }) => Object.assign(held, { [code]: 0 }));
app.ticker.add(({ deltaTime }) => {
  const direction = (held.ArrowRight ?? 0) - (held.ArrowLeft ?? 0);
  tally.moves += Math.abs(direction);
  paddle.x += 2 * direction * deltaTime;
  target.rotation += 0.01 * deltaTime;
  tally.mix(paddle.x, target.rotation, target.width);
});
document.body.dataset.ready = "";
