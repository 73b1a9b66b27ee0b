// The games' modules are committed once, with their Rust rules. While the package is packed, a copy
// lies beside the elements.

import { cpSync, rmSync } from "node:fs";

const copy = new URL("src/elements/modules", import.meta.url);
rmSync(copy, { recursive: true, force: true });
if (process.argv[2] === "add") {
  cpSync(new URL("../crates/sameluck-games/modules", import.meta.url), copy, { recursive: true });
}
