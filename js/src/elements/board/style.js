// It takes the page's font and colour, so that it fits any page as it comes.

export const BOARD_CSS = `
:host { display: grid; min-width: 0; gap: .75em; grid-template-columns: minmax(0, 960px); font-variant-numeric: tabular-nums }
:host > * { text-transform: none; letter-spacing: normal }
:host([hidden]), [hidden] { display: none !important }
table { width: 100%; border-collapse: collapse }
th, td { padding: .4em .5em; border-bottom: 1px solid var(--sameluck-line, #8885); text-align: end; white-space: nowrap }
th { font-size: .8em; font-weight: 600; color: var(--sameluck-muted, inherit) }
.rank, .name { text-align: start }
.name { width: 100%; max-width: 0; min-width: 4em; overflow: hidden; text-overflow: ellipsis }
.action { position: relative; padding: 0 }
.own { background: var(--sameluck-own, #8883); font-weight: 700 }
.apart td { border-top: 3px double var(--sameluck-line, #8885) }
p { margin: 0; overflow-wrap: anywhere }
p:empty, .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
button { min-height: 2.75em; padding: 0 1em; border: 1px solid var(--sameluck-line, #8888); border-radius: .6em; background: none; color: inherit; font: inherit; cursor: pointer }
@media (max-width: 24em) { th, td { padding-inline: .25em } .name { min-width: 3em } }
td button { min-height: 2em; padding: 0 .6em }
`;
