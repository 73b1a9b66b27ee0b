// Servers and workers that start again whenever they end, each with a clock that a test can set.

import { renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY, launch, temporaryFolder } from "./binary.js";

const SUBJECT = join(dirname(BINARY), "examples/fault-subject");

class Member {
  /** The running program, unless it is between two lives. */
  process;
  /** What its earlier lives wrote to standard error, where only a panic or a failed start writes. */
  log = "";
  #clock = join(temporaryFolder(), "clock");
  #isWanted = true;
  #living;

  constructor(role, database, seconds) {
    this.role = role;
    this.setClock(seconds);
    this.#living = this.#live(database);
  }

  setClock(seconds) {
    writeFileSync(`${this.#clock}.next`, `${seconds}`);
    renameSync(`${this.#clock}.next`, this.#clock);
  }

  async #live(database) {
    while (this.#isWanted) {
      try {
        this.process = await launch(SUBJECT, [this.role, database, this.#clock]);
        if (!this.#isWanted) this.process.stop("SIGKILL");
        await this.process.ended;
        this.log += this.process.log();
      } catch (error) {
        // It does not start while the database is away.
        this.log += error.message;
        await sleep(100);
      }
      this.process = undefined;
    }
  }

  async retire() {
    this.#isWanted = false;
    this.process?.stop("SIGKILL");
    await this.#living;
  }
}

export function startFleet(test, database, seconds) {
  const members = ["server", "front", "worker", "worker"].map(
    (role) => new Member(role, database, seconds),
  );
  test.after(() => Promise.all(members.map((member) => member.retire())));
  return { members, servers: members.slice(0, 2), workers: members.slice(2) };
}
