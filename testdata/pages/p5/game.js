const { tally } = window;

new window.p5((p) => {
  let picture;
  let paddle = 200;
  p.setup = async () => {
    p.createCanvas(400, 300);
    picture = await p.loadImage("target.png");
    document.body.dataset.ready = "";
  };
  p.draw = () => {
    const direction = p.keyIsDown("ArrowRight") - p.keyIsDown("ArrowLeft");
    tally.moves += Math.abs(direction);
    paddle += (direction * p.deltaTime) / 8;
    p.background(20);
    p.image(picture, 136, 86, 128, 128);
    p.rect(paddle, 280, 40, 10);
    p.text(`${tally.hits} hits`, 10, 20);
    tally.mix(paddle, p.noise(p.frameCount / 50), picture.width);
  };
  p.mousePressed = () => {
    if (p.dist(p.mouseX, p.mouseY, 200, 150) > 64) return;
    tally.hits++;
    tally.mix(p.mouseX, p.mouseY, p.random());
  };
});
