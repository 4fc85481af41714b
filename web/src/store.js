// The settings and the person's moves, in local storage. The engine works out all else from them.
//
// Every tab shows the same game and the same log. A tab writes only the part that it has changed,
// and never over a change that it has not seen: it takes that change up instead.

import { notify } from "./dom.js";

const STORE_KEY = "bship-bench";
/** Rises whenever a part of `Stored` changes its meaning. A new part needs no new version. */
const STORE_VERSION = 1;

/** @type {Stored} */
const DEFAULTS = { version: STORE_VERSION, sound: true, heat: false };

/**
 * The parts as this tab last read or wrote them. They lag behind `stored` if writing fails.
 * @type {Stored}
 */
const synced = { ...DEFAULTS, ...readStore(notify) };
/** @type {Map<keyof Stored, () => void>} */
const watchers = new Map();
let hasWarnedOfStorage = false;

/** @type {Stored} */
export const stored = { ...synced };

/**
 * @param {(problem: string) => void} [complain]
 * @returns {Partial<Stored>}
 */
function readStore(complain) {
  try {
    const found = JSON.parse(localStorage.getItem(STORE_KEY) ?? "null");
    if (found?.version === STORE_VERSION) return found;
    if (found) complain?.("The saved game is from another version of this page. A new game will replace it.");
  } catch (error) {
    if (error instanceof SyntaxError) complain?.("The saved game could not be read. A new game will replace it.");
  }
  return {};
}

/**
 * Takes up a part if another tab has changed it, and returns whether one has.
 * @param {keyof Stored} part
 * @param {Partial<Stored>} latest
 */
function takeUp(part, latest) {
  if (latest[part] === undefined || JSON.stringify(latest[part]) === JSON.stringify(synced[part])) return false;

  Object.assign(synced, { [part]: latest[part] });
  Object.assign(stored, { [part]: latest[part] });
  watchers.get(part)?.();
  return true;
}

/**
 * Stores a part, and returns true. If another tab has changed that part first, it takes that change
 * up, and returns false.
 * @template {keyof Stored} Part
 * @param {Part} part
 * @param {Stored[Part]} value
 */
export function save(part, value) {
  const latest = readStore();
  if (takeUp(part, latest)) {
    notify("The game was continued in another tab, so this tab has been updated.");
    return false;
  }

  stored[part] = value;
  try {
    localStorage.setItem(STORE_KEY, JSON.stringify({ ...DEFAULTS, ...latest, [part]: value }));
    synced[part] = value;
  } catch {
    if (!hasWarnedOfStorage) notify("This browser cannot save the game, so it will be lost when you close the page.");
    hasWarnedOfStorage = true;
  }
  return true;
}

/**
 * Calls `show` now, and again whenever another tab has changed this part of `stored`.
 * @param {keyof Stored} part
 * @param {() => void} show
 */
export function watch(part, show) {
  watchers.set(part, show);
  if (!takeUp(part, readStore())) show();
}

/** A hidden tab waits until it is seen, since following a game means playing it a second time. */
function followOtherTabs() {
  if (document.hidden) return;
  const latest = readStore();
  for (const part of watchers.keys()) takeUp(part, latest);
}

for (const event of ["storage", "visibilitychange", "pageshow"]) addEventListener(event, followOtherTabs);
