import { drawBoard } from "./board.js";
import { all, one } from "./dom.js";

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
  const mean = planner.reduce((sum, game) => sum + game) / planner.length;
  const spread = `from ${Math.min(...planner)} to ${Math.max(...planner)} in ${planner.length} tries`;
  const isEven = Math.abs(luck) < 0.05;
  const tiles = {
    fired: [
      `${shots} ${shots === 1 ? "shot" : "shots"}`,
      `${isSunk ? "to sink" : "without sinking"} the fleet; par is ${par.toFixed(0)}`,
    ],
    mistakes: [`+${mistakes.toFixed(1)} shots`, "beside the planner's choices"],
    luck: isEven
      ? ["Even", "it neither helped nor hurt"]
      : [
          `${luck < 0 ? "−" : "+"}${Math.abs(luck).toFixed(1)} shots`,
          luck < 0 ? "saved by good luck" : "added by bad luck",
        ],
    planner: [`${mean.toFixed(0)} shots`, `on this very fleet${planner.length > 1 ? `, ${spread}` : ""}`],
  };
  for (const [name, texts] of Object.entries(tiles)) {
    all(`#${name} dd`).forEach((element, index) => (element.textContent = texts[index]));
  }
  if (costliest.length > 0) showCostlyShot(costliest, 0);
}

/**
 * @param {Review["costliest"]} costliest
 * @param {number} index
 */
function showCostlyShot(costliest, index) {
  const [{ board, title, story, remedy }, count] = [costliest[index], costliest.length];
  drawBoard(one("#costliest .grid"), board);
  one("#place").textContent = `${index + 1} of ${count}`;
  one("#costliest h4").textContent = title;
  one("#story").textContent = story;
  one("#remedy").textContent = `Next time, ${remedy}.`;
  one("#costlier").onclick = () => showCostlyShot(costliest, (index + count - 1) % count);
  one("#cheaper").onclick = () => showCostlyShot(costliest, (index + 1) % count);
}
