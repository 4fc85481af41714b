import { notify, one, sentence } from "./dom.js";

const workerAddress = URL.createObjectURL(new Blob([one("#worker").textContent], { type: "text/javascript" }));

export class Interruption extends Error {}

/** The Rust engine in a worker of its own, and the queue of the actions that use it. */
export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((reason: Error) => void) | undefined} */
  #abandon;
  #queue = Promise.resolve();
  /** @type {Set<object>} */
  #actions = new Set();
  #view;

  /** @param {HTMLElement} view has the attribute `data-busy` while any action is not done. */
  constructor(view) {
    this.#view = view;
  }

  /**
   * Runs an action after those before it.
   * @param {() => Promise<void>} action
   * @param {(problem: string) => void} complain
   */
  run(action, complain = notify) {
    const ticket = {};
    this.#actions.add(ticket);
    this.#view.toggleAttribute("data-busy", true);
    this.#queue = this.#queue.then(async () => {
      try {
        if (this.#actions.has(ticket)) await action();
      } catch (error) {
        if (!(error instanceof Interruption)) complain(sentence(/** @type {Error} */ (error).message));
      }
      this.#actions.delete(ticket);
      this.#view.toggleAttribute("data-busy", this.#actions.size > 0);
    });
  }

  /**
   * Runs an action in place of all others, however long those would take.
   * @param {() => Promise<void>} action
   * @param {(problem: string) => void} [complain]
   */
  runInstead(action, complain) {
    this.#actions.clear();
    if (this.#abandon) this.#end(new Interruption());
    this.run(action, complain);
  }

  /**
   * Asks the engine, from within an action.
   * @template {keyof Requests} Ask
   * @param {Ask} ask
   * @param {Requests[Ask][0]} fields
   * @returns {Promise<Requests[Ask][1]>}
   */
  ask(ask, fields) {
    const worker = (this.#worker ??= this.#start());
    return new Promise((resolve, reject) => {
      this.#abandon = reject;
      worker.onmessage = ({ data }) => {
        if (data.crash) return this.#end(new Error(`the engine stopped (${data.crash})`));
        this.#abandon = undefined;
        if (data.error) reject(new Error(data.error));
        else resolve(data.answer);
      };
      worker.postMessage(JSON.stringify({ ask, ...fields }));
    });
  }

  #start() {
    const worker = new Worker(workerAddress);
    worker.onerror = () => this.#end(new Error("this browser did not start the engine"));
    worker.postMessage(one("#engine").textContent);
    return worker;
  }

  /** @param {Error} reason */
  #end(reason) {
    this.#worker?.terminate();
    this.#abandon?.(reason);
    this.#worker = this.#abandon = undefined;
  }
}
