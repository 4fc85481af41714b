import { notify, one, sentence } from "./dom.js";

const workerAddress = URL.createObjectURL(new Blob([one("#worker").textContent], { type: "text/javascript" }));

/** Ends an action that another has replaced. It is not shown to the person. */
export class Interruption extends Error {}

/**
 * The Rust engine in a worker of its own, and the queue of the actions that use it.
 *
 * Each way to run an action returns a promise that resolves once the action has ended, failed or been
 * dropped. A failure goes to `complain`, as a sentence.
 */
export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((reason: Error) => void) | undefined} Fails the request that the worker is answering. */
  #rejectRequest;
  #queue = Promise.resolve();
  /** @type {Set<object>} A ticket for each action that is running or is still to run. */
  #tickets = new Set();
  #locks = 0;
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
    this.#tickets.add(ticket);
    this.#view.toggleAttribute("data-busy", true);

    this.#queue = this.#queue.then(async () => {
      try {
        if (this.#tickets.has(ticket)) await action();
      } catch (error) {
        if (!(error instanceof Interruption)) complain(sentence(/** @type {Error} */ (error).message));
      }
      this.#tickets.delete(ticket);
      this.#view.toggleAttribute("data-busy", this.#tickets.size > 0);
    });
    return this.#queue;
  }

  /**
   * Runs an action in place of all others, however long those would take.
   * @param {() => Promise<void>} action
   * @param {(problem: string) => void} [complain]
   */
  runInstead(action, complain) {
    this.#tickets.clear();
    if (this.#rejectRequest) this.#stopWorker(new Interruption());
    return this.run(action, complain);
  }

  /**
   * Runs an action in place of all others, and takes no input until it is done. This is for loading
   * a stored game: until then, input would act on another game and be stored over it.
   * @param {() => Promise<void>} action
   * @param {(problem: string) => void} complain
   */
  async runLocked(action, complain) {
    this.#locks += 1;
    this.#view.inert = true;
    await this.runInstead(action, complain);
    this.#locks -= 1;
    this.#view.inert = this.#locks > 0;
  }

  /**
   * Asks the engine, from within an action.
   * @template {keyof Requests} Ask
   * @param {Ask} ask
   * @param {Requests[Ask]["fields"]} fields
   * @returns {Promise<Requests[Ask]["answer"]>}
   */
  ask(ask, fields) {
    this.#worker ??= this.#startWorker();
    const worker = this.#worker;

    return new Promise((resolve, reject) => {
      this.#rejectRequest = reject;
      worker.onmessage = ({ data }) => {
        if (data.crash) {
          this.#stopWorker(new Error(`the engine stopped (${data.crash})`));
          return;
        }
        this.#rejectRequest = undefined;
        if (data.error) reject(new Error(data.error));
        else resolve(data.answer);
      };
      worker.postMessage(JSON.stringify({ ask, ...fields }));
    });
  }

  #startWorker() {
    const worker = new Worker(workerAddress);
    worker.onerror = () => this.#stopWorker(new Error("this browser did not start the engine"));
    worker.postMessage(one("#engine").textContent);
    return worker;
  }

  /** @param {Error} reason */
  #stopWorker(reason) {
    if (this.#worker) {
      // A reply that is already on its way must not pass for that of the next request.
      this.#worker.onmessage = null;
      this.#worker.terminate();
    }
    this.#rejectRequest?.(reason);
    this.#worker = undefined;
    this.#rejectRequest = undefined;
  }
}
