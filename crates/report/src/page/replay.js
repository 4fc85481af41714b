"use strict";
(() => {
  const MILLISECONDS_A_SHOT = 600;
  const byId = (id) => document.getElementById(id);
  const frames = [...byId("frames").children].map((frame) => frame.dataset);
  const squares = [...document.querySelector(".squares").children];
  const rows = [...document.querySelectorAll("#shots tbody tr")];
  const list = document.querySelector("#shots .scroll");
  const last = frames.length - 1;
  let current = 0;
  let timer = null;

  function ring(kind, place) {
    const rect = document.querySelector(`rect.${kind}`);
    if (place) rect.setAttribute("transform", place);
    else rect.removeAttribute("transform");
  }

  function show(index) {
    rows[current]?.removeAttribute("aria-current");
    current = Math.max(0, Math.min(last, index));
    const frame = frames[current];
    frame.squares.split(" ").forEach((look, place) => {
      squares[place].setAttribute("class", look[0]);
      squares[place].lastChild.textContent = look.slice(1);
    });
    ring("chosen", frame.chosen);
    ring("best", frame.best !== frame.chosen && frame.best);
    byId("caption").textContent = frame.caption;
    byId("slider").value = current;
    rows[current]?.setAttribute("aria-current", "step");
    // Only the list moves: scrollIntoView would take the board out of sight on a phone.
    list.scrollTop = (rows[current]?.offsetTop ?? list.scrollHeight) - list.clientHeight / 2;
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    byId("play").textContent = "Play";
  }

  function playOrPause() {
    if (timer !== null) return pause();
    if (current === last) show(0);
    byId("play").textContent = "Pause";
    timer = setInterval(() => {
      show(current + 1);
      if (current === last) pause();
    }, MILLISECONDS_A_SHOT);
  }

  function go(index) {
    pause();
    show(index);
  }

  const keys = new Map([
    [" ", playOrPause],
    ["ArrowLeft", () => go(current - 1)],
    ["ArrowRight", () => go(current + 1)],
    ["Home", () => go(0)],
    ["End", () => go(last)],
    ["f", () => byId("reveal").click()],
    ["F", () => byId("reveal").click()],
  ]);

  byId("play").onclick = playOrPause;
  byId("back").onclick = keys.get("ArrowLeft");
  byId("next").onclick = keys.get("ArrowRight");
  byId("slider").oninput = (event) => go(Number(event.target.value));
  rows.forEach((row, index) => (row.onclick = () => go(index)));
  document.onkeydown = (event) => {
    const pressesControl = event.key === " " && document.activeElement.matches("button, #reveal");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!keys.has(event.key) || pressesControl || isShortcut) return;
    event.preventDefault();
    keys.get(event.key)();
  };
  show(0);
})();
