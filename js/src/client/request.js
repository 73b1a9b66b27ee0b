// One request to the server, within a time limit.

/** @import { Reason } from "../game/error.js" */

/** A body of this many characters travels gzipped. */
const FEWEST_GZIPPED_CHARACTERS = 16 << 10;
/** An upload gets the extra time that it would take at this speed. */
const SLOWEST_BYTES_A_SECOND = 8 << 10;

/** The server refused a request. */
export class ServerError extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, reason?: Reason, step?: number}} problem
   * @param {number} [retryAfter]
   */
  constructor(status, { detail, reason, step }, retryAfter) {
    super(detail ?? `the server answered with status ${status}`);
    this.name = "ServerError";
    this.status = status;
    /** The server's own words. A proxy's error page has none. */
    this.detail = detail;
    /** A verdict's reason, if a replay was rejected. */
    this.reason = reason;
    this.step = step;
    /** The seconds to wait, after a 429 or a 503. */
    this.retryAfter = retryAfter;
  }
}

/**
 * Whether the server itself has said no, so that asking again would not help.
 * @param {unknown} error
 * @returns {error is ServerError}
 */
export const isRefusal = (error) =>
  error instanceof ServerError &&
  error.detail !== undefined &&
  error.status < 500 &&
  ![408, 429].includes(error.status);

/**
 * @typedef {object} Request
 * @property {number} timeout In milliseconds.
 * @property {string} [method]
 * @property {object} [body]
 * @property {string} [token]
 * @property {AbortSignal} [signal]
 * @property {Record<string, string>} [headers]
 */

/**
 * @param {string} url
 * @param {Request} request
 * @returns {Promise<{status: number, headers: Headers, answer: any}>}
 */
export async function send(url, { timeout, method, body, token, signal, headers }) {
  const text = body && JSON.stringify(body);
  const packed = text && text.length >= FEWEST_GZIPPED_CHARACTERS ? await gzipped(text) : undefined;
  const sending = (1000 * (packed?.byteLength ?? text?.length ?? 0)) / SLOWEST_BYTES_A_SECOND;
  return within(timeout + sending, signal, async (signal) => {
    const response = await fetch(url, {
      method: method ?? (body ? "POST" : "GET"),
      headers: {
        ...(body && { "content-type": "application/json" }),
        ...(packed && { "content-encoding": "gzip" }),
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
      body: packed ?? text,
      signal,
    });
    const { status } = response;
    if (response.ok)
      return {
        status,
        headers: response.headers,
        answer: status === 204 ? undefined : await response.json(),
      };
    const problem = (await response.json().catch(() => null)) ?? {};
    throw new ServerError(status, problem, secondsOf(response.headers.get("retry-after")));
  });
}

/** Reads `Retry-After`, in which a proxy may give a date. @param {string | null} retryAfter */
export function secondsOf(retryAfter) {
  const seconds = /^\d*$/.test(retryAfter ?? "")
    ? Number(retryAfter)
    : (Date.parse(`${retryAfter}`) - Date.now()) / 1000;
  return seconds > 0 ? Math.ceil(seconds) : undefined;
}

/** @param {string} text */
function gzipped(text) {
  return new Response(
    new Blob([text]).stream().pipeThrough(new CompressionStream("gzip")),
  ).arrayBuffer();
}

/**
 * Gives up on `work` after `milliseconds` with a TimeoutError, or when `signal` says so.
 * @template T
 * @param {number} milliseconds
 * @param {AbortSignal | undefined} signal
 * @param {(signal: AbortSignal) => T | Promise<T>} work
 * @returns {Promise<T>}
 */
export function within(milliseconds, signal, work) {
  const own = new AbortController();
  const giveUp = () =>
    own.abort(
      signal?.aborted
        ? signal.reason
        : new DOMException("the server did not answer in time", "TimeoutError"),
    );
  const timer = setTimeout(giveUp, Math.min(milliseconds, 2 ** 31 - 1));
  signal?.addEventListener("abort", giveUp);
  return new Promise((resolve, reject) => {
    own.signal.onabort = () => reject(own.signal.reason);
    if (signal?.aborted) giveUp();
    else Promise.resolve(work(own.signal)).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  });
}

/**
 * Waits, unless `signal` ends that with its reason.
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export const pause = (milliseconds, signal) =>
  within(milliseconds, signal, () => new Promise(() => {})).catch(() => signal?.throwIfAborted());
