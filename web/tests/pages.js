// Makes one page of every kind that the command writes, once for all browsers.

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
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
  `tournament --players random,hunt,density@edges ${SMALL} --games 20 --out cup`,
  "compare run run --pair hunt=density --html comparison.html",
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
  tournament: "cup/report.html",
  comparison: "comparison.html",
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

export default function makePages() {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  for (const command of COMMANDS) execFileSync(COMMAND, command.split(" "), { cwd: FOLDER, stdio: "pipe" });
}
