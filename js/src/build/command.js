// What the `sameluck` command runs to build sealed rules. It prints the result as JSON.

import { seal } from "./seal.js";

const result = await seal(process.argv[2]).catch((error) => ({ error: error.message }));
process.stdout.write(JSON.stringify(result));
