import { all, make, one } from "./dom.js";

/**
 * Shows a board that the engine has drawn. Where one of that size stands already, only what differs is
 * replaced, which keeps the focus and the scrolling, and lets new pegs alone be animated.
 * @param {HTMLElement} host
 * @param {string} html
 */
export function drawBoard(host, html) {
  const drawn = make("template", { innerHTML: html }).content;
  const size = (/** @type {ParentNode} */ board) => board.querySelector(".sea")?.getAttribute("style");
  if (size(host) !== size(drawn)) {
    host.replaceChildren(drawn);
    host.querySelector("[data-cell]")?.setAttribute("tabindex", "0");
    return;
  }
  const squares = all(".line b", host);
  all(".line b", drawn).forEach(({ className, textContent, ariaLabel }, place) => {
    const square = squares[place];
    if (square.className !== className) square.className = className;
    if (square.textContent !== textContent) square.textContent = textContent;
    if (square.ariaLabel !== ariaLabel) square.ariaLabel = ariaLabel;
  });
  for (const ship of all(".ship", host)) ship.remove();
  one(".sea", host).append(...all(".ship", drawn));
}

/**
 * Makes a cell the one stop that Tab has in its grid.
 * @param {HTMLElement} host
 * @param {HTMLElement} square
 * @param {boolean} takesFocus
 */
export function pointAt(host, square, takesFocus = true) {
  const before = host.querySelector("[data-cell][tabindex]");
  square.tabIndex = 0;
  if (takesFocus) square.focus();
  if (before !== square) before?.removeAttribute("tabindex");
}

/**
 * Lets a grid's cells be walked by keys, and picked by Enter, Space, a click or a tap.
 * @param {HTMLElement} host
 * @param {(cell: string) => void} [pick]
 */
export function useGrid(host, pick) {
  host.onclick = ({ target }) => {
    const square = /** @type {HTMLElement} */ (target);
    if (!square.dataset.cell) return;
    pointAt(host, square);
    pick?.(square.dataset.cell);
  };
  host.onkeydown = (event) => {
    const square = /** @type {HTMLElement} */ (event.target);
    if (!square.dataset.cell || event.ctrlKey || event.metaKey || event.altKey) return;
    const lines = all(".line", host).map((line) => all("b", line));
    const y = lines.findIndex((line) => line.includes(square));
    const x = lines[y].indexOf(square);
    /** @type {Record<string, HTMLElement | undefined>} */
    const moves = {
      ArrowLeft: lines[y][x - 1],
      ArrowRight: lines[y][x + 1],
      ArrowUp: lines[y - 1]?.[x],
      ArrowDown: lines[y + 1]?.[x],
      Home: lines[y][0],
      End: lines[y].at(-1),
    };
    if (event.key === "Enter" || event.key === " ") square.click();
    else if (event.key in moves) pointAt(host, moves[event.key] ?? square);
    else return;
    event.preventDefault();
  };
}

/**
 * Shows a fleet's state in the `.count` and `.pips` of a panel.
 * @param {HTMLElement} panel
 * @param {FleetState} state
 */
export function drawFleet(panel, [count, ships]) {
  /** @type {Record<string, string>} */
  const classes = { "■": "sound", "×": "struck", "□": "untold" };
  const pips = (/** @type {string} */ ship) => [...ship].map((sign) => make("i", { className: classes[sign] }));
  one(".count", panel).textContent = count;
  one(".pips", panel).replaceChildren(...ships.split(" ").map((ship) => make("span", {}, pips(ship))));
}
