import { drawBoard, drawFleet, pointAt, scrollToSquare, useGrid } from "./board.js";
import { make, notify, one, speak } from "./dom.js";
import { Interruption } from "./engine.js";
import { SettingsForm } from "./form.js";
import { LogBox } from "./log-box.js";
import { holdStill, ignoreRepeats } from "./presses.js";
import { save, stored, watch } from "./store.js";
/** @import { Engine } from "./engine.js" */

/** @type {Record<string, Settings>} */
const HIDERS = { uniform: { placement: "uniform" }, people: { placement: "people" } };
/** The settings on which the size of a salvo depends. */
const SALVO_SETTINGS = ["turns", "salvo", "fleet"];
/** A longer salvo does not fit in the headline. */
const MAX_CELLS_IN_HEADLINE = 6;

/**
 * Advice for a game at a real table.
 *
 * Each action asks the engine about a new `AdvisedGame`. Only if the engine accepts it does it become
 * the current one, and get stored.
 */
export class Advise {
  #engine;
  #form;
  #logBox;
  #defaults;
  /** @type {AdvisedGame} */
  #game;

  /**
   * @param {Engine} engine
   * @param {Menu} menu
   */
  constructor(engine, menu) {
    this.#engine = engine;
    this.#defaults = { settings: { ...menu.ruleSets.classic, ...HIDERS.uniform }, log: "" };
    this.#game = this.#defaults;
    this.#form = new SettingsForm(one("#advise-form"), {
      presets: { ...menu.ruleSets, ...HIDERS },
      lists: { placement: menu.placers },
      onChange: (settings) =>
        engine.runInstead(
          () => this.#changeSettings(settings),
          (problem) => this.#refuseSettings(problem),
        ),
    });
    this.#logBox = new LogBox((text) =>
      engine.run(
        () => this.#useLog(text),
        (problem) => (one("#log-fault").textContent = problem),
      ),
    );

    useGrid(one("#desk .grid"), (cell) => this.#act(() => this.#pickCell(cell)));
    one("#undo").onclick = () => this.#act(() => this.#undo());
    one("#new-log").onclick = () => this.#askForNewGame();
    one("#afloat").onchange = ({ target }) => {
      const afloat = Number(/** @type {HTMLSelectElement} */ (target).value);
      engine.run(() => this.#step({ afloat }));
    };

    watch("desk", () => this.#loadStored());
  }

  /** Shows the stored game, or else a new one. It stores no game: only the person's actions do. */
  #loadStored() {
    const game = stored.desk ?? this.#defaults;
    this.#engine.runLocked(
      () => this.#restore(game),
      (problem) => {
        if (game.log && !stored.logText) this.#logBox.setText(String(game.log));
        notify(`The saved log cannot be continued. ${problem} Entering a shot will replace it.`);
        this.#engine.run(() => this.#restore(this.#defaults));
      },
    );
  }

  /** @param {AdvisedGame} game */
  async #restore(game) {
    const advice = await this.#engine.ask("advise", game);
    this.#form.write(game.settings);
    this.#form.problem = "";
    this.#show(game.settings, advice);
  }

  /**
   * Runs an action of the board or its buttons, once for a double tap.
   * @param {() => Promise<void>} action
   */
  #act(action) {
    ignoreRepeats(this.#engine.run(action, (problem) => (one("#untrue").textContent = problem)));
  }

  /**
   * @param {AdviseStep} step
   * @param {string} done what has happened, for a screen reader
   */
  async #step(step, done = "") {
    this.#accept(this.#game.settings, await this.#engine.ask("advise", { ...this.#game, step }), done);
  }

  /** @param {string} cell */
  async #pickCell(cell) {
    this.#show(this.#game.settings, await this.#engine.ask("advise", { ...this.#game, step: { pick: cell } }));
    one("#answers button").focus({ preventScroll: true });
  }

  async #undo() {
    const last = this.#game.log.trim().split("\n").at(-1);
    if (last) await this.#step("undo", `Took ${last} back.`);
  }

  /** @param {Settings} settings */
  async #changeSettings(settings) {
    const keepsSalvos = SALVO_SETTINGS.every((name) => settings[name] === this.#game.settings[name]);
    const salvos = keepsSalvos ? this.#game.salvos : [];
    this.#accept(settings, await this.#engine.ask("advise", { settings, log: this.#game.log, salvos }));
    this.#form.problem = "";
  }

  /** @param {string} problem */
  #refuseSettings(problem) {
    const ways = this.#game.log ? " To use these settings, press New game or load another log." : "";
    this.#form.problem = `${problem} The game continues with the previous settings.${ways}`;
  }

  /**
   * Takes the text for the game's log, under the rules that the form shows.
   * @param {string} text
   */
  async #useLog(text) {
    const settings = this.#form.read();
    const isInUse = text !== "" && text === this.#game.log && !this.#form.problem;
    if (isInUse) return;

    const advice = await this.#engine.ask("advise", { settings, log: text });
    if (!advice.log) throw new Error("the box has no shots; to start again, press New game");

    const losesShots = !advice.log.startsWith(this.#game.log);
    if (losesShots && !confirm("This log is missing some of the current game's shots. Use it anyway?")) return;

    this.#accept(settings, advice);
    this.#form.problem = "";
    // The person may have typed on while the engine worked.
    if (stored.logText === text) this.#logBox.setText(null);
    one("#log-note").textContent = advice.notes.join(" ");
  }

  #askForNewGame() {
    if (this.#game.log && !confirm("Discard these shots and start a new game?")) return;

    const begin = async () => {
      const settings = this.#form.read();
      this.#accept(settings, await this.#engine.ask("advise", { settings, log: "" }));
      this.#form.problem = "";
    };
    this.#engine.runInstead(begin, (problem) => (this.#form.problem = problem));
  }

  /**
   * Shows, stores and speaks the advice after a change. If another tab has got ahead, it ends the
   * action instead.
   * @param {Settings} settings
   * @param {Advice} advice
   */
  #accept(settings, advice, done = "") {
    this.#show(settings, advice);
    if (!save("desk", this.#game)) throw new Interruption();
    speak(`${done} ${headline(advice)}`);
  }

  /**
   * @param {Settings} settings
   * @param {Advice} advice
   */
  #show(settings, advice) {
    this.#game = { settings, log: advice.log, salvos: advice.salvos };
    this.#logBox.setLog(advice.log);

    holdStill(() => {
      one("#advising").hidden = false;
      one("#advice").textContent = headline(advice);
      one("#undo").ariaDisabled = String(!advice.log);
      one("#untrue").textContent = "";
      one("#likeliest").textContent = outlook(advice);
      drawBoard(one("#desk .grid"), advice.board);
      drawFleet(one("#outlook"), advice.fleet);
      drawOwnShips(advice);
      this.#drawAnswers(advice);
    });
    selectCell(advice.cell);
  }

  /** @param {Advice} advice */
  #drawAnswers({ cell, answers }) {
    const buttons = answers.map((line) =>
      make("button", {
        type: "button",
        value: line,
        textContent: line.slice(line.indexOf(" ") + 1),
        ariaLabel: line,
        onclick: () => this.#act(() => this.#step({ answer: line }, `${line}.`)),
      }),
    );

    const hadFocus = one("#answers").contains(document.activeElement);
    one("#answers").replaceChildren(...buttons);
    one("#question").textContent = cell && `What did they answer for ${cell}?`;
    if (hadFocus) (buttons[0] ?? one("#undo")).focus({ preventScroll: true });
  }
}

/** @param {Advice} advice */
function headline({ advised, isMidSalvo }) {
  if (advised.length === 0) return "The fleet is sunk!";
  if (advised.length === 1 && !isMidSalvo) return `Fire at ${advised[0].cell}: ${advised[0].percent}% to hit`;

  const fits = advised.length <= MAX_CELLS_IN_HEADLINE;
  const cells = fits ? advised.map(({ cell }) => cell).join(", ") : `the ${advised.length} outlined cells`;
  return isMidSalvo ? `Still to answer: ${cells}` : `Fire at ${cells}`;
}

/** @param {Advice} advice */
function outlook({ advised, likeliest, layouts }) {
  if (advised.length === 0) return "";

  const sentences = [];
  if (advised.length > MAX_CELLS_IN_HEADLINE) {
    sentences.push(`The outlined cells are ${advised.map(({ cell }) => cell).join(", ")}.`);
  }
  sentences.push(`The likeliest cells are ${likeliest.map(({ cell, percent }) => `${cell} ${percent}%`).join(", ")}.`);
  if (layouts) sentences.push(`Fleet layouts that are still possible: ${BigInt(layouts).toLocaleString("en")}.`);
  else sentences.push("The chances are estimates.");
  return sentences.join(" ");
}

/**
 * Offers the number of the person's own ships afloat, where that is the size of a salvo.
 * @param {Advice} advice
 */
function drawOwnShips({ ownShips }) {
  one("#own-ships").hidden = !ownShips;
  if (!ownShips) return;

  const list = /** @type {HTMLSelectElement} */ (one("#afloat"));
  if (list.length !== ownShips.all) {
    list.replaceChildren(...Array.from({ length: ownShips.all }, (_, index) => new Option(String(index + 1))));
  }
  list.value = String(ownShips.afloat);
}

/**
 * Marks the cell that the answers are for.
 * @param {string | null} cell
 */
function selectCell(cell) {
  const grid = one("#desk .grid");
  grid.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  if (!cell) return;

  const square = one(`[data-cell=${cell}]`, grid);
  square.ariaSelected = "true";
  pointAt(grid, square);
  scrollToSquare(grid, square);
}
