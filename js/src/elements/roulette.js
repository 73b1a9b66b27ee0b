// The public address of <sameluck-roulette>.

export * from "../arcade/games/roulette.js";
