// The public address of <sameluck-slots>.

export * from "../arcade/games/slots.js";
