// The public address of <sameluck-guess>.

export * from "../arcade/games/guess.js";
