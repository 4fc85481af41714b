import { copyText, one } from "./dom.js";
import { save, stored, watch } from "./store.js";

/**
 * The adviser's text box. It shows the game's log until the person types or pastes in it. That text
 * then stays, and is stored, until they use it or discard it.
 */
export class LogBox {
  /** @type {HTMLTextAreaElement} */
  #box = one("#log");
  #log = "";

  /** @param {(text: string) => void} onUse */
  constructor(onUse) {
    this.#box.oninput = () => {
      const isOwnText = this.#box.value.trim() !== "" && this.#box.value !== this.#log;
      save("logText", isOwnText ? this.#box.value : null);
      this.#showState();
    };
    one("#copy-log").onclick = () => copyText(this.#box, one("#log-note"));
    one("#load-log").onclick = () => onUse(this.#box.value);
    one("#discard-log").onclick = () => this.setText(null);

    watch("logText", () => this.#show());
  }

  /** @param {string} log */
  setLog(log) {
    this.#log = log;
    if (!stored.logText) this.#show();
  }

  /**
   * Replaces the person's text. With none, the box goes back to the game's log.
   * @param {string | null} text
   */
  setText(text) {
    save("logText", text);
    this.#show();
  }

  #show() {
    this.#box.value = stored.logText ?? this.#log;
    this.#box.scrollTop = this.#box.scrollHeight;
    this.#showState();
  }

  #showState() {
    one("#discard-log").ariaDisabled = String(!stored.logText);
    one("#log-note").textContent = stored.logText ? "This log has not been loaded yet." : "";
    one("#log-fault").textContent = "";
  }
}
