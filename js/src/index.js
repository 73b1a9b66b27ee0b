export * from "./rng/index.js";
