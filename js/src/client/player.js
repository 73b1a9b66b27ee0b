// Who plays a run: the browser's guest or an account, with the outbox that sends their runs.

import { Client } from "../client.js";
import { accountOf, GUEST } from "./account.js";
import { Guest } from "./guest.js";
import { Outbox } from "./outbox.js";
import { isRefusal, within } from "./request.js";

/** @import { TokenSource } from "./outbox.js" */

/**
 * @typedef {object} PlayerSettings
 * @property {string | URL} [server] By default the page's own origin.
 * @property {string} [name] Signs the browser's guest in under this name.
 * @property {boolean} [waitForName] A nameless guest's finished run waits for `signIn`. Without
 *   this, they are called "Player" until then.
 * @property {string | TokenSource} [token] An account's, in place of the guest.
 * @property {string} [owner] The account's id, for its outbox.
 * @property {Outbox} [outbox] The page's own, in place of all the settings above.
 */

/**
 * @typedef {object} Player
 * @property {Outbox} outbox
 * @property {Guest} [guest] Unless an account plays.
 * @property {string} account Tells this player's saves from those of others in the browser.
 */

const TOKEN_MILLISECONDS = 30_000;

/**
 * A page has one outbox for each player, however many runs they start.
 * @type {Map<string, {outbox: Outbox, guest?: Guest, token: string | TokenSource}>}
 */
const known = /* @__PURE__ */ new Map();

/**
 * Signs the player in. It fails if the server refuses them, as it does after a ban, but not if the
 * server is out of reach.
 * @param {PlayerSettings} settings
 * @returns {Promise<Player>}
 */
export async function signIn(settings) {
  const player = await findPlayer(settings);
  const { guest, outbox } = player;
  try {
    if (settings.name !== undefined) await guest?.signIn(settings.name);
    await asPlayer(outbox, (token) => outbox.client.me(token));
  } catch (error) {
    if (isRefusal(error)) throw error;
  }
  outbox.flush();
  return player;
}

/**
 * Makes a request with the player's token, and once more if the server refuses that token. Gives
 * nothing if they have none.
 * @template T
 * @param {Outbox} outbox
 * @param {(token: string) => Promise<T>} request
 */
export async function asPlayer(outbox, request) {
  const token = await tokenFrom(outbox.token);
  if (!token) return undefined;
  try {
    return await request(token);
  } catch (error) {
    if (!isRefusal(error) || error.status !== 401) throw error;
    const renewed = await tokenFrom(outbox.token, token);
    if (!renewed || renewed === token) throw error;
    return request(renewed);
  }
}

/** @type {(settings: PlayerSettings) => Promise<Player>} */
async function findPlayer({ server, token, owner = "", outbox }) {
  if (outbox) {
    const account = outbox.owner || (await accountFrom(outbox.client, outbox.token));
    return { outbox, account };
  }
  const client = new Client(server);
  const account = owner || (token === undefined ? GUEST : await accountFrom(client, token));
  const key = JSON.stringify([client.server, account, token === undefined]);
  let player = known.get(key);
  if (!player) {
    const guest = token === undefined ? new Guest(client) : undefined;
    /** @type {TokenSource} */
    const latestToken = (refused) => {
      const source = guest?.token ?? known.get(key)?.token;
      return typeof source === "function" ? source(refused) : source;
    };
    player = { guest, outbox: new Outbox(client, { token: latestToken, owner }), token: "" };
    known.set(key, player);
  }
  player.token = token ?? "";
  return { outbox: player.outbox, guest: player.guest, account };
}

/**
 * Someone who is not signed in plays as the guest does.
 * @type {(client: Client, source: string | TokenSource) => Promise<string>}
 */
async function accountFrom(client, source) {
  const token = typeof source === "function" ? await tokenFrom(source).catch(() => "") : source;
  return token ? accountOf(client, token) : GUEST;
}

/** @type {(source: TokenSource, refused?: string) => Promise<string | undefined>} */
const tokenFrom = (source, refused) => within(TOKEN_MILLISECONDS, undefined, () => source(refused));
