const en = {
  loading: "Loading…",
  resuming: "Going on with your run…",
  failed: "The game cannot go on: {message}.",
  score: "Score: {score}",
  name: "Your name for the board",
  send: "Send",
  sending: "Sending your run…",
  ranked: "Your best run has rank {rank}.",
  rejected: "Your run was not accepted: {message}.",
  again: "Play again",
  retry: "Try again",
};

/** @type {Record<string, typeof en>} */
export const TEXTS = {
  en,
  de: {
    loading: "Wird geladen …",
    resuming: "Dein Spiel wird fortgesetzt …",
    failed: "Das Spiel kann nicht weitergehen: {message}.",
    score: "Punkte: {score}",
    name: "Dein Name für die Bestenliste",
    send: "Senden",
    sending: "Dein Spiel wird gesendet …",
    ranked: "Dein bestes Spiel hat Rang {rank}.",
    rejected: "Dein Spiel wurde nicht angenommen: {message}.",
    again: "Noch einmal spielen",
    retry: "Noch einmal versuchen",
  },
};
