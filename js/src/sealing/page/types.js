// A page game runs on two sides: in a frame of the player's browser, and on the server. The code in
// `platform/` and `input/` is the same on both. It takes over all of the window that could differ between
// them, and leaves the drawing and the sound to its side.

/** @import { PageGame } from "../../page.js" */
/** @import { Loop } from "./platform/loop.js" */
/** @import { Styles } from "./platform/styles.js" */

/**
 * What the build knows of the page's folder.
 * @typedef {object} Manifest
 * @property {string} page The HTML file's name.
 * @property {Record<string, {size?: [number, number]}>} files By path. An image has its size.
 * @property {Record<number, number>} sounds The seconds that each sound lasts, by the length of its bytes.
 * @property {Record<string, number>} soundBytes The length of each sound file, by path.
 * @property {boolean} readsPaths Whether a script may ask a canvas about its path or its transform.
 */

/**
 * A file of the page's, or the bytes behind a `data:` or `blob:` address.
 * @typedef {{path?: string, bytes?: Uint8Array, type: string}} Resource
 */

/**
 * The real work. The frame answers some of it with a promise of the browser's, for which the game's clock waits.
 * @typedef {object} Side
 * @property {(text: string, name: string) => void} runScript Runs a classic script, and throws what it throws.
 * @property {(path: string) => Uint8Array | Promise<Uint8Array>} read
 * @property {(path: string) => string | Promise<string>} readText
 * @property {(bytes: Uint8Array, type: string) => string} addressOf A new `blob:` address.
 * @property {(address: string) => void} revoke
 * @property {(image: any, resource: Resource) => number[] | Promise<number[]>} decodeImage Gives its size.
 * @property {(context: any, bytes: Uint8Array, seconds: number) => unknown} decodeSound
 * @property {(player: any, isPlaying: boolean) => void} setPlaying For a media element or an audio context.
 * @property {(error: Error) => string} placeOf Such as ` (game.js:12)`, or nothing.
 * @property {(kind: string, element: any) => void} request Pointer lock or full screen, or with no element their end.
 * @property {(text: string) => void} tell Shows the text of an `alert`.
 * @property {(error: unknown) => void} report Hears of an error that the game did not catch.
 * @property {(what: string, value: any) => any} reading Passes on an answer that is real only in the frame.
 * @property {boolean} hasLayout
 * @property {(styles: Styles, element: any, name: string) => string} [estimateStyle] A computed style, on a side without a layout.
 * @property {boolean} isSilent Whether new sounds are skipped, as they are while a replay is fast-forwarded.
 */

/**
 * What the parts of the platform share.
 * @typedef {object} Page
 * @property {PageGame} game
 * @property {Manifest} manifest
 * @property {Side} side
 * @property {Loop} loop
 * @property {import("./platform/events.js").Events} events
 * @property {import("./platform/files.js").Files} files
 * @property {import("./platform/changes.js").Changes} changes
 * @property {"mouse" | "touch"} device
 */

export {};
