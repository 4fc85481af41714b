"use strict";
for (const player of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".player"))) {
  const MILLISECONDS_A_SHOT = 500;
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...player.querySelectorAll(selector)]);
  const [squares, rows] = [all(".line b"), all(".shots tbody tr")];
  const [[stage], [list], [play], [caption]] = [all(".stage"), all(".shots"), all(".play"), all(".caption")];
  const slider = /** @type {HTMLInputElement} */ (all(".slider input")[0]);
  const frameOf = (/** @type {HTMLElement} */ row) => Number(row.dataset.frame);
  const wasted = all("tr.wasted").map(frameOf);

  // The page holds only what has changed, so each frame is built on the one before.
  let looks = /** @type {string[][]} */ ([]);
  const frames = all(".frames i").map(({ dataset }) => {
    looks = [...looks];
    for (const change of dataset.changes?.split(",").filter(Boolean) ?? []) {
      const [place, ...look] = change.split(":");
      looks[Number(place)] = look;
    }
    return { looks, caption: dataset.caption ?? "" };
  });
  const last = frames.length - 1;
  let timer = 0;

  /**
   * Scrolls the box alone, since scrollIntoView would move the page too.
   * @param {Element} box
   * @param {Element | null | undefined} item
   */
  const follow = (box, item) => {
    if (!item) return;
    const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
    const [left, top] = [inner.left - outer.left, inner.top - outer.top];
    if (left < 0 || inner.right > outer.right) box.scrollLeft += left - outer.width / 2;
    if (top < inner.height || inner.bottom > outer.bottom) box.scrollTop += top - outer.height / 2;
  };

  /** @param {number} index */
  const show = (index) => {
    slider.value = String(index);
    const frame = frames[slider.valueAsNumber];
    frame.looks.forEach(([classes, text], place) => {
      if (squares[place].className !== classes) squares[place].className = classes;
      if (squares[place].textContent !== text) squares[place].textContent = text;
    });
    caption.textContent = frame.caption;
    const current = rows.find((row) => frameOf(row) === slider.valueAsNumber);
    const nearest = current ?? rows.at(slider.valueAsNumber === 0 ? 0 : -1);
    const hadFocus = list.contains(document.activeElement);
    for (const row of rows) {
      row.ariaCurrent = row === current ? "step" : null;
      row.tabIndex = row === nearest ? 0 : -1;
    }
    if (hadFocus) nearest?.focus({ preventScroll: true });
    follow(list, nearest);
    for (const board of all(".board")) follow(board, board.querySelector(".chosen"));
  };

  /** @param {number} index */
  const go = (index) => {
    clearInterval(timer);
    [timer, play.textContent, caption.ariaLive] = [0, "Play", "polite"];
    show(index);
  };
  const back = () => go(slider.valueAsNumber - 1);
  const next = () => go(slider.valueAsNumber + 1);
  const nextWasted = () => go(wasted.find((it) => it > slider.valueAsNumber) ?? wasted[0] ?? slider.valueAsNumber);
  const playOrPause = () => {
    if (timer) return go(slider.valueAsNumber);
    // A screen reader could not keep up.
    [play.textContent, caption.ariaLive] = ["Pause", "off"];
    if (slider.valueAsNumber === last) show(0);
    const step = () => (slider.valueAsNumber + 1 < last ? show(slider.valueAsNumber + 1) : go(last));
    timer = setInterval(step, MILLISECONDS_A_SHOT);
  };

  const buttons = { ".back": back, ".play": playOrPause, ".next": next, ".next-wasted": nextWasted };
  for (const [selector, act] of Object.entries(buttons)) all(selector)[0]?.addEventListener("click", act);
  slider.oninput = () => go(slider.valueAsNumber);
  for (const row of rows) {
    row.onclick = () => {
      go(frameOf(row));
      stage.scrollIntoView({ block: "nearest" });
    };
  }
  all(".zoom")[0]?.addEventListener("change", () => {
    for (const board of all(".board")) board.tabIndex = 0;
    show(slider.valueAsNumber);
  });

  /** @type {Record<string, () => void>} */
  const keys = {
    " ": playOrPause,
    arrowleft: back,
    arrowright: next,
    home: () => go(0),
    end: () => go(last),
    w: nextWasted,
    f: () => all(".reveal")[0]?.click(),
  };
  /** @type {Record<string, () => void>} */
  const keysOfList = { ...keys, arrowup: back, arrowdown: next };
  // Space presses a control that was reached by Tab. After a click it still means play.
  let isTabbing = false;
  document.addEventListener("pointerdown", () => (isTabbing = false));
  document.addEventListener("keydown", (event) => (isTabbing ||= event.key === "Tab"));
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const focused = document.activeElement;
    const act = (list.contains(focused) ? keysOfList : keys)[event.key.toLowerCase()];
    const pressesControl = event.key === " " && isTabbing && focused?.matches("button, summary, [type=checkbox]");
    const hasKeys = player.matches(".whole-page") || player.contains(focused);
    if (!act || !hasKeys || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.type === "keydown") act();
  };
  document.addEventListener("keydown", onKey);
  document.addEventListener("keyup", onKey);

  if (rows.length > 0) list.removeAttribute("tabindex");
  for (const part of all(".controls, .keys")) part.hidden = false;
  show(slider.valueAsNumber);
}
