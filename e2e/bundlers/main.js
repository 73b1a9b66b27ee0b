import { Session } from "sameluck";
import { chacha20 } from "sameluck/chacha20";
import "sameluck/elements/guess";
import load from "./sealed.js";

load().then((game) => {
  const session = new Session(game, { seed: "4711" });
  while (!session.scores()) session.act("push");
  window.report = { replay: session.replay(), number: chacha20("4711").int(1, 1000000) };
});
