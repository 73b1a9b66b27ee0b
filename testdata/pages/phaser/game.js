const { Phaser, tally } = window;

class Catch extends Phaser.Scene {
  preload() {
    this.load.image("target", "target.png");
    this.load.audio("blip", "blip.wav");
    this.load.json("level", "level.json");
  }

  create() {
    this.keys = this.input.keyboard.createCursorKeys();
    this.paddle = this.physics.add.image(200, 280, "target").setCollideWorldBounds(true);
    this.target = this.add.image(200, 150, "target").setScale(8).setInteractive();
    this.label = this.add.text(10, 10, "0 hits", { font: "20px Arial" });
    this.target.on("pointerdown", (pointer) => {
      tally.hits++;
      tally.mix(pointer.x, pointer.y, Phaser.Math.Between(1, 100));
      this.label.setText(`${tally.hits} hits`);
      this.sound
        .add("blip")
        .once("complete", () => tally.mix(this.time.now))
        .play();
    });
    this.tweens.add({
      targets: this.target,
      y: 160,
      duration: 400,
      yoyo: true,
      repeat: -1,
      ease: "Sine",
    });
    this.time.addEvent({ delay: 300, loop: true, callback: () => tally.mix(Math.random()) });
    document.body.dataset.ready = "";
  }

  update() {
    const direction = this.keys.right.isDown - this.keys.left.isDown;
    tally.moves += Math.abs(direction);
    this.paddle.setVelocityX(direction * this.cache.json.get("level").speed);
    tally.mix(this.paddle.x, this.target.y, this.target.width);
  }
}

new Phaser.Game({
  type: Phaser.AUTO,
  width: 400,
  height: 300,
  scene: Catch,
  physics: { default: "arcade" },
  scale: { mode: Phaser.Scale.FIT },
});
