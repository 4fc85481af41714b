import { drawBoard, drawFleet, useGrid } from "./board.js";
import { all, notify, one, speak } from "./dom.js";
import { SettingsForm } from "./form.js";
import { FleetEditor } from "./placing.js";
import { showReview } from "./review.js";
import { sound } from "./sound.js";
import { save, stored } from "./store.js";
/** @import { Engine } from "./engine.js" */

/** @type {Record<string, Settings>} */
const LEVELS = {
  easy: { opponent: "adjacency-tactics", placement: "uniform" },
  fair: { opponent: "parity-hunt", placement: "uniform" },
  strong: { opponent: "planner:effort=deep", placement: "uniform" },
  learning: { opponent: "adaptive", placement: "evasive" },
};
/** A change in any of these deals a new fleet. */
const DEALT_BY = ["board", "fleet", "touching", "seed"];
/** The seconds after the person's shot at which the computer's lands, as in game.css. */
const ANSWER_DELAY = 0.45;

/** A match against the computer. It stores only what the engine has taken. */
export class Play {
  #engine;
  #form;
  #editor = new FleetEditor((ships) => this.#engine.run(() => this.#rearrange(ships)));
  /** @type {Match} */
  #match;
  #isOver = false;

  /**
   * @param {Engine} engine
   * @param {Menu} menu
   */
  constructor(engine, menu) {
    const usual = { ...menu.ruleSets.classic, ...LEVELS.strong };
    const lists = { opponent: menu.strategies, placement: menu.placers };
    this.#engine = engine;
    this.#match = { settings: usual, games: [], draft: null };
    this.#form = new SettingsForm(one("#play-form"), menu, LEVELS, lists, (settings) =>
      engine.runInstead(() => this.#choose(settings), this.#form.complain),
    );

    useGrid(one("#own .grid"));
    useGrid(one("#enemy .grid"), (cell) => engine.run(() => this.#fire(cell), speak));
    one("#shuffle").onclick = () => engine.run(() => this.#deal(this.#match, (this.#match.draft?.deals ?? 0) + 1));
    one("#same-fleet").onclick = () => engine.run(() => this.#placeAsBefore());
    one("#start").onclick = () => engine.run(() => this.#start());
    one("#heat").onclick = () => engine.run(() => this.#toggleHeat());
    one("#next-game").onclick = () => engine.runInstead(() => this.#nextGame());
    for (const button of all(".new-match")) {
      button.onclick = () => {
        const isUnderWay = !this.#match.draft && !this.#isOver && this.#match.games.at(-1)?.shots.length;
        if (isUnderWay && !confirm("Leave this game, and begin a new match?")) return;
        engine.runInstead(() => this.#newMatch(this.#match.settings).then(() => one("#placing h2").focus()));
      };
    }

    const { match } = stored;
    engine.run(
      () => (match ? this.#resume(match) : this.#newMatch(usual)),
      (problem) => {
        notify(`The stored game cannot go on, so a new one begins. ${problem}`);
        engine.run(() => this.#newMatch(usual));
      },
    );
  }

  /** @param {Match} match */
  #keep(match) {
    this.#match = match;
    save({ match });
    one("#placing").hidden = !match.draft;
    one("#battle").hidden = Boolean(match.draft);
    one("#play-form").hidden = match.games.length > 0;
    one("#match").hidden = one("#same-fleet").hidden = match.games.length === 0;
  }

  /** @param {Match} match */
  async #resume(match) {
    this.#form.write(match.settings);
    if (!match.draft) return this.#review(await this.#showBattle(match));
    if (match.games.length > 0) this.#showScore(match, await this.#engine.ask("battle", { ...match, heat: false }));
    await this.#showDraft(match, match.draft);
  }

  /** @param {Settings} earlier */
  async #newMatch(earlier) {
    const settings = { ...earlier, seed: String(crypto.getRandomValues(new Uint32Array(1))[0]) };
    await this.#deal({ settings, games: [], draft: null }, 1);
    this.#form.write(settings);
    this.#form.complain("");
  }

  /** @param {Settings} settings */
  async #choose(settings) {
    const [{ draft, settings: before }, match] = [this.#match, { ...this.#match, settings }];
    if (draft && DEALT_BY.every((name) => settings[name] === before[name])) await this.#showDraft(match, draft);
    else await this.#deal(match, 1);
    this.#form.complain("");
  }

  async #nextGame() {
    await this.#deal(this.#match, 1);
    one("#placing h2").focus();
  }

  /**
   * @param {Match} match
   * @param {number} deals
   */
  async #deal(match, deals) {
    const ships = await this.#engine.ask("deal", { settings: match.settings, game: match.games.length + 1, deals });
    await this.#showDraft(match, { ships, deals });
    if (deals > 1) speak(`Shuffle ${deals - 1}: the ships have new places.`);
  }

  async #placeAsBefore() {
    const { draft, games } = this.#match;
    if (draft) await this.#showDraft(this.#match, { ...draft, ships: games[games.length - 1].ships });
  }

  /**
   * @param {Match} match
   * @param {NonNullable<Match["draft"]>} draft
   */
  async #showDraft(match, draft) {
    this.#editor.show(draft.ships, await this.#engine.ask("arrange", { settings: match.settings, ships: draft.ships }));
    this.#keep({ ...match, draft });
  }

  /** @param {Placement[]} ships */
  async #rearrange(ships) {
    const { settings, draft } = this.#match;
    if (!draft) return;
    this.#editor.judge(await this.#engine.ask("arrange", { settings, ships }));
    this.#keep({ ...this.#match, draft: { ...draft, ships } });
  }

  async #start() {
    const { settings, games, draft } = this.#match;
    if (!draft) return;
    const fault = one("#play-form .fault").textContent || one("#misplaced").textContent;
    if (fault) return notify(fault);
    notify("");
    const battle = await this.#showBattle({
      settings,
      games: [...games, { ships: draft.ships, shots: [] }],
      draft: null,
    });
    one("#enemy [tabindex]").focus({ preventScroll: true });
    scrollTo(0, 0);
    speak(`${battle.request}. Use the arrows to aim, and Enter to fire.`);
  }

  /** @param {string} cell */
  async #fire(cell) {
    if (this.#isOver || this.#match.draft) return;
    const games = structuredClone(this.#match.games);
    games.at(-1)?.shots.push(cell);
    const battle = await this.#showBattle({ ...this.#match, games });
    if (battle.isAiming) return speak(`Aimed at ${cell}. ${battle.request}.`);
    const news = all(".latest").map((line) => line.textContent);
    speak([...news, battle.verdict ?? `${battle.request}.`].join(" "));
    sound(battle.enemy.outcome);
    sound(battle.own.outcome, ANSWER_DELAY, 0.7);
    if (battle.verdict) {
      sound(battle.isWon ? "won" : "lost", 3 * ANSWER_DELAY);
      one("#request").focus();
    }
    this.#review(battle);
  }

  async #toggleHeat() {
    save({ heat: !stored.heat });
    if (!this.#match.draft) await this.#showBattle(this.#match);
  }

  /** @param {Match} match */
  async #showBattle(match) {
    const battle = await this.#engine.ask("battle", { ...match, heat: stored.heat });
    this.#keep(match);
    this.#isOver = Boolean(battle.verdict);
    one("#battle").className = this.#isOver ? `over ${battle.isWon ? "won" : "lost"}` : "";
    one("#request").textContent = battle.verdict ?? battle.request;
    one("#heat").ariaPressed = String(stored.heat);
    one("#review").hidden = !this.#isOver;
    this.#showScore(match, battle);
    showSide(one("#enemy"), battle.enemy, "You fired", "Pick a cell to fire at.");
    showSide(one("#own"), battle.own, "The computer fired", "");
    return battle;
  }

  /**
   * @param {Match} match
   * @param {Battle} battle
   */
  #showScore({ games }, { wins: [person, computer] }) {
    one("#battle .score").textContent = `Game ${games.length} · you ${person}, computer ${computer}`;
    one("#match .score").textContent = `You ${person}, the computer ${computer}`;
  }

  /** @param {Battle} battle */
  #review(battle) {
    if (!battle.verdict) return;
    showReview();
    this.#engine.run(async () => showReview(await this.#engine.ask("review", this.#match)));
  }
}

/**
 * @param {HTMLElement} panel
 * @param {Side} side
 * @param {string} opening
 * @param {string} otherwise what stands there with no latest shots
 */
function showSide(panel, { board, fleet, latest, outcome }, opening, otherwise) {
  drawBoard(one(".grid", panel), board);
  drawFleet(panel, fleet);
  one(".latest", panel).textContent = outcome ? `${opening}: ${latest.join(", ")}.` : otherwise;
  one(".latest", panel).dataset.outcome = outcome ?? "";
}
