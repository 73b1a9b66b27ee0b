// The public address of <sameluck-memory>.

export * from "../arcade/games/memory.js";
