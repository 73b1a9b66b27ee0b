// Builds a page game. The result is a module that plays it on a server, and the files that a player's frame loads.

import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { constants, createContext, runInContext } from "node:vm";
import { parseBuffer } from "music-metadata";
import { FRAME_SCRIPT, NEWER_SCRIPT } from "../../page/frame/names.js";
import { sizeOfPicture } from "../../page/server/pictures.js";
import { explained, HEADER } from "../bundler.js";
import { Folder, kindOf } from "./folder.js";
import { sealHtml, withRelativeUrls } from "./html.js";
import {
  bundleDefinition,
  bundleFrame,
  bundleLoader,
  bundleNewer,
  bundleServer,
} from "./runtimes.js";
import { sealScript } from "./scripts.js";

/** @import { PageGame } from "../../../page.js" */
/** @import { Contents } from "../../page/server/main.js" */
/** @import { Manifest } from "../../page/types.js" */

/**
 * @typedef {object} BuiltPage
 * @property {Record<string, string>} files What the frame loads, in base64.
 * @property {string} root The page's folder.
 * @property {string[]} taken The files of that folder that have gone in.
 * @property {string[]} notes What the developer should know of.
 */

/** The second line of a page game's built file is this, and JSON that gives the hash of each file of its frame. */
export const PAGE_HEADER = "// sameluck page ";

const MAX_SIDE = 8192;
const MAX_KEPT_MEDIA_BYTES = 12 << 20;
const INLINE_SOUND = /data:audio\/[\w.+-]+;base64,([A-Za-z0-9+/=]+)/g;

const newContext = () => createContext(constants.DONT_CONTEXTIFY);

/** @type {(game: any, entry: string) => PageGame} */
function validated(game, entry) {
  /** @type {(part: string, shape: string) => Error} */
  const unfit = (part, shape) => new Error(`${entry}: sealPage needs ${part} to be ${shape}`);
  /** @type {(list: unknown, fits: (item: any) => boolean) => boolean} */
  const isListOf = (list, fits) => Array.isArray(list) && list.every(fits);
  if (typeof game !== "object" || game === null)
    throw new Error(`${entry}: its default export must be what sealPage returns`);
  if (game.hidden)
    throw new Error(
      `${entry}: a page game cannot be hidden, since all of it runs in the player's browser`,
    );
  if (typeof game.page !== "string" || !/\.html?$/i.test(game.page))
    throw unfit("page", 'an HTML file, such as "./dist/index.html"');
  if (!existsSync(resolve(dirname(entry), game.page)))
    throw new Error(
      `${entry}: its page ${game.page} does not exist; if a bundler writes it, run that first`,
    );
  if (
    !isListOf(game.size, (side) => Number.isInteger(side) && side > 0 && side <= MAX_SIDE) ||
    game.size.length !== 2
  ) {
    throw unfit("size", `a width and a height of up to ${MAX_SIDE} pixels, such as [800, 600]`);
  }
  if (!isListOf(game.leaveOut ?? [], (it) => typeof it === "string" && it !== ""))
    throw unfit("leaveOut", "a list of paths and addresses");
  if (
    !isListOf(game.devices ?? [], (it) => it === "mouse" || it === "touch") ||
    game.devices?.length === 0
  ) {
    throw unfit("devices", 'a list of "mouse" and "touch"');
  }
  if (!((game.pixelRatio ?? 1) >= 1 && (game.pixelRatio ?? 1) <= 4))
    throw unfit("pixelRatio", "a number from 1 to 4");
  for (const part of ["scores", "tiebreak", "fingerprint", "daily"]) {
    if (game[part] !== undefined && typeof game[part] !== "function")
      throw unfit(part, "a function");
  }
  return game;
}

/** Whether `leaveOut` names a path or an address. @type {(game: PageGame) => (name: string) => boolean} */
function leaveOutOf(game) {
  /** @param {string} name */
  const bare = (name) => name.replace(/^(https?:)?\/\/|^\.?\//i, "").replace(/\/$/, "");
  const starts = (game.leaveOut ?? []).map(bare);
  return (name) =>
    starts.some(
      (start) => bare(name).startsWith(start) && /^([/?#]|$)/.test(bare(name).slice(start.length)),
    );
}

/** @type {(name: string, files: Map<string, Buffer>) => Promise<Manifest>} */
async function manifestOf(name, files) {
  /** @type {Manifest} */
  const manifest = { page: name, files: {}, sounds: {}, soundBytes: {}, readsPaths: false };
  /** @param {Buffer} bytes */
  const noteSound = async (bytes) => {
    const read = await parseBuffer(bytes, undefined, { duration: true, skipCovers: true }).catch(
      () => undefined,
    );
    const seconds = read?.format.duration;
    if (seconds)
      manifest.sounds[bytes.length] = Math.max(
        Math.round(seconds * 1e4) / 1e4,
        manifest.sounds[bytes.length] ?? 0,
      );
  };
  for (const [path, bytes] of files) {
    const kind = kindOf(path);
    manifest.files[path] = kind === "picture" || path.endsWith(".svg") ? pictureOf(bytes) : {};
    if (kind === "sound") {
      manifest.soundBytes[path] = bytes.length;
      await noteSound(bytes);
    }
    if (kind !== "script" && kind !== "text") continue;
    const text = bytes.toString();
    manifest.readsPaths ||= /isPointIn(Path|Stroke)|\.getTransform\(/.test(text);
    for (const [, base64] of text.matchAll(INLINE_SOUND))
      await noteSound(Buffer.from(base64, "base64"));
  }
  return manifest;
}

/** A file that is no picture fails to load as one, on both sides. @param {Buffer} bytes */
function pictureOf(bytes) {
  try {
    return { size: sizeOfPicture(bytes) };
  } catch {
    return {};
  }
}

/**
 * The media of which the server's side needs only the length, since the browser decodes them. A script may
 * read a font's outlines, and WebAssembly usually brings its own decoders, so those get the real bytes.
 * @param {Map<string, Buffer>} files
 */
function unreadMedia(files) {
  const hasWasm = [...files.keys()].some((path) => /\.wasm$/i.test(path));
  const media = [...files].filter(([path]) => /picture|sound|font/.test(`${kindOf(path)}`));
  const smallestFirst = media.sort(([, one], [, other]) => one.length - other.length);
  const unread = new Set();
  let room = MAX_KEPT_MEDIA_BYTES;
  for (const [path, bytes] of smallestFirst) {
    const mayBeRead = hasWasm || kindOf(path) === "font";
    if (mayBeRead && bytes.length <= room) room -= bytes.length;
    else unread.add(path);
  }
  return unread;
}

/** What the server's side keeps of a file. @type {(bytes: Buffer, isUnread: boolean) => Contents["files"][string]} */
function contentOf(bytes, isUnread) {
  if (isUnread) return { length: bytes.length };
  const text = bytes.toString();
  return Buffer.from(text).equals(bytes) ? { text } : { base64: bytes.toString("base64") };
}

/**
 * The globals that a game finds on the server's side.
 * @type {(server: string, definition: string, manifest: Manifest) => string[]}
 */
function globalsOf(server, definition, manifest) {
  const context = newContext();
  const contents = { manifest, html: "<!doctype html><body>", files: {}, maps: {} };
  const host = { runScript() {}, console, watcher: {} };
  const game = runInContext(definition, context);
  const { ServerRun } = runInContext(server, context);
  new ServerRun(game, contents, { seed: "", options: "{}" }, host).install("mouse");
  return Object.getOwnPropertyNames(context).sort();
}

/**
 * @param {string} entry
 * @param {string[]} refused Files that must not be taken, by their whole paths.
 * @returns {Promise<{code: string, files: string[], page: BuiltPage}>}
 */
export async function sealPage(entry, refused) {
  const definition = await bundleDefinition(entry);
  const game = validated(runInContext(definition, newContext()), entry);
  const pageFile = resolve(dirname(entry), game.page);
  const name = basename(pageFile);
  const root = realpathSync(dirname(pageFile));
  const isLeftOut = leaveOutOf(game);
  const barred = new Set(
    [entry, ...refused].map((file) => relative(root, file).split(sep).join("/")),
  );
  const folder = new Folder(root, (path) => barred.has(path) || isLeftOut(path));
  if (!folder.take(name))
    throw new Error(`${entry}: its page ${game.page} is left out, or looks private`);

  const sealed = await sealHtml(folder, name, isLeftOut).catch((failure) => {
    throw explained(root, failure);
  });
  /** @type {Map<string, Buffer>} */
  const files = new Map();
  for (const [path, bytes] of folder.files) {
    const kind = kindOf(path);
    if (kind === "script" && !sealed.scripts.has(path) && !sealed.modules.has(path)) {
      // A script that the page does not name may be loaded later. One that is no classic script cannot be.
      const isBuilt = bytes.subarray(0, HEADER.length).toString() === HEADER;
      const script = isBuilt
        ? undefined
        : await sealScript(folder, path, folder.textOf(path)).catch(() => undefined);
      if (script && !/^\s*(import|export)\b/m.test(script.code)) sealed.scripts.set(path, script);
    } else if (path.endsWith(".css"))
      files.set(path, Buffer.from(withRelativeUrls(folder.textOf(path), path)));
    else if (kind !== "script" && kind !== "module" && path !== name && path !== "index.html")
      files.set(path, bytes);
  }
  for (const [path, { code }] of sealed.scripts) files.set(path, Buffer.from(code));

  const manifest = await manifestOf(name, files);
  const [server, frame, newer, loader] = await Promise.all([
    bundleServer(),
    bundleFrame(manifest),
    bundleNewer(),
    bundleLoader(),
  ]);
  const unread = unreadMedia(files);
  /** @type {Contents} */
  const contents = {
    manifest,
    html: sealed.html,
    files: Object.fromEntries(
      Array.from(files, ([path, bytes]) => [path, contentOf(bytes, unread.has(path))]),
    ),
    maps: Object.fromEntries(
      [...sealed.scripts].flatMap(([path, { map }]) => (map ? [[path, map]] : [])),
    ),
  };
  const globals = globalsOf(server, definition, manifest).join(",");
  files.set("index.html", Buffer.from(sealed.html));
  files.set(NEWER_SCRIPT, Buffer.from(newer));
  files.set(
    FRAME_SCRIPT,
    Buffer.from(
      `${frame}(${definition},${JSON.stringify(manifest)},${JSON.stringify(globals)});\n`,
    ),
  );

  // With these hashes in the code, any change to a file is a change to the version.
  const hashes = Array.from(files, ([path, bytes]) => [
    path,
    createHash("sha256").update(bytes).digest("hex"),
  ]);
  const description = { files: Object.fromEntries(hashes) };
  const scripts = JSON.stringify({ rules: definition, server });
  return {
    code: `${HEADER}${PAGE_HEADER}${JSON.stringify(description)}\n${loader}export default loader.loaderOf(${scripts}, () => (${JSON.stringify(contents)}));\n`,
    files: [...folder.files.keys()].map((path) => join(root, path)),
    page: {
      files: Object.fromEntries(
        Array.from(files, ([path, bytes]) => [path, bytes.toString("base64")]),
      ),
      root,
      taken: [...folder.files.keys()],
      notes: sealed.notes,
    },
  };
}
