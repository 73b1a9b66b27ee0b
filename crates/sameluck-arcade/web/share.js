// Results as text to copy, and replays as links and files.

import { h, siteUrl } from "./dom.js";

/** @import { Replay } from "/sameluck/index.js" */

export const MOST_REPLAY_BYTES = 64 << 20;

/** @type {(label: string, text: string) => HTMLElement} */
export function copyButton(label, text) {
  const onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
      setTimeout(() => button.replaceChildren(label), 2000);
    } catch {
      // A page that came over plain HTTP has no clipboard.
      const field = h("textarea", { readonly: true, rows: 3, "aria-label": "Text to copy" }, text);
      button.replaceWith(field);
      field.focus();
      /** @type {HTMLTextAreaElement} */ (field).select();
    }
  };
  const button = h("button.quiet", { type: "button", "aria-live": "polite", onclick }, label);
  return button;
}

/** @param {Replay} replay */
export function downloadButton(replay) {
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([`${JSON.stringify(replay)}\n`]));
    h("a", { href, download: `${replay.game}-replay.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return h("button.quiet", { type: "button", onclick }, "Download");
}

/**
 * The viewer's address with the whole replay in its fragment, so that no server has to keep it.
 * @param {Replay} replay
 */
export async function replayLink(replay) {
  const text = new Blob([JSON.stringify({ ...replay, checkpoints: undefined })]);
  const packed = text.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return siteUrl(`replay#${fragment}`).href;
}

/** The replay's bytes from the fragment of a `replayLink`. @param {string} fragment */
export async function unpackLink(fragment) {
  const base64 = fragment.replaceAll("-", "+").replaceAll("_", "/");
  const bytes = atob(base64);
  const packed = Uint8Array.from(bytes, (letter) => letter.charCodeAt(0));
  // Links that players have shared from older browsers hold the text without compression.
  if (bytes.startsWith("{")) return packed;
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_REPLAY_BYTES) throw new RangeError("the link's replay is too large");
      output.enqueue(chunk);
    },
  });
  const text = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(text.pipeThrough(limit)).arrayBuffer());
}
