import { createRoot, createElement as h, useEffect, useState } from "./engine.js";

const { tally } = window;

function Game() {
  const [hits, setHits] = useState(0);
  const [place, setPlace] = useState(0);
  useEffect(() => {
    const move = ({ key }) =>
      key.startsWith("Arrow") && setPlace((before) => before + ++tally.moves);
    const timer = setInterval(() => setPlace((before) => before + Math.random()), 100);
    addEventListener("keydown", move);
    document.body.dataset.ready = "";
    return () => {
      clearInterval(timer);
      removeEventListener("keydown", move);
    };
  }, []);
  useEffect(() => {
    tally.hits = hits;
    tally.mix(hits, place, performance.now());
  }, [hits, place]);

  const style = { position: "absolute", left: 136, top: 86, width: 128, height: 128 };
  return h(
    "main",
    null,
    h("p", null, `${hits} hits`),
    h("button", { type: "button", style, onClick: () => setHits(hits + 1) }, "Hit"),
  );
}

createRoot(document.getElementById("root")).render(h(Game));
