import { drawBoard } from "./board.js";
import { all, one, sentence, speak } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Moves ships about a board. It keeps them on the board; whether they may lie so is the engine's to say. */
export class FleetEditor {
  #host = one("#editor");
  /** @type {Placement[]} */
  #ships = [];
  #size = { columns: 0, rows: 0 };
  /** The ship that was touched last, which a tap on water moves. */
  #held = -1;
  #change;

  /** @param {(ships: Placement[]) => void} change */
  constructor(change) {
    this.#change = change;
    this.#host.onclick = (event) => {
      if (this.#held >= 0 && /** @type {Element} */ (event.target).matches(".line b")) {
        this.#move(this.#held, this.#cellAt(event));
      }
    };
  }

  /**
   * @param {Placement[]} ships
   * @param {Arrangement} arrangement
   */
  show(ships, arrangement) {
    [this.#ships, this.#size, this.#held] = [ships, arrangement, -1];
    drawBoard(this.#host, arrangement.board);
    // The role passes the arrow keys through a screen reader.
    one(".sea", this.#host).role = "application";
    all(".ship", this.#host).forEach((element, index) => this.#attach(element, index));
    this.judge(arrangement);
  }

  /** @param {Arrangement} arrangement */
  judge({ ships }) {
    all(".ship", this.#host).forEach((element, index) => {
      element.classList.toggle("misplaced", Boolean(ships[index].fault));
      element.ariaLabel = `Ship of ${this.#ships[index].length}, ${ships[index].name}`;
    });
    const moved = ships[this.#held];
    const fault = moved?.fault ?? ships.find((ship) => ship.fault)?.fault ?? "";
    one("#misplaced").textContent = sentence(fault);
    one("#start").ariaDisabled = String(Boolean(fault));
    if (moved) speak(sentence(moved.fault ?? moved.name));
  }

  /**
   * @param {HTMLElement} element
   * @param {number} index
   */
  #attach(element, index) {
    [element.role, element.tabIndex] = ["button", 0];
    element.setAttribute("aria-describedby", "placing-help");
    let isDragged = false;
    /** The cell of the ship that is held, counted from its top left one. */
    let grip = { x: 0, y: 0 };
    const turn = () => {
      const { x, y, down } = this.#ships[index];
      this.#move(index, { x: x + grip.x - grip.y, y: y + grip.y - grip.x, down: !down });
    };
    element.onpointerdown = (event) => {
      const [cell, ship] = [this.#cellAt(event), this.#ships[index]];
      [isDragged, grip] = [false, { x: cell.x - ship.x, y: cell.y - ship.y }];
      element.setPointerCapture(event.pointerId);
    };
    element.onpointermove = (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      const [cell, ship] = [this.#cellAt(event), this.#ships[index]];
      const place = { x: cell.x - grip.x, y: cell.y - grip.y };
      if (place.x === ship.x && place.y === ship.y) return;
      isDragged = true;
      this.#move(index, place);
    };
    element.onclick = () => isDragged || turn();
    element.onkeydown = (event) => {
      const [{ x, y }, step] = [this.#ships[index], ARROWS[event.key]];
      grip = { x: 0, y: 0 };
      if (step) this.#move(index, { x: x + step[0], y: y + step[1] });
      else if (event.key === " " || event.key === "Enter") turn();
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
   * @param {Partial<Placement>} changes
   */
  #move(index, changes) {
    const ship = { ...this.#ships[index], ...changes };
    const lastX = this.#size.columns - (ship.down ? 1 : ship.length);
    const lastY = this.#size.rows - (ship.down ? ship.length : 1);
    if (lastX < 0 || lastY < 0) return speak("The board has no room to turn this ship.");
    [ship.x, ship.y] = [Math.max(0, Math.min(lastX, ship.x)), Math.max(0, Math.min(lastY, ship.y))];
    [this.#ships, this.#held] = [this.#ships.with(index, ship), index];
    const element = all(".ship", this.#host)[index];
    element.style.setProperty("--x", String(ship.x));
    element.style.setProperty("--y", String(ship.y));
    element.classList.toggle("down", ship.down);
    this.#change(this.#ships);
  }
}
