const en = {
  title: "Replay",
  help: "Space plays or pauses. The arrow keys go one step, and Home and End go to either end.",
  play: "Play",
  pause: "Pause",
  back: "One step back",
  forward: "One step forward",
  step: "Step",
  speed: "Speed",
  action: "Action",
  seeking: "Seeking…",
  loading: "Loading the replay…",
  failed: "The replay could not be shown: {message}.",
  stopped: "The replay cannot go on: {message}.",
  untrue: "The replay claims {claimed}, but its actions lead to {actual}.",
  unfinished: "an unfinished game",
  retry: "Try again",
};

/** @typedef {typeof en} ReplayTexts */

/** @type {Record<string, ReplayTexts>} */
export const TEXTS = {
  en,
  de: {
    title: "Aufzeichnung",
    help: "Die Leertaste spielt ab oder hält an. Die Pfeiltasten gehen einen Schritt, Pos1 und Ende springen.",
    play: "Start",
    pause: "Pause",
    back: "Ein Schritt zurück",
    forward: "Ein Schritt vor",
    step: "Schritt",
    speed: "Tempo",
    action: "Zug",
    seeking: "Wird gesucht …",
    loading: "Die Aufzeichnung wird geladen …",
    failed: "Die Aufzeichnung kann nicht gezeigt werden: {message}.",
    stopped: "Die Aufzeichnung kann nicht weitergehen: {message}.",
    untrue: "Die Aufzeichnung nennt {claimed}, aber ihre Züge ergeben {actual}.",
    unfinished: "ein offenes Spiel",
    retry: "Noch einmal versuchen",
  },
};
