import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, ROOT, temporaryFolder } from "./binary.js";

/** The command that examples/README.md gives for an example, as the arguments of `launch`. */
export function exampleCommand(name) {
  const table = readFileSync(join(ROOT, "examples/README.md"), "utf8");
  const [, command] = table.match(new RegExp(`^\\| \`${name}\` .*\`(.*)\` \\|$`, "m"));
  const words = command.replace("cargo run --", "sameluck").split(" ");
  const env = {
    ...process.env,
    PORT: "0",
    SAMELUCK_LISTEN: "127.0.0.1:0",
    SAMELUCK_DB: `sqlite:${join(temporaryFolder(), "example.db")}`,
  };
  return [words[0] === "sameluck" ? BINARY : words[0], words.slice(1), { cwd: ROOT, env }];
}
