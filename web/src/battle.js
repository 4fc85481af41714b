// Shows and sounds the shooting. What the controls do is in play.js.

import { drawBoard, drawFleet } from "./board.js";
import { all, capitalised, one, speak } from "./dom.js";
import { opponentName } from "./opponents.js";
import { sound } from "./sound.js";

/** The seconds after the person's shot at which the computer's lands, as in game.css. */
const ANSWER_DELAY = 0.45;
const COMPUTER_PITCH = 0.7;

/**
 * @param {Match} match
 * @param {Battle} battle
 */
export function drawBattle(match, battle) {
  const isOver = Boolean(battle.verdict);
  const hasSalvos = match.settings.turns === "salvo";
  one("#battle").classList.toggle("over", isOver);
  one("#battle").classList.toggle("won", battle.isWon);
  one("#battle").classList.toggle("salvos", hasSalvos);
  one("#request").textContent = battle.verdict ?? battle.request;
  drawScore(match, battle);

  const help = hasSalvos ? "Pick your cells. Pick one again to take it back." : "Pick a cell to fire at.";
  one("#enemy h3").textContent = `${capitalised(opponentName(match.settings))}'s fleet`;
  drawSide(one("#enemy"), battle.enemy, "You fired", help);
  drawSide(one("#own"), battle.own, "The computer fired", "");

  one("#review").hidden = !isOver;
  /** @type {HTMLTextAreaElement} */ (one("#shot-log")).value = battle.log;
  one("#shot-log-note").textContent = "";
}

/**
 * @param {Match} match
 * @param {Battle} battle
 */
export function drawScore({ games }, { wins: [person, computer] }) {
  one("#battle .score").textContent = `Game ${games.length} · you ${person}, computer ${computer}`;
  one("#match .score").textContent = `You ${person}, the computer ${computer}`;
}

/**
 * Speaks and sounds the shots that have just been answered.
 * @param {Battle} battle
 */
export function announceShots(battle) {
  const news = all(".latest").map((line) => line.textContent);
  speak([...news, battle.verdict ?? `${battle.request}.`].join(" "));

  sound(battle.enemy.outcome);
  sound(battle.own.outcome, ANSWER_DELAY, COMPUTER_PITCH);
  if (battle.verdict) sound(battle.isWon ? "won" : "lost", 3 * ANSWER_DELAY);
}

/**
 * @param {HTMLElement} panel
 * @param {Side} side
 * @param {string} opening the words before the latest shots
 * @param {string} otherwise the text when there are no latest shots
 */
function drawSide(panel, { board, fleet, latest, outcome }, opening, otherwise) {
  drawBoard(one(".grid", panel), board);
  drawFleet(panel, fleet);
  one(".latest", panel).textContent = outcome ? `${opening}: ${latest.join(", ")}.` : otherwise;
  one(".latest", panel).dataset.outcome = outcome ?? "";
}
