// Download size does not matter on a server, so every generator is loaded.
import "./chacha20.js";

export * from "./index.js";
