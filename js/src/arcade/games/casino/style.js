// Inside its rim the felt is 912×542, or 560×824 under `.upright`.

export const CASINO_CSS = `
.felt {
  --gold: #ffd978; --cloth: light-dark(#146b45, #0e4630); --shade: light-dark(#0c4d31, #082c1e);
  position: absolute; inset: 0 14px 14px; border: 10px solid light-dark(#6b4226, #43291a); border-radius: 26px;
  background: radial-gradient(ellipse at 50% 40%, var(--cloth) 45%, var(--shade) 130%); color: #fff;
  box-shadow: inset 0 0 0 2px #d9b25f88, inset 0 0 28px #0007; overflow: clip; isolation: isolate
}
.upright .felt { inset: 0 10px 4px }
.felt svg { display: block; width: 100%; height: 100% }
.felt text { text-anchor: middle; dominant-baseline: central; font-weight: 700 }
.felt :focus-visible { outline: 4px solid #fff; outline-offset: 2px }
:where(.felt) :is(button, select) { border-color: #fff6; background: #072b1c; color: #fff }
.upright :where(.felt) :is(button, select) { min-height: 68px }
.felt button.primary { border-color: transparent; background: linear-gradient(#ffe49a, #f0bc45); color: #2a1c00; font-size: 1.2em; font-weight: 800; box-shadow: 0 4px 10px #0006 }
@media (hover) { .felt button:enabled:hover { border-color: var(--gold) } }
.message { font-size: 26px; font-weight: 700; line-height: 1.2; text-align: center }
.message small { display: block; color: #fff; font-size: .74em; font-weight: 400 }
.message.won, .return b { color: var(--gold) }
.message.won { animation: pop .4s }
.return { font-size: 18px }
.upright .return { font-size: 20px }
.chip { display: block; flex: none; width: 52px; height: 52px; filter: drop-shadow(0 2px 2px #0008) }
.purse { display: flex; align-items: center; gap: 8px; padding: 5px 16px 5px 6px; border-radius: 30px; background: var(--wash); white-space: nowrap }
.purse .chip { width: 34px; height: 34px; filter: none }
.purse b { font-size: 1.1em; font-variant-numeric: tabular-nums }
.purse .muted { font-size: .85em }
.upright .tools { padding-left: 8px }
.upright select + .purse .muted { position: absolute; clip-path: inset(50%) }
`;
