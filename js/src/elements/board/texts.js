const en = {
  rank: "Rank",
  name: "Name",
  score: "Score",
  tiebreak: "Tiebreak",
  action: "Replay",
  you: "You",
  more: "Show more",
  retry: "Try again",
  loading: "Loading…",
  empty: "Nobody has played yet. The top spot is free.",
  emptyPast: "Nobody played.",
  failed: "The board could not be loaded.",
  waiting: "Your run is kept, and will be sent once you have a name.",
  sending: "Sending your run…",
  retrying: "No answer from the server yet. Your run is kept, and will be sent again.",
  unstored: "Keep this page open until then.",
  ranked: "Your run is on the board.",
  notBest: "Your earlier run, with {best}, stays on the board.",
  standing: "You are {rank} of {players}.",
  rejected: "Your run was not accepted: {message}.",
  earlier: "From {period}:",
};

/** @typedef {typeof en} BoardTexts */

/** @type {Record<string, BoardTexts>} */
export const TEXTS = {
  en,
  de: {
    rank: "Rang",
    name: "Name",
    score: "Punkte",
    tiebreak: "Bei Gleichstand",
    action: "Aufzeichnung",
    you: "Du",
    more: "Mehr zeigen",
    retry: "Noch einmal versuchen",
    loading: "Wird geladen …",
    empty: "Noch hat niemand gespielt. Der erste Platz ist frei.",
    emptyPast: "Niemand hat gespielt.",
    failed: "Die Bestenliste konnte nicht geladen werden.",
    waiting: "Dein Spiel ist gespeichert und wird gesendet, sobald du einen Namen hast.",
    sending: "Dein Spiel wird gesendet …",
    retrying:
      "Der Server antwortet noch nicht. Dein Spiel bleibt erhalten und wird erneut gesendet.",
    unstored: "Lass diese Seite so lange offen.",
    ranked: "Dein Spiel steht in der Bestenliste.",
    notBest: "Dein früheres Spiel mit {best} bleibt in der Bestenliste.",
    standing: "Du bist auf Platz {rank} von {players}.",
    rejected: "Dein Spiel wurde nicht angenommen: {message}.",
    earlier: "Von {period}:",
  },
};

/** @type {Record<string, string>} */
const ENGLISH_ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };

/**
 * A rank as a sentence has it: "12th" in English, and the bare number in other languages.
 * @type {(rank: number, language: string) => string}
 */
export function rankInWords(rank, language) {
  const number = rank.toLocaleString(language);
  if (!language.startsWith("en")) return number;
  return number + ENGLISH_ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)];
}
