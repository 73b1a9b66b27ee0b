// Download size does not matter on a server, so every generator is loaded.
import "./alea.js";
import "./chacha20.js";
import "./java.js";
import "./python.js";
import "./seedrandom.js";

export * from "./index.js";
