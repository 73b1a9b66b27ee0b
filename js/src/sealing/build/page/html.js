// Reads a page's HTML, and writes the form that runs in the frame and on the server.

import { parse, serialize, html as spec, defaultTreeAdapter as tree } from "parse5";
import { FRAME_SCRIPT } from "../../page/frame/names.js";
import { SCRIPT_TYPE } from "../../page/platform/document.js";
import { HOME } from "../../page/platform/files.js";
import { bundleModules, sealScript } from "./scripts.js";

/** @import { Folder } from "./folder.js" */
/** @import { Script } from "./scripts.js" */

/** The file into which the build bundles the page's modules. */
const MODULES_SCRIPT = "sameluck-modules.js";

const CLASSIC_TYPE = /^((text|application)\/(x-)?(java|ecma)script.*)?$/i;

/** @type {(node: any) => any[]} */
const elementsOf = (node) =>
  (node.content ?? node).childNodes
    .filter((/** @type {any} */ it) => it.tagName)
    .flatMap((/** @type {any} */ it) => [it, ...elementsOf(it)]);

/** @type {(element: any, name: string) => string | undefined} */
const attributeOf = (element, name) =>
  element.attrs.find((/** @type {any} */ it) => it.name === name)?.value;

/** An undefined value removes the attribute. @type {(element: any, values: Record<string, string | undefined>) => void} */
function setAttributes(element, values) {
  const kept = element.attrs.filter((/** @type {any} */ it) => !Object.hasOwn(values, it.name));
  const added = Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [{ name, value }],
  );
  element.attrs = [...kept, ...added];
}

/** @param {any} element */
const textOf = (element) => element.childNodes[0]?.value ?? "";

/** @param {Record<string, string>} attributes */
function newScript(attributes) {
  const script = tree.createElement("script", spec.NS.HTML, []);
  setAttributes(script, attributes);
  return script;
}

/**
 * Makes the addresses in CSS that start at the site's root start at the page's folder.
 * @param {string} css
 * @param {string} path The file that it stands in.
 */
export function withRelativeUrls(css, path) {
  const toRoot = "../".repeat(path.split("/").length - 1);
  return css.replace(/(url\(\s*["']?|@import\s*["'])\/(?!\/)/g, `$1${toRoot}`);
}

/**
 * @param {Folder} folder
 * @param {string} name The HTML file's.
 * @param {(address: string) => boolean} isLeftOut
 * @returns {Promise<{html: string, scripts: Map<string, Script>, modules: Set<string>, notes: string[]}>} `scripts` has
 *   those that the page names or the build has made, and `modules` what has gone into the latter.
 */
export async function sealHtml(folder, name, isLeftOut) {
  const document = parse(folder.textOf(name), { sourceCodeLocationInfo: true });
  const elements = elementsOf(document);
  /** @type {Map<string, Script>} */
  const scripts = new Map();
  /** @type {string[]} */
  const notes = [];
  /** @type {{address: string, text?: string}[]} */
  const modules = [];
  let importMap = {};
  /** @param {any} element */
  const placeOf = (element) => `${name}:${element.sourceCodeLocation?.startLine ?? 1}`;

  /** The path that an address leads to, or undefined if it leaves the site. @param {string} address */
  function pathOf(address) {
    const { href, pathname } = new URL(address, HOME);
    return href.startsWith(HOME) ? decodeURIComponent(pathname.slice(1)) : undefined;
  }

  /** @param {any} script */
  async function sealScriptElement(script) {
    const type = attributeOf(script, "type")?.trim() ?? "";
    const address = attributeOf(script, "src");
    const isClassic = CLASSIC_TYPE.test(type);
    if (type === "importmap") importMap = JSON.parse(textOf(script)).imports ?? {};
    if (!isClassic && type !== "module" && type !== "importmap") return;

    const path = address === undefined ? undefined : pathOf(address);
    const isUnwanted =
      attributeOf(script, "nomodule") !== undefined ||
      (address !== undefined && isLeftOut(path ?? address));
    if (isUnwanted || !isClassic) tree.detachNode(script);
    if (isUnwanted || type === "importmap") return;
    if (address !== undefined && path === undefined) {
      throw new Error(
        `${placeOf(script)}: the script ${address} comes from another site. If the game needs it, copy it into the page's folder and load it from there. If it is an advert or a counter, give sealPage \`leaveOut: [${JSON.stringify(new URL(address, HOME).origin)}]\``,
      );
    }
    if (path !== undefined && !folder.take(path)) {
      notes.push(
        `${placeOf(script)}: the script ${address} is not in the page's folder, and does not run`,
      );
      if (!isClassic) return;
    }

    const linesAbove = (script.sourceCodeLocation?.startTag.endLine ?? 1) - 1;
    const text = "\n".repeat(linesAbove) + textOf(script);
    if (!isClassic) {
      modules.push(
        path === undefined ? { address: `${name}#${linesAbove}`, text } : { address: `/${path}` },
      );
      return;
    }
    setAttributes(script, { type: SCRIPT_TYPE, integrity: undefined });
    if (path !== undefined) {
      if (folder.files.has(path))
        scripts.set(path, await sealScript(folder, path, folder.textOf(path)));
      return;
    }
    const sealed = await sealScript(folder, name, text);
    if (sealed.code === text) return setAttributes(script, { "data-line": `${linesAbove}` });
    // A script that had to be rewritten becomes a file, so that it can have a source map.
    const file = `sameluck-line-${linesAbove + 1}-${scripts.size}.js`;
    scripts.set(file, sealed);
    script.childNodes = [];
    setAttributes(script, { src: file, defer: undefined });
  }

  /** @param {any} element */
  function sealAddresses(element) {
    const attribute = element.tagName === "link" ? "href" : "src";
    const address = attributeOf(element, attribute);
    if (!address || /^(data|blob):/i.test(address)) return;
    const path = pathOf(address);
    if (path === undefined || element.tagName === "iframe") {
      if (!isLeftOut(address))
        notes.push(
          `${placeOf(element)}: ${address} is left out, since a page game reaches only its own files`,
        );
      return setAttributes(element, { [attribute]: undefined });
    }
    folder.take(path);
    // The frame's origin is nobody's, so even its own files must be asked for as another site's.
    setAttributes(element, {
      [attribute]: address.replace(/^\/+/, ""),
      crossorigin: "anonymous",
      integrity: undefined,
    });
  }

  for (const element of elements) {
    const { tagName } = element;
    const isSteering =
      tagName === "base" ||
      attributeOf(element, "http-equiv") !== undefined ||
      attributeOf(element, "charset") !== undefined;
    const isHint = tagName === "link" && !/\bstylesheet\b/i.test(attributeOf(element, "rel") ?? "");
    const style = attributeOf(element, "style");
    if (style) setAttributes(element, { style: withRelativeUrls(style, name) });
    if (tagName === "script") await sealScriptElement(element);
    else if (isSteering || isHint || tagName === "noscript") tree.detachNode(element);
    else if (tagName === "style" && element.childNodes[0])
      element.childNodes[0].value = withRelativeUrls(textOf(element), name);
    else sealAddresses(element);
  }

  const head = elements.find((element) => element.tagName === "head");
  const bundle = modules.length > 0 ? await bundleModules(folder, modules, importMap) : undefined;
  if (bundle) {
    scripts.set(MODULES_SCRIPT, bundle);
    tree.appendChild(head, newScript({ type: SCRIPT_TYPE, src: MODULES_SCRIPT, defer: "" }));
  }
  head.childNodes.unshift(newScript({ src: FRAME_SCRIPT }));
  return { html: serialize(document), scripts, modules: bundle?.used ?? new Set(), notes };
}
