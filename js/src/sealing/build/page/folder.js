// Chooses and reads the files of a page's folder.

import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { extname, join, relative, sep } from "node:path";

const MAX_FILES = 5000;
const MAX_BYTES = 256 << 20;

/** The kinds of file that games load, by their endings. Any other file is taken only if one of these names it. */
const KINDS = {
  script: "js cjs",
  module: "mjs",
  text: "atlas css csv fnt frag fs glsl gltf htm html json ldtk mtl obj plist svg tmj tmx tsj tsv txt vert vs xml yaml yml",
  data: "bin dat data glb wasm",
  picture: "avif bmp gif ico jpeg jpg png webp",
  sound: "aac flac m4a mp3 mp4 oga ogg ogv opus wav weba webm",
  font: "eot otf ttf woff woff2",
};

/** The files of a project's tools, which may lie beside the page. */
const OF_TOOLS =
  /(^|\/)(package(-lock)?\.json|[jt]sconfig.*\.json|[\w-]+\.config\.[cm]?js|pnpm-.*\.yaml|[\w-]*compose\.ya?ml|.*\.map)$/;

/** @param {string} path */
export function kindOf(path) {
  const ending = extname(path).slice(1).toLowerCase();
  return Object.entries(KINDS).find(([, endings]) => endings.split(" ").includes(ending))?.[0];
}

export class Folder {
  /** What is taken, by its path with forward slashes. @type {Map<string, Buffer>} */
  files = new Map();
  #isLeftOut;
  #bytes = 0;

  /**
   * @param {string} root
   * @param {(path: string) => boolean} isLeftOut
   */
  constructor(root, isLeftOut) {
    this.root = realpathSync(root);
    this.#isLeftOut = isLeftOut;
    const paths = this.#list("").filter((path) => !OF_TOOLS.test(path));
    for (const path of paths.filter(kindOf)) this.take(path);
    const texts = [...this.files].filter(([path]) => /script|module|text/.test(`${kindOf(path)}`));
    for (const path of paths.filter((it) => !kindOf(it) && extname(it) !== "")) {
      const name = path.slice(path.lastIndexOf("/") + 1);
      if (texts.some(([, bytes]) => bytes.includes(name))) this.take(path);
    }
  }

  /**
   * Takes a file unless it is barred, even one in `node_modules`. It returns whether the file is taken.
   * @param {string} path
   */
  take(path) {
    if (this.files.has(path)) return true;
    if (!this.mayTake(path)) return false;
    const bytes = readFileSync(join(this.root, path));
    this.#bytes += bytes.length;
    if (this.files.set(path, bytes).size > MAX_FILES || this.#bytes > MAX_BYTES) {
      throw new Error(
        `${this.root} has over ${MAX_FILES} files or ${MAX_BYTES >> 20} MiB: give the game a folder of its own, or name what it does not need in leaveOut`,
      );
    }
    return true;
  }

  /** @param {string} path */
  mayTake(path) {
    if (path.split("/").some((name) => name.startsWith(".")) || this.#isLeftOut(path)) return false;
    const file = join(this.root, path);
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    // A link must not bring in a file from elsewhere on the machine. Package managers link their own.
    const real = relative(this.root, realpathSync(file)).split(sep);
    return path.startsWith("node_modules/") || !real.some((name) => name.startsWith("."));
  }

  /** @param {string} path */
  textOf(path) {
    return new TextDecoder().decode(this.files.get(path));
  }

  /** @type {(folder: string) => string[]} */
  #list(folder) {
    return readdirSync(join(this.root, folder), { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
      .flatMap((entry) => {
        const path = folder + entry.name;
        if (this.#isLeftOut(path)) return [];
        return entry.isDirectory() ? this.#list(`${path}/`) : [path];
      });
  }
}
