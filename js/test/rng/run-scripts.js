// Scripts in, results out: the JavaScript half of sameluck-rng's differential test.

import { json } from "node:stream/consumers";
import "sameluck/chacha20";
import { runScript } from "./scripts.js";

console.log(JSON.stringify((await json(process.stdin)).map(runScript)));
