// If the day's challenge is for another version than this, `startRun` plays the server's copy of that.
export { default } from "./rules.ts";
