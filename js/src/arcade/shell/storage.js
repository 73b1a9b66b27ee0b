// Small settings of the elements and the arcade. Without storage they last as long as the page.

import { read, write } from "../../client/storage.js";

/** @param {string} key */
export const load = (key) => read(`sameluck.${key}`);

/** @type {(key: string, value: unknown) => void} */
export const store = (key, value) => void write(`sameluck.${key}`, value);
