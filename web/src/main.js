import { Advise } from "./advise.js";
import { all, make, notify, one } from "./dom.js";
import { Engine } from "./engine.js";
import { Play } from "./play.js";
import { save, stored } from "./store.js";

/** Each mode has an engine of its own, so that neither waits for the other. */
const modes = {
  "#play": { view: one("#play-view"), engine: new Engine(one("#play-view")), Mode: Play },
  "#advise": { view: one("#advise-view"), engine: new Engine(one("#advise-view")), Mode: Advise },
};
const started = new Set();

function showMode() {
  const name = location.hash === "#advise" ? "#advise" : "#play";
  for (const link of all("nav a")) link.ariaCurrent = link.getAttribute("href") === name ? "page" : null;
  for (const [other, { view }] of Object.entries(modes)) view.hidden = other !== name;
  if (started.has(name)) return;
  started.add(name);
  const { engine, Mode } = modes[name];
  engine.run(async () => {
    const menu = await engine.ask("menu", {});
    if (!one("#loading").hidden) document.head.prepend(make("style", { textContent: menu.style }));
    one("#loading").hidden = true;
    new Mode(engine, menu);
  });
}

one("#notice button").onclick = () => notify("");
one("#sound").ariaPressed = String(stored.sound);
one("#sound").onclick = () => {
  save({ sound: !stored.sound });
  one("#sound").ariaPressed = String(stored.sound);
};
one("#loading").textContent = "Loading…";
onhashchange = showMode;
showMode();
