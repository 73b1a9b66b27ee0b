// The public address of <sameluck-craps>.

export * from "../arcade/games/craps.js";
