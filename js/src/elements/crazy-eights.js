// The public address of <sameluck-crazy-eights>.

export * from "../arcade/games/crazy-eights.js";
