// Promises whose reactions wait in a queue of ours. The build turns `async` and `await` into calls of
// these, so a step can run all that it has started before it returns.

/**
 * @typedef {object} Jobs
 * @property {(job: () => void) => void} add
 * @property {Map<object, unknown>} unhandled The reason of each rejected promise that has no handler yet.
 */

/**
 * @param {Jobs} jobs
 * @returns {PromiseConstructor}
 */
export function createPromise(jobs) {
  /** @typedef {(value?: any) => void} Settle */

  class SealedPromise {
    /** @type {"pending" | "fulfilled" | "rejected"} */
    #state = "pending";
    /** @type {unknown} */
    #value;
    /** @type {(() => void)[]} */
    #reactions = [];

    /** @param {(resolve: Settle, reject: Settle) => void} executor */
    constructor(executor) {
      if (typeof executor !== "function") throw new TypeError("a promise takes a function");
      this.#follow(executor);
    }

    /** Lets `executor` settle this promise, once. @param {(resolve: Settle, reject: Settle) => void} executor */
    #follow(executor) {
      let isResolved = false;
      /** @type {(settle: Settle) => Settle} */
      const once = (settle) => (value) => {
        if (isResolved) return;
        isResolved = true;
        settle(value);
      };
      const reject = once((reason) => this.#settle("rejected", reason));
      try {
        executor(
          once((value) => this.#resolve(value)),
          reject,
        );
      } catch (error) {
        reject(error);
      }
    }

    /** @param {any} value */
    #resolve(value) {
      let then;
      try {
        if (value === this) throw new TypeError("a promise cannot wait for itself");
        then = Object(value) === value ? value.then : undefined;
      } catch (error) {
        this.#settle("rejected", error);
        return;
      }
      if (typeof then === "function") jobs.add(() => this.#follow(then.bind(value)));
      else this.#settle("fulfilled", value);
    }

    /**
     * @param {"fulfilled" | "rejected"} state
     * @param {unknown} value
     */
    #settle(state, value) {
      this.#state = state;
      this.#value = value;
      if (state === "rejected" && this.#reactions.length === 0) jobs.unhandled.set(this, value);
      for (const reaction of this.#reactions.splice(0)) jobs.add(reaction);
    }

    /**
     * @param {any} [onFulfilled]
     * @param {any} [onRejected]
     * @returns {SealedPromise}
     */
    // biome-ignore lint/suspicious/noThenProperty: This class is a promise.
    then(onFulfilled, onRejected) {
      const Species = /** @type {any} */ (this.constructor)[Symbol.species] ?? SealedPromise;
      return new Species((/** @type {Settle} */ resolve, /** @type {Settle} */ reject) => {
        const reaction = () => {
          const isFulfilled = this.#state === "fulfilled";
          const handler = isFulfilled ? onFulfilled : onRejected;
          try {
            if (typeof handler === "function") resolve(handler(this.#value));
            else if (isFulfilled) resolve(this.#value);
            else reject(this.#value);
          } catch (error) {
            reject(error);
          }
        };
        jobs.unhandled.delete(this);
        if (this.#state === "pending") this.#reactions.push(reaction);
        else jobs.add(reaction);
      });
    }

    /** @param {unknown} onRejected */
    catch(onRejected) {
      return this.then(undefined, onRejected);
    }

    /** @param {unknown} onSettled */
    finally(onSettled) {
      if (typeof onSettled !== "function") return this.then();
      /** @param {() => unknown} passOn */
      const after = (passOn) => SealedPromise.resolve(onSettled()).then(passOn);
      return this.then(
        (/** @type {unknown} */ value) => after(() => value),
        (/** @type {unknown} */ reason) =>
          after(() => {
            throw reason;
          }),
      );
    }

    get [Symbol.toStringTag]() {
      return "Promise";
    }

    /** @param {any} [value] @returns {SealedPromise} */
    static resolve(value) {
      if (value instanceof SealedPromise) return value;
      return new SealedPromise((resolve) => resolve(value));
    }

    /** @param {unknown} reason */
    static reject(reason) {
      return new SealedPromise((_, reject) => reject(reason));
    }

    /**
     * @param {Function} work
     * @param {unknown[]} values
     */
    static try(work, ...values) {
      return new SealedPromise((resolve) => resolve(work(...values)));
    }

    static withResolvers() {
      const resolvers = {};
      const promise = new SealedPromise((resolve, reject) => {
        Object.assign(resolvers, { resolve, reject });
      });
      return { promise, ...resolvers };
    }

    /** @param {Iterable<unknown>} promises */
    static race(promises) {
      return new SealedPromise((resolve, reject) => {
        for (const promise of promises) SealedPromise.resolve(promise).then(resolve, reject);
      });
    }

    /** @param {Iterable<unknown>} promises */
    static all(promises) {
      return new SealedPromise((resolve, reject) => {
        gather(promises, (keep) => [keep, reject], resolve);
      });
    }

    /** @param {Iterable<unknown>} promises */
    static allSettled(promises) {
      /** @type {(keep: Settle) => Settle[]} */
      const handlers = (keep) => [
        (value) => keep({ status: "fulfilled", value }),
        (reason) => keep({ status: "rejected", reason }),
      ];
      return new SealedPromise((resolve) => gather(promises, handlers, resolve));
    }

    /** @param {Iterable<unknown>} promises */
    static any(promises) {
      return new SealedPromise((resolve, reject) => {
        gather(
          promises,
          (keep) => [resolve, keep],
          (reasons) => reject(new AggregateError(reasons, "All promises were rejected")),
        );
      });
    }
  }

  /**
   * Calls `finish` with a result for each promise, once the handlers have kept them all.
   * @param {Iterable<unknown>} promises
   * @param {(keep: Settle) => Settle[]} handlers
   * @param {(results: unknown[]) => void} finish
   */
  function gather(promises, handlers, finish) {
    const all = [...promises];
    const results = all.map(() => /** @type {unknown} */ (undefined));
    let missing = all.length;
    if (missing === 0) finish(results);
    all.forEach((promise, index) => {
      /** @type {Settle} */
      const keep = (result) => {
        results[index] = result;
        if (--missing === 0) finish(results);
      };
      SealedPromise.resolve(promise).then(...handlers(keep));
    });
  }

  return Object.defineProperties(/** @type {any} */ (SealedPromise), {
    name: { value: "Promise" },
    [Symbol.species]: {
      get() {
        return this;
      },
    },
  });
}

/** @implements {Jobs} */
export class JobQueue {
  /** @type {(() => void)[]} */
  #waiting = [];
  /** @type {Map<object, unknown>} */
  unhandled = new Map();

  /** @param {() => void} job */
  add(job) {
    this.#waiting.push(job);
  }

  /**
   * Runs jobs until none is left.
   * @param {(error: unknown) => void} report Hears what a job threw, and each unhandled rejection.
   */
  run(report) {
    while (this.#waiting.length > 0) {
      for (const job of this.#waiting.splice(0)) {
        try {
          job();
        } catch (error) {
          report(error);
        }
      }
    }
    if (this.unhandled.size === 0) return;
    const reasons = [...this.unhandled.values()];
    this.unhandled.clear();
    for (const reason of reasons) report(reason);
  }
}
