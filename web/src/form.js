import { all, one } from "./dom.js";

/**
 * Whether the settings have every value of a preset.
 * @param {Settings} settings
 * @param {Settings} preset
 */
export function matchesPreset(settings, preset) {
  return Object.entries(preset).every(([name, value]) => settings[name] === value);
}

/** A form of settings. Its radio buttons are presets, each of which fills in some of the other fields. */
export class SettingsForm {
  /** @type {HTMLFormElement} */
  #form;
  /** @type {Record<string, Settings>} */
  #presets;

  /**
   * @param {HTMLFormElement} form
   * @param {object} options
   * @param {Record<string, Settings>} options.presets by the values of the radio buttons
   * @param {Record<string, string[]>} options.lists the options of the lists that the engine fills
   * @param {(settings: Settings) => void} options.onChange
   */
  constructor(form, { presets, lists, onChange }) {
    this.#form = form;
    this.#presets = presets;

    for (const part of ["rule-sets", "rule-fields"]) {
      const template = /** @type {HTMLTemplateElement} */ (one(`#${part}`));
      one(`.${part}`, form).append(template.content.cloneNode(true));
    }
    for (const [name, labels] of Object.entries(lists)) {
      this.#field(name).append(...labels.map((label) => new Option(label)));
    }

    form.onsubmit = (event) => event.preventDefault();
    form.onchange = ({ target }) => {
      const { type, value } = /** @type {HTMLInputElement} */ (target);
      this.write(type === "radio" ? this.#presets[value] : {});
      onChange(this.read());
    };
  }

  /** @returns {Settings} */
  read() {
    const fields = /** @type {HTMLInputElement[]} */ (all(".fields [name]", this.#form));
    return Object.fromEntries(fields.map((field) => [field.name, field.value]));
  }

  /**
   * Fills in fields, and brings the radio buttons and the summary of the rules in line with them.
   * @param {Settings} changes
   */
  write(changes) {
    for (const [name, value] of Object.entries(changes)) this.#field(name).value = value;

    const settings = this.read();
    for (const radio of /** @type {HTMLInputElement[]} */ (all("[type=radio]", this.#form))) {
      radio.checked = matchesPreset(settings, this.#presets[radio.value]);
    }
    this.#field("salvo").disabled = settings.turns !== "salvo";

    const fleet = settings.fleet.replace(/,\s*/g, ", ");
    const rules = ["touching", "reveal", "turns"].map((name) => one(":checked", this.#field(name)).textContent);
    one(".about-rules", this.#form).textContent =
      `Ships of length ${fleet} on a board of ${settings.board}. ${rules.join(". ")}.`;
  }

  /** Why the settings in the form are not in use, or nothing if they are. */
  get problem() {
    return one(".fault", this.#form).textContent;
  }

  set problem(text) {
    one(".fault", this.#form).textContent = text;
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
  }
}
