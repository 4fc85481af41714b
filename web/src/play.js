import { announceShots, drawBattle, drawScore } from "./battle.js";
import { useGrid } from "./board.js";
import { all, copyText, notify, one, speak } from "./dom.js";
import { Interruption } from "./engine.js";
import { SettingsForm } from "./form.js";
import { OPPONENTS, opponentName } from "./opponents.js";
import { FleetEditor } from "./placing.js";
import { holdStill, ignoreRepeats } from "./presses.js";
import { showReview } from "./review.js";
import { save, stored, watch } from "./store.js";
/** @import { Engine } from "./engine.js" */

/**
 * A match against the computer.
 *
 * Each action makes a new `Match` and asks the engine to show it. Only if the engine accepts it does
 * it become the current one, and get stored.
 */
export class Play {
  #engine;
  #form;
  #editor = new FleetEditor((ships, isNewGesture) => this.#moveShips(ships, isNewGesture));
  #defaults;
  #revisions;
  /** @type {Match} */
  #match;
  /** @type {Match[]} What Undo goes back to. It reaches as far as the last shot. */
  #history = [];
  /** @type {Battle | undefined} The game on the screen, unless a fleet is being placed. */
  #battle;
  /** The board and the ships' lengths of the fleet that is being placed. */
  #shape = "";

  /**
   * @param {Engine} engine
   * @param {Menu} menu
   */
  constructor(engine, menu) {
    this.#engine = engine;
    this.#defaults = { ...menu.ruleSets.classic, ...OPPONENTS.strong };
    this.#revisions = menu.revisions;
    this.#match = { settings: this.#defaults, games: [], draft: null };
    this.#form = new SettingsForm(one("#play-form"), {
      presets: { ...menu.ruleSets, ...OPPONENTS },
      lists: { opponent: menu.strategies, placement: menu.placers },
      onChange: (settings) =>
        engine.runInstead(
          () => this.#changeSettings(this.#withLatestRevision(settings)),
          (problem) => (this.#form.problem = problem),
        ),
    });

    one("#shuffle").onclick = () => engine.run(() => this.#shuffle());
    one("#same-fleet").onclick = () => engine.run(() => this.#placeAsBefore());
    one("#undo-placing").onclick = () => engine.run(() => this.#undo());
    one("#start").onclick = () => ignoreRepeats(engine.run(() => this.#start()));
    useGrid(one("#own .grid"));
    useGrid(one("#enemy .grid"), (cell) => ignoreRepeats(engine.run(() => this.#pickCell(cell), speak)));
    one("#heat").onclick = () => engine.run(() => this.#toggleHeat());
    one("#next-game").onclick = () => ignoreRepeats(engine.runInstead(() => this.#nextGame()));
    one("#copy-shot-log").onclick = () => copyText(one("#shot-log"), one("#shot-log-note"));
    for (const button of all(".new-match")) button.onclick = () => this.#askForNewMatch();

    watch("heat", () => engine.run(() => this.#redrawBattle()));
    watch("match", () => this.#loadStored());
  }

  /** Shows the stored match, or else a new one. It stores nothing: only the person's actions do. */
  #loadStored() {
    const showNew = async () => this.#restore(await this.#newMatch(this.#defaults));
    const { match } = stored;
    this.#setHistory([]);
    this.#engine.runLocked(match ? () => this.#restore(match) : showNew, (problem) => {
      notify(`The saved game cannot be continued. ${problem} A new game will replace it.`);
      this.#engine.run(showNew);
    });
  }

  /**
   * Shows a match that need have nothing in common with the one on the screen.
   * @param {Match} match
   */
  async #restore(match) {
    if (match.draft && match.games.length > 0) {
      drawScore(match, await this.#engine.ask("battle", { ...movesOf(match), heat: false }));
    }
    await this.#show(match);
    this.#form.write(match.settings);
    this.#form.problem = "";
  }

  /** @param {Match} match */
  async #show(match) {
    if (match.draft) await this.#showPlacing(match, match.draft);
    else await this.#showBattle(match);
  }

  /**
   * @param {Match} match
   * @param {Draft} draft
   */
  async #showPlacing(match, { ships }) {
    const arrangement = await this.#engine.ask("arrange", { settings: named(match.settings), ships });
    this.#match = match;
    this.#battle = undefined;
    this.#shape = arrangement.shape;

    holdStill(() => {
      showPanels(match);
      this.#editor.show(ships, arrangement);
    });
  }

  /** @param {Match} match */
  async #showBattle(match) {
    const battle = await this.#engine.ask("battle", { ...movesOf(match), heat: stored.heat });
    this.#match = match;
    this.#battle = battle;

    showPanels(match);
    drawBattle(match, battle);
    one("#heat").ariaPressed = String(stored.heat);
    if (battle.verdict) {
      showReview();
      this.#engine.run(async () => showReview(await this.#engine.ask("review", movesOf(match))));
    }
    return battle;
  }

  /** Stores the match on the screen. If another tab has got ahead, it ends the action instead. */
  #save() {
    if (!save("match", this.#match)) throw new Interruption();
  }

  /**
   * Shows and stores a change that Undo can take back.
   * @param {Match} match
   */
  async #edit(match) {
    const before = this.#match;
    await this.#show(match);
    this.#save();
    this.#setHistory([...this.#history, before]);
  }

  /** @param {Match[]} history */
  #setHistory(history) {
    this.#history = history;
    one("#undo-placing").ariaDisabled = String(history.length === 0);
  }

  async #undo() {
    const earlier = this.#history.at(-1);
    if (!earlier || !this.#match.draft) return;

    await this.#restore(earlier);
    this.#save();
    this.#setHistory(this.#history.slice(0, -1));
    if (earlier.draft) speak("Undone.");
    else one("#request").focus();
  }

  /**
   * A random fleet for the next game of a match.
   * @param {Match} match
   * @param {number} deals
   */
  #deal({ settings, games }, deals) {
    return this.#engine.ask("deal", { settings: named(settings), game: games.length + 1, deals });
  }

  /**
   * A match keeps its opponent's revision, so that a later version of the page replays the same shots.
   * @param {Settings} settings
   * @returns {Settings}
   */
  #withLatestRevision(settings) {
    return { ...settings, revision: this.#revisions[settings.opponent] };
  }

  /**
   * A match with these settings and a new seed.
   * @param {Settings} settings
   * @returns {Promise<Match>}
   */
  async #newMatch(settings) {
    const seed = String(crypto.getRandomValues(new Uint32Array(1))[0]);
    const match = { settings: { ...this.#withLatestRevision(settings), seed }, games: [], draft: null };
    const { ships } = await this.#deal(match, 1);
    return { ...match, draft: { ships, deals: 1, isUntouched: true } };
  }

  #askForNewMatch() {
    if (!confirm("Start a new match? This resets the score and all that the computer has learned.")) return;

    const begin = async () => {
      const match = await this.#newMatch(this.#match.settings);
      await this.#edit(match);
      this.#form.write(match.settings);
      one("#placing h2").focus();
    };
    ignoreRepeats(this.#engine.runInstead(begin));
  }

  async #nextGame() {
    if (this.#match.draft) return;
    const { ships } = await this.#deal(this.#match, 1);
    await this.#edit({ ...this.#match, draft: { ships, deals: 1, isUntouched: true } });
    one("#placing h2").focus();
  }

  /**
   * A fleet that the person has placed or shuffled stays. If the new rules have another board or other
   * ships, it is set aside until they change back.
   * @param {Settings} settings
   */
  async #changeSettings(settings) {
    const { ships, shape } = await this.#deal({ ...this.#match, settings }, 1);
    const current = this.#match.draft;
    if (!current) return;

    const setAside = { ...this.#match.setAside };
    if (!current.isUntouched) setAside[this.#shape] = current;
    const draft = setAside[shape] ?? { ships, deals: 1, isUntouched: true };
    delete setAside[shape];

    await this.#edit({ ...this.#match, settings, draft, setAside });
    this.#form.problem = "";
  }

  async #shuffle() {
    if (!this.#match.draft) return;
    const deals = this.#match.draft.deals + 1;
    const { ships } = await this.#deal(this.#match, deals);
    await this.#edit({ ...this.#match, draft: { ships, deals } });
    speak(`Shuffle ${deals - 1}: the ships have moved.`);
  }

  async #placeAsBefore() {
    const { draft, games } = this.#match;
    const previous = games.at(-1);
    if (draft && previous) await this.#edit({ ...this.#match, draft: { ships: previous.ships, deals: draft.deals } });
  }

  /**
   * Stores a move at once, since it needs no engine, and then asks whether the ships may lie so.
   * @param {Placement[]} ships
   * @param {boolean} isNewGesture
   */
  #moveShips(ships, isNewGesture) {
    const before = this.#match;
    if (!before.draft) return;
    this.#match = { ...before, draft: { ships, deals: before.draft.deals } };
    if (!save("match", this.#match)) return;
    if (isNewGesture) this.#setHistory([...this.#history, before]);

    this.#engine.run(async () => {
      const { settings, draft } = this.#match;
      if (!draft) return;
      this.#editor.markFaults(await this.#engine.ask("arrange", { settings: named(settings), ships: draft.ships }));
    });
  }

  async #start() {
    const { settings, games, draft } = this.#match;
    if (!draft) return;
    const problem = this.#form.problem || one("#misplaced").textContent;
    notify(problem);
    if (problem) return;

    const game = { ships: draft.ships, shots: [] };
    const battle = await this.#showBattle({ settings, games: [...games, game], draft: null });
    this.#save();
    this.#setHistory([]);

    one("#enemy [tabindex]").focus({ preventScroll: true });
    scrollTo(0, 0);
    speak(`${battle.request}. Use the arrow keys to aim, and Enter to fire.`);
  }

  /**
   * Fires at a cell, or takes the shot back if it is one of an unfinished salvo.
   * @param {string} cell
   */
  async #pickCell(cell) {
    const game = this.#match.games.at(-1);
    if (!game || !this.#battle || this.#battle.verdict) return;

    const isAimed = this.#battle.aimed.includes(cell);
    const shots = isAimed ? game.shots.filter((other) => other !== cell) : [...game.shots, cell];
    const battle = await this.#showBattle({ ...this.#match, games: this.#match.games.with(-1, { ...game, shots }) });
    this.#save();

    if (isAimed) speak(`Took ${cell} back. ${battle.request}.`);
    else if (battle.aimed.length > 0) speak(`Aimed at ${cell}. ${battle.request}.`);
    else announceShots(battle);
    if (battle.verdict) one("#request").focus();
  }

  async #toggleHeat() {
    save("heat", !stored.heat);
    await this.#redrawBattle();
  }

  async #redrawBattle() {
    if (this.#battle && !this.#battle.verdict) await this.#showBattle(this.#match);
  }
}

/**
 * The settings as the engine takes them, with what its sentences call the opponent.
 * @param {Settings} settings
 */
function named(settings) {
  return { ...settings, name: opponentName(settings) };
}

/** @param {Match} match */
function movesOf({ settings, games }) {
  return { settings: named(settings), games };
}

/** @param {Match} match */
function showPanels({ draft, games }) {
  const isFirstGame = games.length === 0;
  one("#placing").hidden = !draft;
  one("#battle").hidden = Boolean(draft);
  one("#play-form").hidden = !isFirstGame;
  one("#match").hidden = isFirstGame;
  one("#same-fleet").hidden = isFirstGame;
}
