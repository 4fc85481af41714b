import { drawBoard, drawFleet, pointAt, useGrid } from "./board.js";
import { all, make, notify, one, speak } from "./dom.js";
import { SettingsForm } from "./form.js";
import { save, stored } from "./store.js";
/** @import { Engine } from "./engine.js" */

/** @type {Record<string, Settings>} */
const HIDERS = { uniform: { placement: "uniform" }, people: { placement: "people" } };

/** Advice for a game at a real table. It stores only what the engine has taken. */
export class Advise {
  #engine;
  #form;
  #grid = one("#desk .grid");
  /** @type {HTMLTextAreaElement} */
  #text = one("#log");
  /** @type {NonNullable<Stored["desk"]>} */
  #desk;

  /**
   * @param {Engine} engine
   * @param {Menu} menu
   */
  constructor(engine, menu) {
    this.#engine = engine;
    this.#desk = { settings: { ...menu.ruleSets.classic, ...HIDERS.uniform }, log: "" };
    this.#form = new SettingsForm(one("#advise-form"), menu, HIDERS, { placement: menu.placers }, (settings) =>
      engine.runInstead(
        () => this.#show({ settings }),
        (problem) =>
          this.#form.complain(problem + (this.#desk.log && " New game takes other rules with an empty log.")),
      ),
    );

    useGrid(this.#grid, (cell) => this.#act(() => this.#pick(cell)));
    one("#undo").onclick = () => this.#act(() => this.#undo());
    one("#new-log").onclick = () => {
      if (this.#desk.log && !confirm("Forget these shots, and begin a new game?")) return;
      engine.runInstead(() => this.#show({ settings: this.#form.read(), log: "" }), this.#form.complain);
    };
    one("#copy-log").onclick = () => void this.#copy();
    one("#load-log").onclick = () =>
      engine.runInstead(
        () => this.#show({ log: this.#text.value }),
        (problem) => (one("#log-fault").textContent = problem),
      );

    const [usual, desk] = [this.#desk, stored.desk ?? this.#desk];
    engine.run(
      () => this.#show(desk),
      (problem) => {
        notify(`The stored log cannot go on, so a new one begins. ${problem}`);
        engine.run(() => this.#show(usual));
      },
    );
  }

  /** @param {() => Promise<void>} action */
  #act(action) {
    this.#engine.run(action, (problem) => (one("#untrue").textContent = problem));
  }

  /** @param {string} cell */
  async #pick(cell) {
    await this.#show({ cell });
    one("#answers button").focus({ preventScroll: true });
  }

  async #undo() {
    const lines = this.#desk.log.split("\n").filter(Boolean);
    const last = lines.pop();
    if (last) await this.#show({ log: lines.join("\n") }, `Took ${last} back.`);
  }

  async #copy() {
    this.#text.select();
    try {
      await navigator.clipboard.writeText(this.#text.value);
      one("#log-note").textContent = "Copied.";
    } catch {
      one("#log-note").textContent = "This browser lets only you copy. The log is selected.";
    }
  }

  /**
   * @param {Partial<Requests["advise"][0]>} changes
   * @param {string} done what has happened, for a screen reader
   */
  async #show(changes, done = "") {
    const request = { ...this.#desk, ...changes };
    const advice = await this.#engine.ask("advise", request);
    this.#desk = { settings: request.settings, log: advice.log };
    save({ desk: this.#desk });
    this.#form.write(request.settings);
    for (const fault of all("#advise-view .fault")) fault.textContent = "";

    const { advised, likeliest, layouts } = advice;
    const headline = advised ? `Fire at ${advised.cell}: ${advised.percent}% to hit` : "The fleet is sunk!";
    const cells = likeliest.map(({ cell, percent }) => `${cell} ${percent}%`).join(", ");
    const count = layouts
      ? `Layouts that still fit: ${BigInt(layouts).toLocaleString("en")}.`
      : "The chances are estimates.";
    drawBoard(this.#grid, advice.board);
    drawFleet(one("#outlook"), advice.fleet);
    one("#advice").textContent = headline;
    one("#likeliest").textContent = advised && `The likeliest cells are ${cells}. ${count}`;
    one("#undo").ariaDisabled = String(!advice.log);
    one("#log-note").textContent = advice.notes.join(" ");
    this.#text.value = advice.log;
    this.#text.scrollTop = this.#text.scrollHeight;
    this.#showAnswers(advice);
    if (!request.cell) speak(`${done} ${headline}`);
  }

  /** @param {Advice} advice */
  #showAnswers({ cell, answers }) {
    const [group, hadFocus] = [one("#answers"), one("#answers").contains(document.activeElement)];
    const button = (/** @type {string} */ line) =>
      make("button", {
        type: "button",
        value: line,
        textContent: line.slice(line.indexOf(" ") + 1),
        ariaLabel: line,
        onclick: () => this.#act(() => this.#show({ line }, `${line}.`)),
      });
    group.replaceChildren(...answers.map(button));
    one("#question").textContent = cell && `What did they say to ${cell}?`;
    if (hadFocus) /** @type {HTMLElement} */ (group.firstElementChild ?? one("#undo")).focus({ preventScroll: true });

    this.#grid.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    if (!cell) return;
    const square = one(`[data-cell=${cell}]`, this.#grid);
    square.ariaSelected = "true";
    pointAt(this.#grid, square, false);
    reveal(one(".board", this.#grid), square);
  }
}

/**
 * Scrolls a large board to a cell that is out of sight, and leaves the page where it is.
 * @param {HTMLElement} board
 * @param {HTMLElement} square
 */
function reveal(board, square) {
  const [outer, inner] = [board.getBoundingClientRect(), square.getBoundingClientRect()];
  const [left, top] = [inner.left - outer.left, inner.top - outer.top];
  if (left < inner.width || inner.right > outer.right) board.scrollLeft += left - outer.width / 2;
  if (top < inner.height || inner.bottom > outer.bottom) board.scrollTop += top - outer.height / 2;
}
