"use strict";

const MILLISECONDS_A_SHOT = 500;

/** Plays a game back on the boards inside one `.player` element. player.rs writes its markup. */
class Player {
  #root;
  #slider;
  #list;
  #squares;
  #rows;
  #frames;
  /** The timer that is playing the game, or 0. */
  #timer = 0;
  /** Space presses a control that was reached by Tab. After a click it still means play. */
  #isTabbing = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#slider = /** @type {HTMLInputElement} */ (this.#one(".slider input"));
    this.#list = this.#one(".shots");
    this.#squares = this.#all(".line b");
    this.#rows = this.#all(".shots tbody tr");
    this.#frames = decodeFrames(this.#all(".frames i"));

    this.#listenToControls();
    document.addEventListener("pointerdown", () => (this.#isTabbing = false));
    document.addEventListener("keydown", (event) => this.#onKey(event));
    document.addEventListener("keyup", (event) => this.#onKey(event));

    if (this.#rows.length > 0) this.#list.removeAttribute("tabindex");
    for (const part of this.#all(".controls, .keys")) part.hidden = false;
    this.#show(this.#index);
  }

  /** @param {string} selector */
  #all(selector) {
    return /** @type {HTMLElement[]} */ ([...this.#root.querySelectorAll(selector)]);
  }

  /** @param {string} selector */
  #one(selector) {
    return this.#all(selector)[0];
  }

  /** The frame that is shown. The slider holds it, and keeps it within the game. */
  get #index() {
    return this.#slider.valueAsNumber;
  }

  get #lastIndex() {
    return this.#frames.length - 1;
  }

  #listenToControls() {
    this.#one(".back").onclick = () => this.#pauseAt(this.#index - 1);
    this.#one(".next").onclick = () => this.#pauseAt(this.#index + 1);
    this.#one(".play").onclick = () => this.#playOrPause();
    this.#one(".next-wasted")?.addEventListener("click", () => this.#pauseAtNextWasted());
    this.#slider.oninput = () => this.#pauseAt(this.#index);

    for (const row of this.#rows) {
      row.onclick = () => {
        this.#pauseAt(frameOf(row));
        this.#one(".stage").scrollIntoView({ block: "nearest" });
      };
    }
    this.#one(".zoom")?.addEventListener("change", () => {
      for (const board of this.#all(".board")) board.tabIndex = 0;
      this.#show(this.#index);
    });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Tab") this.#isTabbing = true;

    const focused = document.activeElement;
    const hasKeys = this.#root.matches(".whole-page") || this.#root.contains(focused);
    const pressesControl = event.key === " " && this.#isTabbing && focused?.matches("button, summary, [type=checkbox]");
    if (!hasKeys || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;

    const action = this.#actionFor(event.key.toLowerCase(), this.#list.contains(focused));
    if (!action) return;
    event.preventDefault();
    if (event.type === "keydown") action();
  }

  /**
   * @param {string} key
   * @param {boolean} isInList
   */
  #actionFor(key, isInList) {
    const back = () => this.#pauseAt(this.#index - 1);
    const next = () => this.#pauseAt(this.#index + 1);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.#playOrPause(),
      arrowleft: back,
      arrowright: next,
      arrowup: isInList ? back : undefined,
      arrowdown: isInList ? next : undefined,
      home: () => this.#pauseAt(0),
      end: () => this.#pauseAt(this.#lastIndex),
      w: () => this.#pauseAtNextWasted(),
      f: () => this.#one(".reveal")?.click(),
    };
    return actions[key];
  }

  /** @param {number} index */
  #pauseAt(index) {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#one(".play").textContent = "Play";
    this.#one(".caption").ariaLive = "polite";
    this.#show(index);
  }

  #pauseAtNextWasted() {
    const wasted = this.#all("tr.wasted").map(frameOf);
    this.#pauseAt(wasted.find((index) => index > this.#index) ?? wasted[0] ?? this.#index);
  }

  #playOrPause() {
    if (this.#timer) {
      this.#pauseAt(this.#index);
      return;
    }

    this.#one(".play").textContent = "Pause";
    // A screen reader could not keep up.
    this.#one(".caption").ariaLive = "off";
    if (this.#index === this.#lastIndex) this.#show(0);
    this.#timer = setInterval(() => {
      if (this.#index + 1 < this.#lastIndex) this.#show(this.#index + 1);
      else this.#pauseAt(this.#lastIndex);
    }, MILLISECONDS_A_SHOT);
  }

  /** @param {number} index */
  #show(index) {
    this.#slider.value = String(index);
    const { looks, caption } = this.#frames[this.#index];

    for (const [place, { classes, text }] of looks.entries()) {
      const square = this.#squares[place];
      if (square.className !== classes) square.className = classes;
      if (square.textContent !== text) square.textContent = text;
    }
    for (const board of this.#all(".board")) {
      markWrecks(board);
      scrollWithin(board, board.querySelector(".chosen"));
    }
    this.#one(".caption").textContent = caption;
    this.#markCurrentRow();
  }

  #markCurrentRow() {
    const current = this.#rows.find((row) => frameOf(row) === this.#index);
    const nearest = current ?? this.#rows.at(this.#index === 0 ? 0 : -1);
    const hadFocus = this.#list.contains(document.activeElement);
    for (const row of this.#rows) {
      row.ariaCurrent = row === current ? "step" : null;
      row.tabIndex = row === nearest ? 0 : -1;
    }
    if (hadFocus) nearest?.focus({ preventScroll: true });
    scrollWithin(this.#list, nearest);
  }
}

/**
 * The page holds only the squares that have changed, so each frame is built on the one before.
 * @param {HTMLElement[]} elements
 */
function decodeFrames(elements) {
  /** @type {{ classes: string, text: string }[]} */
  const looks = [];
  return elements.map(({ dataset }) => {
    for (const change of dataset.changes?.split(",").filter(Boolean) ?? []) {
      const [place, classes, text] = change.split(":");
      looks[Number(place)] = { classes, text };
    }
    return { looks: [...looks], caption: dataset.caption ?? "" };
  });
}

/** @param {HTMLElement} row */
function frameOf(row) {
  return Number(row.dataset.frame);
}

/**
 * Draws a ship as a wreck only while all of its squares are marked as sunk.
 * @param {HTMLElement} board
 */
function markWrecks(board) {
  const lines = board.querySelectorAll(".line");
  for (const ship of /** @type {NodeListOf<HTMLElement>} */ (board.querySelectorAll(".ship"))) {
    const x = Number(ship.style.getPropertyValue("--x"));
    const y = Number(ship.style.getPropertyValue("--y"));
    const length = Number(ship.style.getPropertyValue("--length"));
    const squares = ship.matches(".down")
      ? [...lines].slice(y, y + length).map((line) => line.querySelectorAll("b")[x])
      : [...lines[y].querySelectorAll("b")].slice(x, x + length);
    const isWreck = squares.every((square) => square.matches(".sunk"));
    ship.classList.toggle("wreck", isWreck);
  }
}

/**
 * Scrolls a box to an item that is out of sight. scrollIntoView would move the page too.
 * @param {Element} box
 * @param {Element | null | undefined} item
 */
function scrollWithin(box, item) {
  if (!item) return;
  const outer = box.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  const left = inner.left - outer.left;
  const top = inner.top - outer.top;
  if (left < 0 || inner.right > outer.right) box.scrollLeft += left - outer.width / 2;
  if (top < inner.height || inner.bottom > outer.bottom) box.scrollTop += top - outer.height / 2;
}

for (const root of document.querySelectorAll(".player")) new Player(/** @type {HTMLElement} */ (root));
