// Given the game's id, `startRun` plays the very module that the server verifies with.
export default "my-game";
