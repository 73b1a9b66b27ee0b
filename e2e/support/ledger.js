// Plays the players of the fault test, notes what the servers promised them, and holds the boards to it.

import { setTimeout as sleep } from "node:timers/promises";

const DAILY = "/api/games/nap/daily";
const ALL_TRIES = 6;

export class Ledger {
  /** The runs that a server has acknowledged. Each has a player of its own. */
  runs = [];
  /** Each day's board, as it stood when its replays were first shown. */
  #revealed = new Map();
  #moments = 0;
  #setAside = 0;
  #servers;
  #luck;
  /** Answers that no fault excuses. */
  #wrong = [];

  constructor(servers, luck) {
    this.#servers = servers;
    this.#luck = luck;
  }

  /** Asks any server that is up. Gives nothing if no answer comes. */
  async #ask(path, body, token) {
    const url = this.#luck.pick(this.#servers).process?.url;
    const headers = { authorization: `Bearer ${token}`, prefer: "respond-async" };
    const request = {
      headers,
      signal: AbortSignal.timeout(60_000),
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    };
    try {
      const response = await fetch(url + path, request);
      if (response.status === 500) this.#wrong.push(`${path} gave 500`);
      return {
        ...(await response.json()),
        code: response.status,
        location: response.headers.get("location"),
        wait: Number(response.headers.get("retry-after")),
      };
    } catch (error) {
      if (error.name === "TimeoutError") this.#wrong.push(`${path} gave no answer in a minute`);
      return {};
    }
  }

  async #insist(path, body, token) {
    for (let tries = 0; tries < 100; tries++, await sleep(50)) {
      const answer = await this.#ask(path, body, token);
      if (answer.code < 500) return answer;
    }
    return {};
  }

  /** Sends one run that takes `milliseconds` to verify. One in ten claims a score that it does not earn. */
  async play(milliseconds) {
    const sent = ++this.#moments;
    const score = this.#luck.int(0, 5);
    const isHonest = this.#luck.int(0, 9) > 0;
    const { token } = await this.#insist("/api/players", { name: `${sent}` });
    const { date, seed } = await this.#insist(DAILY);
    if (!token || !date) return;
    const result = { scores: [isHonest ? score : 99] };
    const replay = {
      sameluck: 1,
      game: "nap",
      version: 1,
      seed,
      actions: [[milliseconds, score, ""]],
      result,
    };
    const { code, location } = await this.#insist(`${DAILY}/${date}/scores`, replay, token);
    if (code <= 202)
      this.runs.push({
        name: `${sent}`,
        date,
        score,
        isHonest,
        location,
        sent,
        acknowledged: ++this.#moments,
      });
  }

  /** Asks for a replay of an earlier run's day, which closes that day if it is over. */
  async peek() {
    const { date } = this.runs.at(-this.#luck.int(1, 150)) ?? {};
    if (!date || this.#revealed.has(date)) return;
    const { code } = await this.#ask(`${DAILY}/${date}/runs/0`);
    // There is no run 0, and until the day has closed the answer is 403.
    const rows = code === 404 && (await this.#board(date));
    if (rows && !this.#revealed.has(date)) this.#revealed.set(date, rows);
  }

  /** In short pages, since the first rank of each comes from the stored counts. */
  async #board(date) {
    const rows = [];
    for (let after = ""; after !== undefined; ) {
      const { scores, next } = await this.#insist(`${DAILY}/${date}/scores?limit=7${after}`);
      if (!scores) return undefined;
      rows.push(...scores);
      after = next ? `&after=${next}` : undefined;
    }
    return rows;
  }

  /** A receipt's reason or status, once it has a verdict or the deadline has passed. */
  async #verdict(location, deadline) {
    for (; ; await sleep(100)) {
      const { code, status, reason, wait } = await this.#insist(location);
      if (code !== 200) return "lost";
      // To its player, a run that is set aside is pending with a long wait.
      if (wait > 1) return "set-aside";
      if (status !== "pending" || Date.now() >= deadline) return reason ?? status;
    }
  }

  async #verdicts(patience) {
    const verdicts = new Map();
    const deadline = Date.now() + patience;
    for (const run of this.runs.filter((run) => run.location)) {
      verdicts.set(run, await this.#verdict(run.location, deadline));
    }
    return verdicts;
  }

  /** Sends some runs of a second each, and gives those that have no verdict within `patience`. */
  async keptWaiting(patience) {
    const deadline = Date.now() + patience;
    const earlier = this.runs.length;
    await Promise.all(Array.from({ length: 4 }, () => this.play(1000)));
    const broken = [];
    for (const { name, location } of this.runs.slice(earlier)) {
      if (location && (await this.#verdict(location, deadline)) === "pending") {
        broken.push(`run ${name} has waited for ${patience} ms behind endless runs`);
      }
    }
    return this.runs.length > earlier ? broken : ["no run was accepted beside the endless ones"];
  }

  /**
   * Waits for the verdicts, and gives every broken promise. Call it once the faults have ended.
   * `admin` runs that command of the operator's, and gives its output.
   */
  async audit(patience, admin) {
    const broken = [...this.#wrong];
    let verdicts = await this.#verdicts(patience);
    for (const [date, earlier] of this.#revealed) {
      if (JSON.stringify(earlier) !== JSON.stringify(await this.#board(date)))
        broken.push(`${date} changed after it was revealed`);
    }
    // Kills can hit every try of one run. It must then be where the operator sees it.
    this.#setAside = [...verdicts.values()].filter((verdict) => verdict === "set-aside").length;
    if (this.#setAside > 0) {
      const rows = admin("queue")
        .split("\n")
        .filter((row) => !row.includes("\tever/"));
      const listed = rows.filter((row) => row.includes(`\t${ALL_TRIES}\tset-aside\t`)).length;
      if (listed < this.#setAside || this.#setAside > 1 + this.runs.length / 100)
        broken.push(`${this.#setAside} runs are set aside:\n${rows.join("\n")}`);
      admin("retry");
      verdicts = await this.#verdicts(patience);
    }
    for (const [run, verdict] of verdicts) {
      if (verdict !== (run.isHonest ? "ranked" : "wrong-result"))
        broken.push(`run ${run.name} is ${verdict}`);
    }
    for (const date of new Set(this.runs.map((run) => run.date))) {
      const runs = this.runs.filter((run) => run.date === date);
      broken.push(...faultsOfBoard(await this.#board(date), runs));
    }
    return broken;
  }

  summary() {
    const queued = this.runs.filter((run) => run.location).length;
    return `${this.runs.length} runs acknowledged, ${queued} of them with 202 and ${this.#setAside} set aside; ${this.#revealed.size} days revealed`;
  }
}

function* faultsOfBoard(rows, runs) {
  for (const { name, rank, score } of rows) {
    const better = rows.filter((row) => row.score > score).length;
    if (rank !== 1 + better)
      yield `run ${name} has the rank ${rank} behind ${better}: a run is counted twice or not at all`;
  }
  const places = new Map(rows.map((row, index) => [row.name, index]));
  for (const run of runs) {
    const scores = rows.filter((row) => row.name === run.name).map((row) => row.score);
    if (`${scores}` !== `${run.isHonest ? run.score : ""}`)
      yield `run ${run.name} is on its board with [${scores}]`;
    const isAhead = (other) =>
      other.score === run.score && places.get(other.name) < places.get(run.name);
    const jumper = runs.find((other) => other.sent > run.acknowledged && isAhead(other));
    if (jumper) yield `run ${jumper.name} has passed the earlier run ${run.name}`;
  }
}
