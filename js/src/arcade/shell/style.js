// The board is 960×576, or 600×848 under `.upright`. The stage is scaled as a whole, to about 0.6
// on a phone, so upright text needs 20px and a control 64px.
// WebKit paints a list in its own colours, so lists here draw their own arrow.
// A container has no width of its own, so the strut asks for one: 960px, or as much as there is.

const COLOUR_PAIR = /light-dark\((#\w+), (#\w+)\)/g;

/**
 * Browsers from before 2024 lack `light-dark()`, and follow the system alone.
 * @param {string} css
 */
export const withColours = (css) =>
  CSS.supports("color: light-dark(#000, #fff)")
    ? css
    : `${css.replace(COLOUR_PAIR, "$1")} @media (prefers-color-scheme: dark) { ${css.replace(COLOUR_PAIR, "$2")} }`;

export const SHELL_CSS = `
:host { display: block; width: fit-content; max-width: 100%; color-scheme: light dark }
:host([hidden]), [hidden] { display: none !important }
* { box-sizing: border-box; margin: 0 }
[inert] { pointer-events: none }
.box { all: initial; display: block; height: 100%; direction: ltr; color-scheme: inherit; visibility: inherit; pointer-events: inherit; --tone: initial }
.strut { display: grid; grid-template-columns: minmax(0, 960px) }
.fit { height: 100%; container-type: inline-size }
.frame { position: relative; width: 100%; height: 100%; max-height: 100vh; aspect-ratio: 3 / 2; overflow: clip }
@supports (height: 100svh) { .frame { max-height: 100svh } }
@container (max-width: 620px) { .frame { aspect-ratio: 5 / 8 } }
.stage {
  --page: light-dark(#f6f4ec, #101613);
  --surface: light-dark(#fff, #1a231e);
  --text: light-dark(#1c2721, #e8efe9);
  --muted: light-dark(#59665e, #9daba2);
  --line: light-dark(#d9dbcf, #34433a);
  --accent: light-dark(#17784d, #5fd497);
  --on-accent: light-dark(#fff, #0c1f15);
  --wash: light-dark(#e2f3e8, #1f3a2b);
  --danger: light-dark(#b3261e, #ff9c92);
  position: absolute; left: 50%; top: 50%; translate: -50% -50%; width: 960px; height: 640px;
  display: grid; grid: "title tools seed" 64px "board board board" 576px / auto 1fr auto; align-items: center;
  border-radius: 20px; background: var(--surface); color: var(--text); overflow: clip;
  outline: 1.5px solid var(--line); outline-offset: -1.5px;
  font: 20px / 1.3 system-ui, sans-serif;
  user-select: none; -webkit-user-select: none; touch-action: manipulation; -webkit-tap-highlight-color: transparent
}
.stage.upright { width: 600px; height: 960px; grid: "title tools" 72px "board board" 848px "seed seed" 40px / auto 1fr; font-size: 22px }
:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px }
.stage:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px }
.title { padding-left: 28px; font-size: 26px; letter-spacing: -.02em; white-space: nowrap }
.tools { display: flex; justify-content: end; align-items: center; gap: 10px; padding: 0 20px }
.tools :is(button, select) { min-height: 44px; padding: 0 14px; font-size: .85em; white-space: nowrap }
.upright .tools :is(button, select) { min-height: 54px }
.seed { grid-area: seed; display: flex; gap: 6px; padding-right: 28px; color: var(--muted); font-size: 16px; white-space: nowrap }
.seed a { max-width: 150px; overflow: hidden; text-overflow: ellipsis }
:any-link { color: var(--accent) }
.upright .seed { justify-content: center; padding: 0 0 8px; font-size: 19px }
.upright .seed a { max-width: 400px }
.board { grid-area: board; position: relative; height: 100%; min-width: 0 }
button, select {
  min-height: 56px; padding: 0 24px; border: 1.5px solid var(--line); border-radius: 14px;
  background: var(--page); color: inherit; font: inherit; font-weight: 600; cursor: pointer
}
.box .stage select {
  appearance: none; padding-right: 26px; background-repeat: no-repeat; background-size: 6px 6px;
  background-image: linear-gradient(45deg, #0000 50%, currentColor 50%), linear-gradient(-45deg, #0000 50%, currentColor 50%);
  background-position: right 15px center, right 9px center
}
button.primary { border-color: transparent; background: var(--accent); color: var(--on-accent) }
:disabled { opacity: .45; cursor: default }
button:enabled:active { translate: 0 2px }
@media (hover) { button:enabled:hover { border-color: var(--accent) } }
.muted { color: var(--muted) }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
.cover { position: absolute; inset: 0; z-index: 99; display: grid; place-content: center; gap: 20px; padding: 40px; text-align: center }
.fault { background: var(--surface) }
.intro { background: radial-gradient(#17784d, #0c432b); color: #fff; font-size: 58px; font-weight: 800; animation: leave .3s 1.3s both }
.upright .intro { font-size: 46px }
.intro::after { content: "sameluck"; font-size: 22px; font-weight: 400; letter-spacing: .3em; animation: pop .4s .5s both }
.intro span { display: inline-block; white-space: pre; animation: pop .4s both }
@keyframes leave { to { opacity: 0 } }
@keyframes pop { from { opacity: 0; scale: .4 } 70% { scale: 1.1 } }
@media (prefers-reduced-motion) { *, ::before, ::after { animation: none !important; transition: none !important } }
`;
