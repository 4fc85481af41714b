"use strict";
for (const duel of document.querySelectorAll(".duel")) {
  const MILLISECONDS_A_SHOT = 400;
  const frames = [...duel.querySelector(".frames").children].map((frame) => frame.dataset);
  const boards = [...duel.querySelectorAll(".board")];
  const squares = boards.map((board) => board.querySelector(".squares").children);
  const steps = duel.querySelector(".steps");
  const [back, play, next, slider, caption] = steps.children;
  const last = frames.length - 1;
  let timer = null;

  // A frame holds only what has changed, so the boards are built up from the first.
  const show = (index) => {
    slider.value = index;
    const frame = frames[slider.valueAsNumber];
    for (const { boards: changes } of frames.slice(0, slider.valueAsNumber + 1)) {
      changes.split("|").forEach((words, side) => {
        for (const word of words.split(" ").filter(Boolean)) {
          const [place, look, text] = word.split(":");
          squares[side][place].setAttribute("class", look);
          squares[side][place].lastChild.textContent = text;
        }
      });
    }
    boards.forEach((board, side) => {
      const ring = board.querySelector("rect.chosen");
      if (frame.side === String(side)) ring.setAttribute("transform", frame.chosen);
      else ring.removeAttribute("transform");
    });
    caption.textContent = frame.caption;
  };

  const go = (index) => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
    show(index);
  };

  play.onclick = () => {
    if (timer !== null) return go(slider.valueAsNumber);
    if (slider.valueAsNumber === last) show(0);
    play.textContent = "Pause";
    timer = setInterval(() => {
      const index = slider.valueAsNumber + 1;
      if (index < last) show(index);
      else go(last);
    }, MILLISECONDS_A_SHOT);
  };
  back.onclick = () => go(slider.valueAsNumber - 1);
  next.onclick = () => go(slider.valueAsNumber + 1);
  slider.oninput = () => go(slider.valueAsNumber);
  steps.hidden = false;
  show(last);
}
