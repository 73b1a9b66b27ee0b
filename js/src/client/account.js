// Tells apart the players who share a browser, so that nobody's run is taken for another's.

import { cyrb128 } from "../rng/hash.js";
import { Guest } from "./guest.js";
import { parsed } from "./storage.js";

/** @import { Client } from "../client.js" */

/** The browser's guest is one player, whichever token they have at present. */
export const GUEST = "guest";

/**
 * Names the player of a token, and gives away neither the token nor its claims.
 * @param {Client} client
 * @param {string} token
 */
export function accountOf(client, token) {
  if (new Guest(client).owns(token)) return GUEST;
  return cyrb128(subjectOf(token) ?? token).join("-");
}

/**
 * The issuer and subject of a JSON Web Token, which stay the same when it is renewed.
 * @param {string} token
 */
export function subjectOf(token) {
  try {
    const claims = parsed(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")));
    return claims.sub === undefined ? undefined : JSON.stringify([claims.iss, claims.sub]);
  } catch {
    return undefined;
  }
}
