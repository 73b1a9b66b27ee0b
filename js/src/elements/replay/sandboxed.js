// The page's end of the sandbox in which a server's rules run.

import { within } from "../../client/request.js";
import { h } from "../dom.js";

/** @import { Showing } from "./types.js" */

/** The sandbox has loaded by then, so it answers at once unless the server has no such page. */
const GREETING_MILLISECONDS = 5000;
const CALL_MILLISECONDS = 60_000;

/**
 * Opens a sandbox beside the rules, and gives the function that makes one call in it at a time.
 * @param {Showing} showing
 * @returns {Promise<(call: string, request?: object) => Promise<any>>}
 */
export async function openSandbox({ rulesUrl, screen, signal }) {
  const src = new URL("../../../sameluck/elements/replay/sandbox.html", rulesUrl).href;
  const frame = /** @type {HTMLIFrameElement} */ (
    h("iframe", { sandbox: "allow-scripts", referrerpolicy: "no-referrer", hidden: true, src })
  );
  const { port1: port, port2: farPort } = new MessageChannel();
  signal.addEventListener("abort", () => {
    port.close();
    frame.remove();
  });

  /** @type {(call: string, request?: object, milliseconds?: number) => Promise<any>} */
  async function ask(call, request, milliseconds = CALL_MILLISECONDS) {
    const reply = new Promise((resolve) => {
      port.onmessage = ({ data }) => resolve(data);
    });
    port.postMessage({ call, ...request });
    const { answer, fault } = await within(milliseconds, signal, () => reply).catch(() => ({
      fault: call === "greet" ? `there is no sandbox at ${src}` : "the rules do not answer",
    }));
    if (fault !== undefined) throw new Error(String(fault));
    return answer;
  }

  const loading = new Promise((resolve) => frame.addEventListener("load", resolve));
  screen.append(frame);
  await within(CALL_MILLISECONDS, signal, () => loading);
  // The target must be "*", since the frame has no origin. The port carries nothing but the replay.
  frame.contentWindow?.postMessage("port", "*", [farPort]);
  await ask("greet", {}, GREETING_MILLISECONDS);
  return ask;
}
