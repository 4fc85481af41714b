import { all, make, one } from "./dom.js";

/** @type {Record<string, string>} The class of each sign in a `FleetState`. */
const PIP_CLASSES = { "■": "intact", "×": "struck", "□": "untold" };

/**
 * Shows a board that the engine has drawn. If a board of that size is there already, only what differs
 * is replaced. That keeps the focus and the scrolling, and only new pegs are animated.
 * @param {HTMLElement} host
 * @param {string} html
 */
export function drawBoard(host, html) {
  const drawn = make("template", { innerHTML: html }).content;
  if (boardSize(host) !== boardSize(drawn)) {
    host.replaceChildren(drawn);
    host.querySelector("[data-cell]")?.setAttribute("tabindex", "0");
    return;
  }

  const squares = all(".line b", host);
  for (const [index, { className, textContent, ariaLabel }] of all(".line b", drawn).entries()) {
    const square = squares[index];
    if (square.className !== className) square.className = className;
    if (square.textContent !== textContent) square.textContent = textContent;
    if (square.ariaLabel !== ariaLabel) square.ariaLabel = ariaLabel;
  }
  for (const ship of all(".ship", host)) ship.remove();
  one(".sea", host).append(...all(".ship", drawn));
}

/** @param {ParentNode} host */
function boardSize(host) {
  return host.querySelector(".sea")?.getAttribute("style");
}

/**
 * Makes a square the only Tab stop in its grid (a roving tabindex).
 * @param {HTMLElement} host
 * @param {HTMLElement} square
 */
export function pointAt(host, square) {
  const before = host.querySelector("[data-cell][tabindex]");
  square.tabIndex = 0;
  if (before !== square) before?.removeAttribute("tabindex");
}

/**
 * Scrolls a large board to a square that is out of sight, and leaves the page where it is.
 * @param {HTMLElement} host
 * @param {HTMLElement} square
 */
export function scrollToSquare(host, square) {
  const board = one(".board", host);
  const outer = board.getBoundingClientRect();
  const inner = square.getBoundingClientRect();
  const left = inner.left - outer.left;
  const top = inner.top - outer.top;
  const labelWidth = one(".line i", host).offsetWidth;

  if (left < labelWidth - 1 || inner.right > outer.right + 1) board.scrollLeft += left - outer.width / 2;
  if (top < labelWidth - 1 || inner.bottom > outer.bottom + 1) board.scrollTop += top - outer.height / 2;
}

/**
 * Lets a grid's cells be reached by the arrow keys, and picked by Enter, Space, a click or a tap.
 * @param {HTMLElement} host
 * @param {(cell: string) => void} [pick]
 */
export function useGrid(host, pick) {
  host.onclick = ({ target }) => {
    const square = /** @type {HTMLElement} */ (target);
    if (!square.dataset.cell) return;
    pointAt(host, square);
    square.focus({ preventScroll: true });
    pick?.(square.dataset.cell);
  };

  host.onkeydown = (event) => {
    const square = /** @type {HTMLElement} */ (event.target);
    if (!square.dataset.cell || event.ctrlKey || event.metaKey || event.altKey) return;

    const destinations = destinationsFrom(host, square);
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      square.click();
    } else if (event.key in destinations) {
      event.preventDefault();
      const destination = destinations[event.key] ?? square;
      pointAt(host, destination);
      destination.focus();
    }
  };
}

/**
 * The square that each key leads to. There is none beyond an edge.
 * @param {HTMLElement} host
 * @param {HTMLElement} square
 * @returns {Record<string, HTMLElement | undefined>}
 */
function destinationsFrom(host, square) {
  const rows = all(".line", host).map((line) => all("b", line));
  const y = rows.findIndex((row) => row.includes(square));
  const x = rows[y].indexOf(square);
  return {
    ArrowLeft: rows[y][x - 1],
    ArrowRight: rows[y][x + 1],
    ArrowUp: rows[y - 1]?.[x],
    ArrowDown: rows[y + 1]?.[x],
    Home: rows[y][0],
    End: rows[y].at(-1),
  };
}

/**
 * Shows a fleet's state in the `.count` and `.pips` of a panel.
 * @param {HTMLElement} panel
 * @param {FleetState} state
 */
export function drawFleet(panel, [count, ships]) {
  one(".count", panel).textContent = count;
  one(".pips", panel).replaceChildren(...ships.split(" ").map(shipPips));
}

/** @param {string} signs */
function shipPips(signs) {
  const pips = [...signs].map((sign) => make("i", { className: PIP_CLASSES[sign] }));
  return make("span", {}, pips);
}
