// It takes the page's font and colour, as <sameluck-board> does.

export const REPLAY_CSS = `
:host { display: block; container-type: inline-size; font-variant-numeric: tabular-nums }
:host([hidden]), [hidden] { display: none !important }
* { box-sizing: border-box }
.player { display: grid; grid-template-columns: minmax(0, 1fr); gap: .6em; border-radius: .6em }
:focus-visible { outline: 2px solid var(--sameluck-accent, currentColor); outline-offset: 2px }
.picture { position: relative }
.screen { display: contents }
::slotted(canvas) { display: block; max-width: 100%; margin: auto }
pre { height: 16em; margin: 0; padding: .75em; overflow: auto; border: 1px solid var(--sameluck-line, #8888); border-radius: .6em; font-size: .85em; white-space: pre-wrap; overflow-wrap: anywhere }
.seeking { position: absolute; left: 50%; top: 50%; translate: -50% -50%; display: grid; gap: .3em; padding: .7em 1em; border-radius: .6em; background: #000c; color: #fff; text-align: center }
p { margin: 0; overflow-wrap: anywhere }
p:empty { position: absolute }
.controls { display: flex; align-items: center; gap: .4em; white-space: nowrap }
button, select { min-width: 2.75em; min-height: 2.75em; padding: 0 .5em; border: 1px solid var(--sameluck-line, #8888); border-radius: .6em; background: none; color: inherit; font: inherit; cursor: pointer }
option { background: Canvas; color: CanvasText }
#toggle { flex: 0 0 4.75em; font-weight: 600 }
.retry { justify-self: start; padding: 0 1em }
button svg { display: block; width: 1.1em; margin: auto; fill: currentColor }
input { flex: 1; min-width: 0; min-height: 2.75em; margin: 0 .3em; font: inherit }
input, progress { accent-color: var(--sameluck-accent, auto) }
#position { padding: 0 .3em; color: var(--sameluck-muted, inherit) }
@container (max-width: 34em) {
  .controls { flex-wrap: wrap; gap: 0 .3em }
  input { order: -1; flex-basis: 100%; margin: 0 }
  #position { flex: 1 1 0; min-width: 0; padding: 0; font-size: .85em; text-align: center; white-space: normal }
  #toggle { flex-basis: 4em }
}
`;
