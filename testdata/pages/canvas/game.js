window.start = async function start() {
  const context = view.getContext("2d");
  const { speed } = await (await fetch("level.json")).json();
  const blip = new Audio("blip.wav");
  blip.onended = () => tally.mix(performance.now());
  const held = {};
  let paddle = 200;

  document.onkeydown = document.onkeyup = (event) => {
    held[event.keyCode] = Number(event.type === "keydown");
  };
  view.onmousedown = (event) => {
    const box = view.getBoundingClientRect();
    const x = ((event.clientX - box.left) * view.width) / box.width;
    const y = ((event.clientY - box.top) * view.height) / box.height;
    if (!context.isPointInPath(x, y)) return;
    tally.hits++;
    tally.mix(x, y, Math.random() ** 1.5);
    blip.play();
  };

  document.body.dataset.ready = "";
  for (;;) {
    const time = await new Promise(requestAnimationFrame);
    const direction =
      (held[39] ?? 0) - (held[37] ?? 0) + (navigator.getGamepads()[0]?.axes[0] ?? 0);
    tally.moves += Math.ceil(Math.abs(direction));
    paddle += (direction * speed) / 60 + level.speed * Math.sin(time / 100);
    context.clearRect(0, 0, view.width, view.height);
    context.drawImage(picture, paddle, 280);
    context.save();
    context.translate(200, 150);
    context.beginPath();
    context.arc(0, 0, 4 * picture.width, 0, 2 * Math.PI);
    context.fillStyle = "orange";
    context.fill();
    context.restore();
    tally.mix(paddle);
  }
};
