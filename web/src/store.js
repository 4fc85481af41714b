import { notify } from "./dom.js";

const STORE_KEY = "bship-bench";
/** Rises whenever `Stored` changes its meaning. */
const STORE_VERSION = 1;

/** The settings and the person's moves. The engine works out all else again after a reload. */
export const stored = load();

/** @returns {Stored} */
function load() {
  try {
    const found = JSON.parse(localStorage.getItem(STORE_KEY) ?? "null");
    if (found?.version === STORE_VERSION) return found;
    if (found) notify("The stored game is from another version of this page, so a new one begins.");
  } catch {
    notify("The stored game could not be read, so a new one begins.");
  }
  return { version: STORE_VERSION, sound: true, heat: false };
}

/** @param {Partial<Stored>} changes */
export function save(changes) {
  Object.assign(stored, changes);
  try {
    localStorage.setItem(STORE_KEY, JSON.stringify(stored));
  } catch {
    // A browser may deny storage, and a game can go on without it.
  }
}
