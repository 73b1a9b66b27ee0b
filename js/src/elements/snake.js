// The public address of <sameluck-snake>.

export * from "../arcade/games/snake.js";
