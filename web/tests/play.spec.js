import { statSync } from "node:fs";
import { expect } from "@playwright/test";
import { answerDialog, cellsOf, choose, fire, open, reload, repository, test } from "./support.js";

const CELLS = cellsOf(10);

test.beforeEach(({ page }) => open(page));

test("the page is one small file", () => {
  expect(statSync(repository("target/battleship.html")).size).toBeLessThan(2_000_000);
});

test("a ship moves by dragging, by a tap and by keys, and a wrong fleet cannot start", async ({ page, press }) => {
  await choose(page, { fleet: "3,2", seed: "1" });
  const [long, short] = [0, 1].map((index) => page.locator("#editor .ship").nth(index));
  for (const [ship, keys] of [
    [long, ["ArrowUp", "ArrowLeft"]],
    [short, ["ArrowDown", "ArrowRight"]],
  ]) {
    await ship.focus();
    if (await ship.evaluate((element) => element.matches(".down"))) await page.keyboard.press("Space");
    for (const key of keys) for (let step = 0; step < 9; step++) await page.keyboard.press(key);
  }
  await expect(long).toHaveAccessibleName("Ship of length 3, A1-C1");
  await expect(short).toHaveAccessibleName("Ship of length 2, I10-J10");
  await press("#editor .line b >> nth=44");
  await expect(short).toHaveAccessibleName("Ship of length 2, E5-F5");

  // `dragTo` may scroll the page in the middle of the drag.
  await page.locator("#editor").evaluate((board) => board.scrollIntoView({ block: "center" }));
  await short.hover({ position: { x: 8, y: 8 } });
  const corner = await page.locator("#editor .line b").first().boundingBox();
  await page.mouse.down();
  await page.mouse.move(corner.x + corner.width / 2, corner.y + corner.height / 2, { steps: 4 });
  await page.mouse.up();
  await expect(page.locator("#misplaced")).toContainText("A1-B1");
  await page.locator("#start").dispatchEvent("click");
  await expect(page.locator("#notice")).toBeVisible();
  await press("#shuffle");
  await expect(page.locator("#misplaced")).toBeEmpty();
});

test("a seed gives the command's game, through a reload, and it ends in a review", async ({ page, press, command }) => {
  await choose(page, { opponent: "planner:effort=deep", seed: "7" });
  await press("#start");
  await press("#enemy [data-cell=A1]");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.locator("#spoken")).toContainText("You fired: A2");
  await press("#heat");
  await expect(page.locator("#enemy [data-cell=E5]")).toHaveAccessibleName(/^E5, \d+%$/);

  await reload(page);
  const shots = await fire(page, CELLS.slice(2));
  const flags = ["play", "--plain", "--opponent", "planner:effort=deep", "--seed", "7"];
  const printed = command(flags, ["random", ...CELLS].join("\n"));
  const commands = [...printed.matchAll(/([A-J]\d+):? (miss|hit|sunk)/g)].map(([, cell, said]) => `${cell} ${said}`);
  expect(shots.length).toBeGreaterThan(30);
  expect(shots).toEqual(commands.slice(4));

  await expect(page.locator("#request")).toContainText("You lose: the Admiral sank your fleet");
  await expect(page.locator("#mistakes dd").first()).toHaveText(/^\+\d+\.\d shots$/);
  await press("#cheaper");
  await expect(page.locator("#place")).toHaveText(/^2 of/);

  await press("#review summary");
  const log = await page.locator("#shot-log").inputValue();
  expect(log).toMatch(/^A1 \w+\nA2 /);
  expect(command(["review", "--log", "-"], log)).toContain("mistakes");
});

test("the mind reader never misses a fleet that it has seen twice", async ({ page, press }) => {
  await choose(page, { fleet: "3,2", board: "6x6", opponent: "adaptive", placement: "evasive", seed: "2" });
  for (const next of ["#next-game", "#next-game", null]) {
    await press("#start");
    await fire(page, cellsOf(6));
    if (!next) break;
    await press(next);
    await press("#same-fleet");
  }
  await expect(page.locator("#battle .score")).toContainText("Game 3");
  await expect(page.locator("#own .line b.miss")).toHaveCount(0);
});

test("slow rules can be left while the engine works, and wrong ones are explained", async ({ page, press }) => {
  await choose(page, { board: "4x4" });
  await expect(page.locator("#play-form .fault")).toContainText("A 5-ship does not fit a 4x4 board");
  await choose(page, { board: "26x26", fleet: "5,4,3,2,".repeat(8).slice(0, -1), opponent: "monte-carlo" });
  await press("#start");
  void answerDialog(page, true);
  await page.evaluate(() => document.querySelectorAll("#enemy [data-cell]").forEach((cell) => cell.click()));
  await press("#battle .new-match");
  await expect(page.locator("#placing")).toBeVisible();
});

test("Shuffle deals the same fleets against every opponent", async ({ page, press }) => {
  const fleet = () => page.locator("#editor .ship").evaluateAll((ships) => ships.map((ship) => ship.ariaLabel));
  await choose(page, { seed: "5" });
  await press("#shuffle");
  const uniform = await fleet();
  await press("#undo-placing");
  await press('label:has([value="learning"])');
  await press("#shuffle");
  expect(await fleet()).toEqual(uniform);
});

test("a salvo's shot can be taken back until the salvo is fired", async ({ page, press }) => {
  await choose(page, { turns: "salvo", salvo: "3", opponent: "parity-hunt", seed: "1" });
  await press("#start");
  for (const cell of ["A1", "B2", "A1"]) await press(`#enemy [data-cell=${cell}]`);
  await expect(page.locator("#request")).toHaveText("Shot 2 of your salvo of 3");
  await fire(page, ["C3", "D4", "E5"]);
  await expect(page.locator("#enemy .latest")).toHaveText(/^You fired: B2 \w+, C3 \w+, D4 \w+\.$/);

  await reload(page);
  await press("#enemy [data-cell=E5]");
  await press("#enemy [data-cell=B2]");
  await expect(page.locator("#spoken")).toContainText("already shot at B2");
  await expect(page.locator("#request")).toHaveText("Shot 1 of your salvo of 3");
});

test("the sound stays off", async ({ page, press }) => {
  await press("#sound");
  await reload(page);
  await expect(page.locator("#sound")).toHaveAttribute("aria-pressed", "false");
});
