import { drawBoard } from "./board.js";
import { all, one, sentence, speak } from "./dom.js";

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Moves ships about a board. It keeps them on the board, and the engine checks the other rules. */
export class FleetEditor {
  #host = one("#editor");
  /** @type {Placement[]} */
  #ships = [];
  #size = { columns: 0, rows: 0 };
  /** @type {number | undefined} The ship that was moved last, which a tap on water moves again. */
  #lastMoved;
  #onChange;

  /** @param {(ships: Placement[], isNewGesture: boolean) => void} onChange A drag is one gesture of many moves. */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#host.onclick = (event) => {
      const isOnWater = /** @type {Element} */ (event.target).matches(".line b");
      if (isOnWater && this.#lastMoved !== undefined) this.#move(this.#lastMoved, this.#cellAt(event));
    };
  }

  /**
   * @param {Placement[]} ships
   * @param {Arrangement} arrangement
   */
  show(ships, arrangement) {
    this.#ships = ships;
    this.#size = arrangement;
    this.#lastMoved = undefined;

    drawBoard(this.#host, arrangement.board);
    // With this role, a screen reader passes the arrow keys on to the page.
    one(".sea", this.#host).role = "application";
    for (const [index, element] of all(".ship", this.#host).entries()) {
      element.role = "button";
      element.tabIndex = 0;
      element.setAttribute("aria-describedby", "placing-help");
      this.#listenToPointer(element, index);
      this.#listenToKeys(element, index);
    }
    this.markFaults(arrangement);
  }

  /**
   * Marks the ships that break a rule, and says which rule.
   * @param {Arrangement} arrangement
   */
  markFaults({ ships }) {
    for (const [index, element] of all(".ship", this.#host).entries()) {
      element.classList.toggle("misplaced", Boolean(ships[index].fault));
      element.ariaLabel = `Ship of length ${this.#ships[index].length}, ${ships[index].name}`;
    }

    const moved = this.#lastMoved === undefined ? undefined : ships[this.#lastMoved];
    const fault = moved?.fault ?? ships.find((ship) => ship.fault)?.fault ?? "";
    one("#misplaced").textContent = sentence(fault);
    one("#start").ariaDisabled = String(Boolean(fault));
    if (moved) speak(sentence(moved.fault ?? moved.name));
  }

  /**
   * @param {HTMLElement} element
   * @param {number} index
   */
  #listenToPointer(element, index) {
    let isDragged = false;
    /** The cell of the ship that is held, counted from its top left one. */
    let grip = { x: 0, y: 0 };

    element.onpointerdown = (event) => {
      const cell = this.#cellAt(event);
      const ship = this.#ships[index];
      isDragged = false;
      grip = { x: cell.x - ship.x, y: cell.y - ship.y };
      element.setPointerCapture(event.pointerId);
    };
    element.onpointermove = (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      const cell = this.#cellAt(event);
      const ship = this.#ships[index];
      const place = { x: cell.x - grip.x, y: cell.y - grip.y };
      if (place.x === ship.x && place.y === ship.y) return;

      this.#move(index, place, !isDragged);
      isDragged = true;
    };
    element.onclick = () => {
      if (!isDragged) this.#turn(index, grip);
    };
  }

  /**
   * @param {HTMLElement} element
   * @param {number} index
   */
  #listenToKeys(element, index) {
    element.onkeydown = (event) => {
      const { x, y } = this.#ships[index];
      const step = ARROWS[event.key];
      if (step) this.#move(index, { x: x + step.x, y: y + step.y });
      else if (event.key === " " || event.key === "Enter") this.#turn(index, { x: 0, y: 0 });
      else return;

      event.preventDefault();
      element.scrollIntoView({ block: "nearest", inline: "nearest" });
    };
  }

  /** @param {MouseEvent} event */
  #cellAt({ clientX, clientY }) {
    const { left, top, width } = one(".line b", this.#host).getBoundingClientRect();
    return { x: Math.floor((clientX - left) / width), y: Math.floor((clientY - top) / width) };
  }

  /**
   * @param {number} index
   * @param {Point} pivot the cell of the ship that stays in place, counted from its top left one
   */
  #turn(index, pivot) {
    const { x, y, down } = this.#ships[index];
    this.#move(index, { x: x + pivot.x - pivot.y, y: y + pivot.y - pivot.x, down: !down });
  }

  /**
   * @param {number} index
   * @param {Partial<Placement>} changes
   */
  #move(index, changes, isNewGesture = true) {
    const ship = { ...this.#ships[index], ...changes };
    const lastX = this.#size.columns - (ship.down ? 1 : ship.length);
    const lastY = this.#size.rows - (ship.down ? ship.length : 1);
    if (lastX < 0 || lastY < 0) {
      speak("There is no room to rotate this ship.");
      return;
    }
    ship.x = Math.max(0, Math.min(lastX, ship.x));
    ship.y = Math.max(0, Math.min(lastY, ship.y));
    this.#ships = this.#ships.with(index, ship);
    this.#lastMoved = index;

    const element = all(".ship", this.#host)[index];
    element.style.setProperty("--x", String(ship.x));
    element.style.setProperty("--y", String(ship.y));
    element.classList.toggle("down", ship.down);
    this.#onChange(this.#ships, isNewGesture);
  }
}
