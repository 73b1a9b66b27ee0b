// The entry `sameluck/vite`.

import { readFile } from "node:fs/promises";
import { HEADER_START } from "./build/bundler.js";
import { seal } from "./build/seal.js";

const SCRIPT = /\.[cm]?[jt]sx?$/i;
const IMPORTS_SEAL = /^[^/*\n]*\bfrom\s*["']sameluck\/sealed["']/m;
/** In development the page fetches a built file from here, past Vite's own transforms. */
const FOLDER = "@sameluck/";

/**
 * The loader of the built file at `url`. Vite would rewrite code that it bundled itself.
 * @param {string} url An expression.
 */
const loaderAt = (url) =>
  `export default async () => (await import(/* @vite-ignore */ ${url})).default();`;

/**
 * Gives a page the sealed form of any module that calls `sealGame`: the same bytes that the
 * `sameluck` command builds. In development, sessions also watch that the page leaves the state alone.
 * @returns {import("vite").Plugin}
 */
export function sameluck() {
  /** In development, by address. @type {Map<string, string>} */
  const built = new Map();
  /** @type {import("vite").ResolvedConfig} */
  let config;
  return {
    name: "sameluck",
    enforce: "pre",
    config: (_, { command }) => ({
      define: command === "serve" ? { __SAMELUCK_WATCH_STATE__: "true" } : {},
    }),
    configResolved(resolved) {
      config = resolved;
    },
    configureServer(server) {
      // After Vite's checks of the host and the origin.
      server.middlewares.use((request, response, next) => {
        const code = built.get(request.url?.split("?")[0] ?? "");
        if (code === undefined) return next();
        response.writeHead(200, { "content-type": "text/javascript", "cache-control": "no-store" });
        response.end(code);
      });
    },
    async load(id, options) {
      const [file, query = ""] = id.split("?");
      if (!SCRIPT.test(file) || file.includes("\0") || /\b(raw|url)\b/.test(query)) return null;
      const text = await readFile(file, "utf8").catch(() => "");
      const isBuilt = text.startsWith(HEADER_START);
      if (!isBuilt && !(IMPORTS_SEAL.test(text) && /\bsealGame\b/.test(text))) return null;
      const { code, map, files } = isBuilt ? { code: text, map: "", files: [] } : await seal(file);
      for (const part of files) if (!part.includes("node_modules")) this.addWatchFile(part);
      if (options?.ssr) return code;
      if (config.command === "build") {
        const asset = this.emitFile({ type: "asset", name: "rules.js", source: code });
        return loaderAt(`import.meta.ROLLUP_FILE_URL_${asset}`);
      }
      const address = `${config.base}${FOLDER}${encodeURIComponent(file)}`;
      const mapUrl = `data:application/json;base64,${Buffer.from(map).toString("base64")}`;
      built.set(address, map ? `${code}//# sourceMappingURL=${mapUrl}\n` : code);
      return loaderAt(
        `new URL(${JSON.stringify(`${address}?t=${Date.now()}`)}, import.meta["url"]).href`,
      );
    },
  };
}

export default sameluck;
