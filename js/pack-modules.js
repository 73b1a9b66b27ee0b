// The games' modules are committed once, with their Rust rules. While the package is packed, each lies
// beside the elements twice: as a file for a plain script tag, and inside an entry for bundlers.

import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

/** @param {string} path */
const at = (path) => new URL(path, import.meta.url);
const FOLDER = "src/elements/modules";

rmSync(at(FOLDER), { recursive: true, force: true });
if (process.argv[2] === "add") {
  cpSync(at("../crates/sameluck-games/modules"), at(FOLDER), { recursive: true });
  const ids = readdirSync(at(FOLDER)).map((name) => name.replace(".wasm", ""));
  for (const id of ids) {
    const base64 = readFileSync(at(`${FOLDER}/${id}.wasm`), "base64");
    const rules = `import { embedded } from "../../arcade/shell/rules.js";\nembedded["${id}"] = "${base64}";\n`;
    writeFileSync(at(`${FOLDER}/${id}.rules.js`), rules);
    const entry = `import "./${id}.rules.js";\nimport "../${id}.js";\nexport * from "../${id}.js";\n`;
    writeFileSync(at(`${FOLDER}/${id}.js`), entry);
  }
  // JSDoc cannot declare a tag.
  for (const id of [...ids, "board", "play", "replay"]) {
    appendFileSync(at(`types/elements/${id}.d.ts`), 'import "../../typings/tags.js";\n');
  }
}
