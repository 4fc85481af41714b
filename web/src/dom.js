/**
 * An element that page.html is known to have.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 */
export function one(selector, within = document) {
  return /** @type {T} */ (within.querySelector(selector));
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 */
export function all(selector, within = document) {
  return /** @type {T[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Node[]} children
 */
export function make(tag, properties, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} words */
export function capitalised(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * Makes a sentence of the engine's words, which have no capital and no full stop.
 * @param {string} words
 */
export function sentence(words) {
  return words && `${capitalised(words)}.`;
}

/**
 * Copies a box's text to the clipboard, and says in `note` whether that worked.
 * @param {HTMLTextAreaElement} box
 * @param {HTMLElement} note
 */
export async function copyText(box, note) {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    note.textContent = "Copied.";
  } catch {
    note.textContent = "The browser blocked copying. The log is selected, so copy it yourself.";
  }
}

/**
 * Tells a screen reader what has just changed on the page.
 * @param {string} text
 */
export function speak(text) {
  one("#spoken").textContent = text;
}

/**
 * Shows a message that has no place of its own, or with no text takes it away.
 * @param {string} text
 */
export function notify(text) {
  one("#notice").hidden = !text;
  one("#notice p").textContent = text;
}
