import { Advise } from "./advise.js";
import { all, make, notify, one } from "./dom.js";
import { Engine } from "./engine.js";
import { Play } from "./play.js";
import { save, stored, watch } from "./store.js";

const MODES = {
  "#play": { view: one("#play-view"), Mode: Play },
  "#advise": { view: one("#advise-view"), Mode: Advise },
};
const startedModes = new Set();

/** Shows the mode that the address names, and starts it the first time. */
function showMode() {
  const name = location.hash === "#advise" ? "#advise" : "#play";
  for (const link of all("nav a")) link.ariaCurrent = link.getAttribute("href") === name ? "page" : null;
  for (const [other, { view }] of Object.entries(MODES)) view.hidden = other !== name;

  if (startedModes.has(name)) return;
  startedModes.add(name);

  // Each mode has an engine of its own, so that neither waits for the other.
  const { view, Mode } = MODES[name];
  const engine = new Engine(view);
  engine.run(async () => {
    const menu = await engine.ask("menu", {});
    const isFirstMode = !one("#loading").hidden;
    if (isFirstMode) document.head.prepend(make("style", { textContent: menu.style }));
    one("#loading").hidden = true;
    new Mode(engine, menu);
  });
}

function showSoundButton() {
  one("#sound").ariaPressed = String(stored.sound);
}

watch("sound", showSoundButton);
one("#sound").onclick = () => {
  save("sound", !stored.sound);
  showSoundButton();
};
one("#notice button").onclick = () => notify("");
one("#loading").textContent = "Loading…";
onhashchange = showMode;
showMode();
