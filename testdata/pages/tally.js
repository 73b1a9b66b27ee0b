// What the games have in common. A game ends once Enter is pressed, or after ten seconds.

window.tally = {
  score: 0,
  /** @param {number[]} numbers */
  mix(...numbers) {
    for (const number of numbers)
      this.score = (this.score * 31 + Math.round(Math.abs(number) * 1000)) % 1000003;
  },
  hits: 0,
  moves: 0,
  finish() {
    if (document.body.dataset.score) return;
    Object.assign(document.body.dataset, { score: this.score, hits: this.hits, moves: this.moves });
    window.sameluck?.finish(this.score);
  },
};
addEventListener("keyup", (event) => event.key === "Enter" && window.tally.finish());
setTimeout(() => window.tally.finish(), 10_000);
