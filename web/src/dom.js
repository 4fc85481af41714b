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

/**
 * The engine's words, which have no capital and no full stop.
 * @param {string} words
 */
export function sentence(words) {
  return words && `${words[0].toUpperCase()}${words.slice(1)}.`;
}

/**
 * Tells a screen reader what the eye has just seen.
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
