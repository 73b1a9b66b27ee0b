// The public address of <sameluck-blackjack>.

export * from "../arcade/games/blackjack.js";
