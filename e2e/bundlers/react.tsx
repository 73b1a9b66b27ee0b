import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import "sameluck/elements/guess";
import "sameluck/elements/react";

function App() {
  const [score, setScore] = useState(0);
  return (
    <main>
      <sameluck-guess init-seed="4711" onsameluck-end={({ detail }) => setScore(detail.scores[0])} />
      <p>Score: {score}</p>
    </main>
  );
}

// @ts-expect-error: there is no such wheel.
export const wrong = () => <sameluck-roulette init-wheel="square" />;
export const seed: string | undefined = document.querySelector("sameluck-guess")?.seed;

createRoot(document.body.appendChild(document.createElement("div"))).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
