export { roll } from "./dice.ts";
