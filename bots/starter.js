// A Battleship bot: it shoots at random, but next to a hit first.
//
// A bot that cannot go on, say because its server is down, answers "abort REASON".
// The run then stops, and can be resumed. A bot that exits forfeits instead.

const readline = require("node:readline");

let width, height, unshot;

// Math.random takes no seed, so this small generator gives numbers from 0 up to 1.
function generator(state) {
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function shuffledCells(random) {
  const cells = [];
  for (let x = 0; x < width; x++) {
    for (let y = 0; y < height; y++) {
      cells.splice(Math.floor(random() * (cells.length + 1)), 0, { x, y });
    }
  }
  return cells;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [word, ...rest] = line.split(" ");
  const keys = Object.fromEntries(rest.map((pair) => pair.split("=")));
  if (word === "rules") {
    [width, height] = [Number(keys.width), Number(keys.height)];
    console.log("ready");
  } else if (word === "game") {
    unshot = shuffledCells(generator(Number(keys.seed)));
  } else if (word === "shoot") {
    const { x, y } = unshot.pop();
    console.log(`${x} ${y}`);
  } else if (word === "result" && rest[2] === "hit") {
    const [x, y] = rest.map(Number);
    const isNext = (cell) => Math.abs(cell.x - x) + Math.abs(cell.y - y) === 1;
    // The end of the list is shot first.
    unshot = [...unshot.filter((cell) => !isNext(cell)), ...unshot.filter(isNext)];
  } else if (word === "quit") {
    process.exit();
  }
});
