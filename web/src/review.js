import { drawBoard } from "./board.js";
import { one } from "./dom.js";

/**
 * Fills in the review, or with none says that it is on its way.
 * @param {Review} [review]
 */
export function showReview(review) {
  one("#reviewing").hidden = Boolean(review);
  one("#review dl").hidden = !review;
  one("#costliest").hidden = !review?.costliest.length;
  if (!review) return;

  const { shots, isSunk, par, mistakes, luck, planner, costliest } = review;
  const ending = isSunk ? "to sink the fleet" : "without sinking the fleet";
  showTile("#fired", shots === 1 ? "1 shot" : `${shots} shots`, `${ending}; par is ${par.toFixed(0)}`);

  if (mistakes === null) showTile("#mistakes", "Unknown", "their cost cannot be estimated under these rules");
  else showTile("#mistakes", `+${mistakes.toFixed(1)} shots`, "compared with the planner's choices");

  if (Math.abs(luck) < 0.05) showTile("#luck", "Even", "it neither helped nor hurt");
  else if (luck < 0) showTile("#luck", `−${(-luck).toFixed(1)} shots`, "saved by good luck");
  else showTile("#luck", `+${luck.toFixed(1)} shots`, "added by bad luck");

  const mean = planner.reduce((sum, game) => sum + game) / planner.length;
  const spread = `, from ${Math.min(...planner)} to ${Math.max(...planner)} in ${planner.length} games`;
  showTile("#planner", `${mean.toFixed(0)} shots`, `on the same fleet${planner.length > 1 ? spread : ""}`);

  if (costliest.length > 0) showCostlyShot(costliest, 0);
}

/**
 * @param {string} selector
 * @param {string} figure
 * @param {string} note
 */
function showTile(selector, figure, note) {
  one(`${selector} dd`).textContent = figure;
  one(`${selector} .note`).textContent = note;
}

/**
 * @param {Review["costliest"]} costliest
 * @param {number} index
 */
function showCostlyShot(costliest, index) {
  const { board, title, story, remedy } = costliest[index];
  const count = costliest.length;

  drawBoard(one("#costliest .grid"), board);
  one("#place").textContent = `${index + 1} of ${count}`;
  one("#costliest h4").textContent = title;
  one("#story").textContent = story;
  one("#remedy").textContent = `Next time, ${remedy}.`;
  one("#costlier").onclick = () => showCostlyShot(costliest, (index + count - 1) % count);
  one("#cheaper").onclick = () => showCostlyShot(costliest, (index + 1) % count);
}
