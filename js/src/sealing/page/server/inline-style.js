// `element.style`, as browsers have it. Games keep positions there and read them back, and the DOM library
// rounds and drops other values than a browser does.

import { define, recordsOf, window } from "../platform/patch.js";

const SIDES = ["top", "right", "bottom", "left"];
const LENGTH =
  /^(left|top|right|bottom|(m(in|ax)-)?(width|height)|(margin|padding)(-\w+)?|font-size)$/;
const METHODS = new Set([
  "cssText",
  "getPropertyValue",
  "setProperty",
  "removeProperty",
  "getPropertyPriority",
  "length",
]);

/** @param {string} key Such as `backgroundColor` or `webkitTransform`. */
const propertyOf = (key) =>
  key.startsWith("--")
    ? key
    : key
        .replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)
        .replace(/^-?webkit-/, "")
        .replace(/^css-float$/, "float");

/** @param {string} digits */
function colourOf(digits) {
  const pairs =
    digits.length === 3
      ? Array.from(digits, (digit) => digit + digit)
      : (digits.match(/../g) ?? []);
  return `rgb(${pairs.map((pair) => Number.parseInt(pair, 16)).join(", ")})`;
}

/** A value as a browser gives it back, or undefined if it would refuse it. @type {(name: string, value: string) => string | undefined} */
function normalised(name, value) {
  if (name.startsWith("--")) return value;
  if (/url\(/.test(value)) return value.replace(/url\(\s*['"]?(.*?)['"]?\s*\)/g, 'url("$1")');
  if (/\b(NaN|undefined|Infinity)/.test(value)) return undefined;
  // A length needs its unit, except on a page without a doctype.
  const isBare = LENGTH.test(name) && /^-?[\d.]+$/.test(value);
  if (isBare && Number(value) !== 0 && document.doctype) return undefined;
  return (isBare ? `${value}px` : value)
    .replace(/#([\da-f]{6}|[\da-f]{3})\b/gi, (_, digits) => colourOf(digits))
    .replace(/(?<![\w.])\d*\.\d+/g, (number) => `${Number(Number(number).toPrecision(6))}`)
    .replace(/,\s*/g, ", ");
}

class InlineStyle {
  #element;
  /** @type {Map<string, string>} */
  #values = new Map();
  /** The text of the `style` attribute from which those values were read. @type {string | null} */
  #text = null;

  /** @param {any} element */
  constructor(element) {
    this.#element = element;
  }

  get length() {
    return this.#current().size;
  }
  get cssText() {
    return Array.from(this.#current(), ([name, value]) => `${name}: ${value};`).join(" ");
  }
  set cssText(text) {
    this.#element.setAttribute("style", `${text ?? ""}`);
  }

  /** @param {string} name */
  getPropertyValue(name) {
    return this.#current().get(propertyOf(name)) ?? "";
  }
  getPropertyPriority() {
    return "";
  }
  /** @type {(name: string, value: unknown) => void} */
  setProperty(name, value) {
    this.#current();
    this.#keep(propertyOf(name), `${value ?? ""}`.trim());
    const text = this.cssText;
    if (text === (this.#text ?? "")) return;
    this.#text = text;
    this.#element.setAttribute("style", text);
  }
  /** @param {string} name */
  removeProperty(name) {
    const value = this.getPropertyValue(name);
    this.setProperty(name, "");
    return value;
  }

  #current() {
    const text = this.#element.getAttribute("style");
    if (text === this.#text) return this.#values;
    this.#text = text;
    this.#values.clear();
    for (const [, name, value] of `${text ?? ""}`.matchAll(/([\w-]+)\s*:((?:\([^)]*\)|[^;])*)/g)) {
      this.#keep(
        propertyOf(name.startsWith("--") ? name : name.toLowerCase()),
        value.replace(/!\s*important/, "").trim(),
      );
    }
    return this.#values;
  }

  /** @type {(name: string, written: string) => void} */
  #keep(name, written) {
    const value = normalised(name, written);
    if (value === undefined) return;
    if (value === "") this.#values.delete(name);
    else this.#values.set(name, value);
    if (!/^(margin|padding|inset)$/.test(name)) return;
    const parts = value.split(/\s+(?![^(]*\))/);
    SIDES.forEach((side, index) => {
      this.#keep(
        name === "inset" ? side : `${name}-${side}`,
        parts[index] ?? parts[index - 2] ?? parts[0],
      );
    });
  }
}

/** Each property is also a field, as in `style.backgroundColor`. @type {ProxyHandler<any>} */
const AS_FIELDS = {
  has: (_, key) => typeof key === "string" && !/^([Mm]oz|ms|O)[A-Z]/.test(key),
  get(style, key) {
    if (typeof key === "symbol" || key in Object.prototype) return style[key];
    if (!METHODS.has(key)) return style.getPropertyValue(key);
    return typeof style[key] === "function" ? style[key].bind(style) : style[key];
  },
  set(style, key, value) {
    if (key === "cssText") style.cssText = value;
    else if (typeof key === "string") style.setProperty(key, value);
    return true;
  },
};

export function installInlineStyles() {
  const styleOf = recordsOf((element) => new Proxy(new InlineStyle(element), AS_FIELDS));
  for (const { prototype } of [window.HTMLElement, window.SVGElement]) {
    define(prototype, {
      get style() {
        return styleOf(this);
      },
      set style(text) {
        styleOf(this).cssText = text;
      },
    });
  }
}
