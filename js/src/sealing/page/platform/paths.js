// The path and the transform of a 2D canvas, kept beside the side's own so that `isPointInPath` gives the
// same answer everywhere. Curves become short straight lines.

import { cos, sin } from "../../../math/index.js";
import { define, recordsOf, window, wrap } from "./patch.js";

/** @import { Loop } from "./loop.js" */

/** The six numbers of a 2D transform. @typedef {number[]} Matrix */
/** @typedef {[x: number, y: number]} Point */

const IDENTITY = [1, 0, 0, 1, 0, 0];
const TURN = 2 * Math.PI;
const LINES_IN_A_CURVE = 32;

/** @type {(first: Matrix, second: Matrix) => Matrix} */
const multiply = ([a, b, c, d, e, f], [g, h, i, j, k, l]) => [
  a * g + c * h,
  b * g + d * h,
  a * i + c * j,
  b * i + d * j,
  a * k + c * l + e,
  b * k + d * l + f,
];

/** @type {(matrix: Matrix, x: number, y: number) => Point} */
const apply = ([a, b, c, d, e, f], x, y) => [a * x + c * y + e, b * x + d * y + f];

/** @param {(share: number) => Point} pointAt */
const sample = (pointAt) =>
  Array.from({ length: LINES_IN_A_CURVE + 1 }, (_, i) => pointAt(i / LINES_IN_A_CURVE));

/** A point of a Bézier curve. @type {(points: Point[], share: number) => Point} */
function blend(points, share) {
  if (points.length === 1) return points[0];
  const between = points.slice(1).map(([x, y], i) => {
    const [fromX, fromY] = points[i];
    return /** @type {Point} */ ([fromX + (x - fromX) * share, fromY + (y - fromY) * share]);
  });
  return blend(between, share);
}

/** Turns the calls that have made a path into its outlines. It does so only when the game asks about it. */
class Outlines {
  /** @type {Point[][]} */
  all = [];
  matrix = IDENTITY;

  /** @type {(x: number, y: number) => void} */
  moveTo(x, y) {
    this.all.push([apply(this.matrix, x, y)]);
  }
  /** @type {(x: number, y: number) => void} */
  lineTo(x, y) {
    if (!this.all.at(-1)?.push(apply(this.matrix, x, y))) this.moveTo(x, y);
  }
  /** A rounded corner is taken for a sharp one. @type {(x: number, y: number) => void} */
  arcTo(x, y) {
    this.lineTo(x, y);
  }
  closePath() {
    const outline = this.all.at(-1);
    if (outline?.push(outline[0])) this.all.push([outline[0]]);
  }
  /** @type {(x: number, y: number, width: number, height: number) => void} */
  rect(x, y, width, height) {
    this.moveTo(x, y);
    this.lineTo(x + width, y);
    this.lineTo(x + width, y + height);
    this.lineTo(x, y + height);
    this.closePath();
  }
  /** @type {(x: number, y: number, width: number, height: number) => void} */
  roundRect(x, y, width, height) {
    this.rect(x, y, width, height);
  }
  /** @param {number[]} numbers */
  quadraticCurveTo(...numbers) {
    this.bezierCurveTo(...numbers);
  }
  /** @param {number[]} numbers */
  bezierCurveTo(...numbers) {
    if (this.all.length === 0) this.moveTo(numbers[0], numbers[1]);
    const outline = this.all[this.all.length - 1];
    const points = outline.slice(-1);
    for (let i = 0; i < numbers.length; i += 2)
      points.push(apply(this.matrix, numbers[i], numbers[i + 1]));
    outline.push(...sample((share) => blend(points, share)));
  }
  /** @type {(x: number, y: number, radius: number, start: number, end: number, isBackwards?: boolean) => void} */
  arc(x, y, radius, start, end, isBackwards) {
    this.ellipse(x, y, radius, radius, 0, start, end, isBackwards);
  }
  /** @type {(x: number, y: number, across: number, down: number, rotation: number, start: number, end: number, isBackwards?: boolean) => void} */
  ellipse(x, y, across, down, rotation, start, end, isBackwards) {
    const direction = isBackwards ? -1 : 1;
    const asked = direction * (end - start);
    const isWhole = asked >= TURN || (asked !== 0 && asked % TURN === 0);
    const sweep = direction * (isWhole ? TURN : ((asked % TURN) + TURN) % TURN);
    const placed = [cos(rotation), sin(rotation), -sin(rotation), cos(rotation), x, y];
    const points = sample((share) =>
      apply(placed, across * cos(start + sweep * share), down * sin(start + sweep * share)),
    );
    for (const point of points) this.lineTo(...point);
  }

  /** @type {(x: number, y: number, rule?: string) => boolean} */
  contains(x, y, rule) {
    let winding = 0;
    for (const outline of this.all) {
      for (const [index, [toX, toY]] of outline.entries()) {
        const [fromX, fromY] = /** @type {Point} */ (outline.at(index - 1));
        const side = (toX - fromX) * (y - fromY) - (x - fromX) * (toY - fromY);
        if (fromY <= y && toY > y && side > 0) winding++;
        else if (fromY > y && toY <= y && side < 0) winding--;
      }
    }
    return rule === "evenodd" ? winding % 2 !== 0 : winding !== 0;
  }

  /** @type {(x: number, y: number, reach: number) => boolean} */
  passes(x, y, reach) {
    return this.all.some((outline) =>
      outline.slice(1).some(([toX, toY], index) => {
        const [fromX, fromY] = outline[index];
        const across = toX - fromX;
        const down = toY - fromY;
        const along =
          ((x - fromX) * across + (y - fromY) * down) / (across * across + down * down || 1);
        const share = Math.min(1, Math.max(0, along));
        const gapX = fromX + across * share - x;
        const gapY = fromY + down * share - y;
        return gapX * gapX + gapY * gapY <= reach * reach;
      }),
    );
  }
}

const PATH_METHODS =
  "moveTo lineTo arcTo closePath rect roundRect quadraticCurveTo bezierCurveTo arc ellipse".split(
    " ",
  );

/** What each method multiplies the transform by. @type {Record<string, (...values: number[]) => Matrix>} */
const TRANSFORMS = {
  translate: (x, y) => [1, 0, 0, 1, x, y],
  scale: (x, y) => [x, 0, 0, y, 0, 0],
  rotate: (angle) => [cos(angle), sin(angle), -sin(angle), cos(angle), 0, 0],
  transform: (...matrix) => matrix,
};

/** @typedef {{method: string, values: any[], matrix: Matrix}} PathCall */

/** @param {Loop} loop */
export function installPaths(loop) {
  const { CanvasRenderingContext2D, HTMLCanvasElement, Path2D, DOMMatrix } = window;
  const context = CanvasRenderingContext2D.prototype;
  const fresh = () => ({
    calls: /** @type {PathCall[]} */ ([]),
    matrix: IDENTITY,
    saved: /** @type {Matrix[]} */ ([]),
    isOpaque: false,
  });
  const stateOfOwner = recordsOf(fresh);
  /** A context's state belongs to its canvas, whose resizing clears it. @param {any} owner */
  const stateOf = (owner) => stateOfOwner(owner.canvas ?? owner);

  /** @type {(owner: object, name: string, note: (state: ReturnType<typeof fresh>, ...values: any[]) => unknown) => void} */
  const follow = (owner, name, note) =>
    wrap(owner, name, function (original, ...values) {
      note(stateOf(this), ...values);
      return original(...values);
    });
  for (const method of PATH_METHODS) {
    for (const owner of [context, Path2D.prototype]) {
      follow(owner, method, ({ calls, matrix }, ...values) =>
        calls.push({ method, values, matrix }),
      );
    }
  }
  for (const [name, matrixOf] of Object.entries(TRANSFORMS)) {
    follow(context, name, (state, ...values) => {
      const change = matrixOf(...values.map(Number));
      if (change.every(Number.isFinite)) state.matrix = multiply(state.matrix, change);
    });
  }
  follow(context, "setTransform", (state, ...values) => {
    const { a = 1, b = 0, c = 0, d = 1, e = 0, f = 0 } = values[0] ?? {};
    state.matrix = values.length >= 6 ? values.map(Number) : [a, b, c, d, e, f];
  });
  follow(context, "resetTransform", (state) => Object.assign(state, { matrix: IDENTITY }));
  follow(context, "beginPath", (state) => Object.assign(state, { calls: [] }));
  follow(context, "reset", (state) => Object.assign(state, fresh()));
  follow(context, "save", ({ saved, matrix }) => saved.push(matrix));
  follow(context, "restore", (state) =>
    Object.assign(state, { matrix: state.saved.pop() ?? state.matrix }),
  );
  follow(Path2D.prototype, "addPath", (state) => Object.assign(state, { isOpaque: true }));
  window.Path2D = class extends Path2D {
    /** @param {unknown} [source] */
    constructor(source) {
      super(source);
      stateOf(this).isOpaque = source !== undefined;
    }
  };
  for (const name of ["width", "height"]) {
    const { get, set } = /** @type {any} */ (
      Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, name)
    );
    Object.defineProperty(HTMLCanvasElement.prototype, name, {
      get,
      set(value) {
        set.call(this, value);
        Object.assign(stateOf(this), fresh());
      },
    });
  }

  /** Takes a leading `Path2D` off `values`. @type {(owner: any, values: any[]) => Outlines} */
  function outlinesOf(owner, values) {
    const path = typeof values[0] === "object" ? stateOf(values.shift()) : undefined;
    if (path?.isOpaque) {
      throw loop.fail(
        "a page game cannot test points against a Path2D that is made of SVG text or of other paths",
      );
    }
    const outlines = new Outlines();
    for (const call of (path ?? stateOf(owner)).calls) {
      outlines.matrix = path ? stateOf(owner).matrix : call.matrix;
      /** @type {any} */ (outlines)[call.method](...call.values);
    }
    return outlines;
  }
  define(context, {
    getTransform() {
      return new DOMMatrix(stateOf(this).matrix);
    },
    /** @param {any[]} values */
    isPointInPath(...values) {
      return outlinesOf(this, values).contains(values[0], values[1], values[2]);
    },
    /** @param {any[]} values */
    isPointInStroke(...values) {
      return outlinesOf(this, values).passes(values[0], values[1], this.lineWidth / 2);
    },
  });
}
