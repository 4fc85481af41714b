import { matchesPreset } from "./form.js";

/** @type {Record<string, Settings>} The named opponents, by the values of their radio buttons. */
export const OPPONENTS = {
  easy: { opponent: "adjacency-tactics", placement: "uniform" },
  fair: { opponent: "parity-hunt", placement: "uniform" },
  strong: { opponent: "planner:effort=deep", placement: "uniform" },
  learning: { opponent: "adaptive", placement: "evasive" },
};

/** @type {Record<string, string>} */
const OPPONENT_NAMES = {
  easy: "the Deckhand",
  fair: "the Captain",
  strong: "the Admiral",
  learning: "the Mind reader",
};

/**
 * What the opponent is called in the middle of a sentence.
 * @param {Settings} settings
 */
export function opponentName(settings) {
  const level = Object.keys(OPPONENTS).find((key) => matchesPreset(settings, OPPONENTS[key]));
  return level ? OPPONENT_NAMES[level] : "the computer";
}
