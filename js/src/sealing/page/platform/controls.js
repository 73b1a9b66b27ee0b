// The focus, and what a click does to links, buttons, checkboxes and forms.

import { define, ignore, lineageOf, window } from "./patch.js";

/** @import { Page } from "../types.js" */
/** @import { Code } from "./code.js" */
/** @import { Styles } from "./styles.js" */

const FOCUSABLE =
  "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
const CONTROL = "button, input, select, textarea";
const ACTIVE = "a[href], button, input, label, summary";
const BUTTON_TYPE = /^(button|submit|reset|image|checkbox|radio|file)$/;

/** @param {any} element */
export const isDisabled = (element) =>
  lineageOf(element).some(
    (at) =>
      at.matches(CONTROL) && (at.hasAttribute("disabled") || at.closest("fieldset[disabled]")),
  );

/** Whether the player gives this element a value, by typing, choosing or sliding. @param {any} element */
export const isField = (element) =>
  /^(textarea|select)$/.test(element.localName) ||
  (element.localName === "input" && !BUTTON_TYPE.test(element.type));

export class Controls {
  /** @type {any} */
  #focused = null;
  /** The field that the player has changed since it got the focus. @type {any} */
  #edited = null;
  #page;
  #code;
  #styles;
  #focusOnSide = window.HTMLElement.prototype.focus;
  #blurOnSide = window.HTMLElement.prototype.blur;

  /**
   * @param {Page} page
   * @param {Code} code
   * @param {Styles} styles
   */
  constructor(page, code, styles) {
    this.#page = page;
    this.#code = code;
    this.#styles = styles;
    const { events } = page;
    const controls = this;
    events.defaultOf = (event) =>
      event.type === "click" && event instanceof events.classes.MouseEvent
        ? this.#activation(event)
        : undefined;

    define(document, {
      get activeElement() {
        return controls.focused();
      },
    });
    define(window.HTMLElement.prototype, {
      focus() {
        if (controls.canFocus(this)) controls.focus(this);
      },
      blur() {
        if (controls.focused() === this) controls.focus(null);
      },
      click() {
        controls.click(this);
      },
    });
    define(window.HTMLFormElement.prototype, {
      submit: ignore,
      /** @param {unknown} submitter */
      requestSubmit(submitter) {
        const isMissing = [...this.querySelectorAll("[required]")].some(
          (field) => field.value === "",
        );
        if (!isMissing) events.fireInput(this, "submit", { submitter }, "SubmitEvent");
      },
    });
    const closeOnSide = window.HTMLDialogElement.prototype.close;
    define(window.HTMLDialogElement.prototype, {
      /** @param {string} [returnValue] */
      close(returnValue) {
        if (!this.hasAttribute("open")) return;
        closeOnSide.call(this, returnValue);
        page.loop.post(() => events.fire(this, "close"));
      },
    });
  }

  /** Where keys go. @returns {any} */
  focused() {
    if (this.#focused && !this.canFocus(this.#focused)) this.#focused = null;
    return this.#focused ?? document.body;
  }

  /** @param {any} element */
  canFocus(element) {
    return element.matches(FOCUSABLE) && !isDisabled(element) && this.#styles.isVisible(element);
  }

  /** @param {any} element Or null, to take the focus away. */
  focus(element) {
    const { events, side } = this.#page;
    const before = this.#focused;
    if (element === before) return;
    this.commit();
    this.#focused = element;
    if (side.hasLayout && element) this.#focusOnSide.call(element, { preventScroll: true });
    else if (side.hasLayout) this.#blurOnSide.call(before);
    /** @type {(target: any, types: string[], relatedTarget: any) => void} */
    const announce = (target, [own, bubbling], relatedTarget) => {
      if (!target) return;
      events.fire(target, own, { relatedTarget }, "FocusEvent");
      events.fire(target, bubbling, { relatedTarget, bubbles: true }, "FocusEvent");
    };
    announce(before, ["blur", "focusout"], element);
    announce(element, ["focus", "focusin"], before);
  }

  /** Moves the focus as a press on `target` does. @param {any} target */
  focusAt(target) {
    this.focus(lineageOf(target).find((element) => this.canFocus(element)) ?? null);
  }

  /** @param {any} field */
  noteEdit(field) {
    this.#edited = field;
  }

  /** Raises `change` for a field that the player has edited and is now done with. */
  commit() {
    const field = this.#edited;
    this.#edited = null;
    if (field) this.#page.events.fire(field, "change", { bubbles: true });
  }

  /** @type {(element: any, settings?: object) => void} */
  click(element, settings = {}) {
    if (!isDisabled(element))
      this.#page.events.fireInput(element, "click", settings, "PointerEvent");
  }

  /** What a click does after its listeners. @param {any} event @returns {((isPrevented: boolean) => void) | undefined} */
  #activation(event) {
    const element = event.path.find((/** @type {any} */ at) => at.matches?.(ACTIVE));
    if (!element) return undefined;
    if (element.type === "checkbox" || element.type === "radio") return this.#tick(element);
    return (isPrevented) => {
      if (!isPrevented) this.#activate(element, event);
    };
  }

  /** Listeners see a box with its new state, which is taken back if they prevent the click. @param {any} box */
  #tick(box) {
    const { changes, events } = this.#page;
    const wasChecked = box.checked;
    box.checked = box.type === "radio" || !wasChecked;
    changes.note();
    return (/** @type {boolean} */ isPrevented) => {
      if (isPrevented) box.checked = wasChecked;
      else if (box.type === "checkbox" || !wasChecked) {
        events.fire(box, "input", { bubbles: true });
        events.fire(box, "change", { bubbles: true });
      }
      changes.note();
    };
  }

  /** @type {(element: any, event: any) => void} */
  #activate(element, event) {
    const { events, loop } = this.#page;
    const { form, localName, type } = element;
    if (localName === "a") {
      // No other link leads anywhere, since the run would end with the page.
      const script = /^\s*javascript:(.*)/is.exec(element.getAttribute("href"))?.[1];
      if (script) loop.call(() => this.#code.handler(element, script)?.(event));
    } else if (localName === "label") {
      const { control } = element;
      if (!control) return;
      this.focusAt(control);
      this.click(control);
    } else if (localName === "summary") {
      element.parentElement.toggleAttribute("open");
      events.fire(element.parentElement, "toggle");
    } else if (form && type === "reset") {
      if (events.fireInput(form, "reset", {}, "Event")) form.reset();
    } else if (form && type === "submit") {
      form.requestSubmit(element);
      if (form.getAttribute("method") === "dialog") form.closest("dialog")?.close(element.value);
    }
  }
}
