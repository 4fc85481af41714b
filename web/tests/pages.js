// Makes one page of every kind that the command writes, once for all browsers.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { COMMAND, repository } from "./support.js";

const FOLDER = repository("target/web-pages");
const SMALL = "--board 6x6 --fleet 3,2";
const SAMPLERS = Array.from({ length: 16 }, (_, index) => `monte-carlo:samples=${index + 1}`);
const CROWD = ["random", "hunt", "parity-hunt", "density", ...SAMPLERS].join(",");

const COMMANDS = [
  `--strategies random,hunt,density,exact ${SMALL} --games 200 --luck-adjusted --out run`,
  `--strategies ${CROWD} ${SMALL} --games 50 --out crowd`,
  `--strategies adaptive,density --placement evasive ${SMALL} --match 5 --games 50 --out match`,
  `--strategies ${CROWD} ${SMALL} --match 200 --games 800 --out long-match`,
  `tournament --players random,hunt,density@edges ${SMALL} --games 20 --out cup`,
  "compare run run --pair hunt=density --html comparison.html",
  "compare crowd crowd --html crowded-comparison.html",
  "compare run run run --html history.html",
  "review run --strategy hunt --html review.html",
  "--strategies hunt --games 1 --out single",
  "replay single --html replay.html",
  "--strategies hunt --rules salvo --games 1 --out salvo",
  "replay salvo --html salvo-replay.html",
  "replay cup --player random --opponent density@edges --html duel.html",
  "tournament --players parity-hunt,hunt --board 26x26 --games 2 --out large-cup",
  "replay large-cup --player hunt --opponent parity-hunt --html large-duel.html",
  `contest ../../examples/class ${SMALL} --players random --games 10 --seed 1 --no-sandbox --out term`,
];

/** Each page's file, by the page's name. */
export const REPORTS = {
  benchmark: "run/report.html",
  "crowded benchmark": "crowd/report.html",
  match: "match/report.html",
  "long match": "long-match/report.html",
  tournament: "cup/report.html",
  comparison: "comparison.html",
  "crowded comparison": "crowded-comparison.html",
  history: "history.html",
  "long names": "long-names/report.html",
  review: "review.html",
  replay: "replay.html",
  "salvo replay": "salvo-replay.html",
  duel: "duel.html",
  "large duel": "large-duel.html",
  contest: "term/public/report.html",
  entrant: "term/entrants/ben/report.html",
  "failed entrant": "term/entrants/flo/report.html",
};

export function reportAddress(name) {
  return pathToFileURL(`${FOLDER}/${REPORTS[name]}`).href;
}

/** The rows of a CSV file that the commands wrote, by column name. No cell here needs quotes. */
export function csvRows(file) {
  const [header, ...lines] = readFileSync(`${FOLDER}/${file}`, "utf8").trim().split("\n");
  const columns = header.split(",");
  return lines.map((line) => Object.fromEntries(line.split(",").map((cell, index) => [columns[index], cell])));
}

function run(command) {
  execFileSync(COMMAND, command.split(" "), { cwd: FOLDER, stdio: "pipe" });
}

export default function makePages() {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  for (const command of COMMANDS) run(command);

  // Names that differ only in their middles, in letters of twice the usual width.
  const figures = readFileSync(`${FOLDER}/crowd/run.json`, "utf8");
  const renamed = figures.replace(
    /monte-carlo:samples=(\d+)/g,
    "とても長い名前の作戦その$1は最後まで同じ名前が続きます",
  );
  mkdirSync(`${FOLDER}/long-names`);
  writeFileSync(`${FOLDER}/long-names/run.json`, renamed);
  run("report long-names");
}
