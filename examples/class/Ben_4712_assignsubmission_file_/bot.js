// Shoots the cells in reading order, from a place that the game's seed chooses.
"use strict";
let width, cells, next;
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const number = (key) => Number(line.match(`${key}=(\\d+)`)[1]);
  if (line.startsWith("rules")) {
    width = number("width");
    cells = width * number("height");
    console.log("ready");
  } else if (line.startsWith("game")) {
    next = number("seed");
  } else if (line === "shoot") {
    const cell = next++ % cells;
    console.log(`${cell % width} ${Math.floor(cell / width)}`);
  }
});
