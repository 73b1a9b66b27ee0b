/**
 * The rules' view. A cell is `y * 20 + x`, and the body runs from tail to head.
 * @typedef {{body: number[], heading: import("./input.js").Way, fruit: number | null, eaten: number, crashed: boolean}} View
 */

/** @typedef {{x: number, y: number}} Point */

const SIDE = 20;
const ANGLES = { right: 0, down: Math.PI / 2, left: Math.PI, up: -Math.PI / 2 };

/** @param {number} cell */
const centre = (cell) => ({ x: (cell % SIDE) + 0.5, y: Math.floor(cell / SIDE) + 0.5 });

/** @type {(from: Point, to: Point, part: number) => Point} */
const between = (from, to, part) => ({
  x: from.x + (to.x - from.x) * part,
  y: from.y + (to.y - from.y) * part,
});

/** Draws the board in units of one cell, at the screen's own resolution. */
export class Renderer {
  #canvas;
  #context;
  #style;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {[before: View, now: View, progress: number] | undefined} */
  #frame;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#style = getComputedStyle(canvas);
    const redraw = () => this.#frame && this.draw(...this.#frame);
    new ResizeObserver(redraw).observe(canvas);
    addEventListener("resize", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  /**
   * Draws the snake on its way from one tick's view to the next.
   * @param {View} before
   * @param {View} now
   * @param {number} progress From 0 to 1.
   */
  draw(before, now, progress) {
    this.#frame = [before, now, progress];
    const part = now.crashed || before === now || this.#reducedMotion.matches ? 1 : progress;
    const pixels = Math.round(this.#canvas.getBoundingClientRect().width * devicePixelRatio);
    if (this.#canvas.width !== pixels || this.#canvas.height !== pixels) {
      this.#canvas.width = this.#canvas.height = pixels;
    }
    this.#drawField(pixels);
    this.#context.setTransform(pixels / SIDE, 0, 0, pixels / SIDE, 0, 0);
    const justAte = now.eaten > before.eaten;
    if (justAte && before.fruit !== null) this.#drawFruit(before.fruit, 1 - part);
    if (now.fruit !== null) this.#drawFruit(now.fruit, justAte ? part : 1);
    this.#drawSnake(before, now, part);
  }

  /** @param {string} name */
  #colour(name) {
    return this.#style.getPropertyValue(`--${name}`);
  }

  /**
   * In whole pixels, so that the squares have sharp edges.
   * @param {number} pixels
   */
  #drawField(pixels) {
    const context = this.#context;
    /** @param {number} line */
    const edge = (line) => Math.round((line * pixels) / SIDE);
    context.resetTransform();
    context.clearRect(0, 0, pixels, pixels);
    context.fillStyle = this.#colour("field-check");
    for (let y = 0; y < SIDE; y++) {
      for (let x = y % 2; x < SIDE; x += 2) {
        context.fillRect(edge(x), edge(y), edge(x + 1) - edge(x), edge(y + 1) - edge(y));
      }
    }
  }

  /**
   * @param {number} cell
   * @param {number} size
   */
  #drawFruit(cell, size) {
    const { x, y } = centre(cell);
    this.#oval(this.#colour("fruit"), x, y + 0.05 * size, 0.42 * size, 0.39 * size);
    this.#oval("#ffffff73", x - 0.15 * size, y - 0.07 * size, 0.1 * size, 0.07 * size, -0.8);
    this.#oval(
      this.#colour("leaf"),
      x + 0.13 * size,
      y - 0.36 * size,
      0.18 * size,
      0.08 * size,
      -0.6,
    );
  }

  /**
   * @param {View} before
   * @param {View} now
   * @param {number} part
   */
  #drawSnake(before, now, part) {
    const context = this.#context;
    const cells = now.body.map(centre);
    const head = between(cells[cells.length - 2], cells[cells.length - 1], part);
    const points = [between(centre(before.body[0]), cells[0], part), ...cells.slice(0, -1), head];
    const skin = this.#colour(now.crashed ? "snake-crashed" : "snake");

    context.lineCap = context.lineJoin = "round";
    const trace = () => {
      context.beginPath();
      for (const { x, y } of points) context.lineTo(x, y);
      context.stroke();
    };
    Object.assign(context, { strokeStyle: skin, lineWidth: 0.76 });
    trace();
    Object.assign(context, {
      strokeStyle: now.crashed ? "#ffffff30" : this.#colour("snake-stripe"),
      lineWidth: 0.2,
    });
    trace();

    context.translate(head.x, head.y);
    context.rotate(ANGLES[now.heading]);
    this.#oval(skin, 0, 0, 0.5, 0.46);
    for (const side of [-0.21, 0.21]) {
      this.#oval("#ffffff", 0.1, side, 0.16, 0.16);
      this.#oval("#10160f", 0.14, side, now.crashed ? 0.03 : 0.085, now.crashed ? 0.12 : 0.085);
    }
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} radiusX
   * @param {number} radiusY
   */
  #oval(colour, x, y, radiusX, radiusY, rotation = 0) {
    this.#context.fillStyle = colour;
    this.#context.beginPath();
    this.#context.ellipse(x, y, radiusX, radiusY, rotation, 0, 2 * Math.PI);
    this.#context.fill();
  }
}
