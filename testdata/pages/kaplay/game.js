import kaplay from "./engine.js";

const { tally } = window;
const k = kaplay({ width: 400, height: 300, global: false });
k.loadSprite("target", "target.png");
k.loadSound("blip", "blip.wav");

k.onLoad(() => {
  const paddle = k.add([k.sprite("target"), k.pos(200, 280)]);
  const target = k.add([
    k.sprite("target"),
    k.pos(200, 150),
    k.anchor("center"),
    k.scale(8),
    k.area(),
  ]);
  const label = k.add([k.text("0 hits", { size: 20 }), k.pos(10, 10)]);
  target.onClick(() => {
    tally.hits++;
    tally.mix(k.mousePos().x, k.mousePos().y, k.rand());
    label.text = `${tally.hits} hits`;
    k.play("blip");
  });
  k.onUpdate(() => {
    const direction = k.isKeyDown("right") - k.isKeyDown("left");
    tally.moves += Math.abs(direction);
    paddle.move(direction * 120, 0);
    target.pos.y = k.wave(140, 160, k.time());
    tally.mix(paddle.pos.x, target.pos.y);
  });
  document.body.dataset.ready = "";
});
