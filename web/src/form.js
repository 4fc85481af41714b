import { all, one } from "./dom.js";

/** A form of settings. Its radio buttons are presets, each of which fills in some of the other fields. */
export class SettingsForm {
  /** @type {HTMLFormElement} */
  #form;
  /** @type {Record<string, Settings>} */
  #presets;

  /**
   * @param {HTMLFormElement} form
   * @param {Menu} menu
   * @param {Record<string, Settings>} presets by the radio buttons' values, besides the rule sets
   * @param {Record<string, string[]>} lists the options of the lists that the engine fills
   * @param {(settings: Settings) => void} change
   */
  constructor(form, menu, presets, lists, change) {
    [this.#form, this.#presets] = [form, { ...menu.ruleSets, ...presets }];
    for (const part of ["rule-sets", "rule-fields"]) {
      one(`.${part}`, form).append(/** @type {HTMLTemplateElement} */ (one(`#${part}`)).content.cloneNode(true));
    }
    for (const [name, labels] of Object.entries(lists)) {
      this.#field(name).append(...labels.map((label) => new Option(label)));
    }
    form.onsubmit = (event) => event.preventDefault();
    form.onchange = ({ target }) => {
      const { type, value } = /** @type {HTMLInputElement} */ (target);
      this.write(type === "radio" ? this.#presets[value] : {});
      change(this.read());
    };
  }

  /** @returns {Settings} */
  read() {
    const fields = /** @type {HTMLInputElement[]} */ (all(".fields [name]", this.#form));
    return Object.fromEntries(fields.map((field) => [field.name, field.value]));
  }

  /** @param {Settings} changes */
  write(changes) {
    for (const [name, value] of Object.entries(changes)) this.#field(name).value = value;
    const now = this.read();
    for (const radio of /** @type {HTMLInputElement[]} */ (all("[type=radio]", this.#form))) {
      radio.checked = Object.entries(this.#presets[radio.value]).every(([name, value]) => now[name] === value);
    }
    this.#field("salvo").disabled = now.turns !== "salvo";
    const said = ["touching", "reveal", "turns"].map((name) => one(`[name=${name}] :checked`, this.#form).textContent);
    one(".about-rules", this.#form).textContent = `Ships of ${now.fleet} on ${now.board}. ${said.join(". ")}.`;
  }

  /** @param {string} problem */
  complain = (problem) => {
    one(".fault", this.#form).textContent = problem;
  };

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
  }
}
