import { statSync } from "node:fs";
import { expect } from "@playwright/test";
import { PAGE, expectReadable, idle, repository, test } from "./support.js";

const CELLS = [..."ABCDEFGHIJ"].flatMap((column) => Array.from({ length: 10 }, (_, row) => column + (row + 1)));

async function choose(page, settings) {
  await page.goto(PAGE);
  await idle(page);
  await page.locator("#play-form summary").click();
  for (const [name, value] of Object.entries(settings)) {
    const field = page.locator(`#play-form [name=${name}]`);
    if (await field.evaluate((it) => it.matches("select"))) await field.selectOption(value);
    else await field.fill(value).then(() => field.blur());
    await idle(page);
  }
}

/** Fires until the game is over, and returns each side's shots. */
async function fire(page, cells) {
  const shots = [];
  for (const cell of cells) {
    await page.locator(`#enemy [data-cell=${cell}]`).dispatchEvent("click");
    await page.waitForFunction(() => !document.querySelector("[data-busy]"));
    shots.push(...((await page.locator(".latest").allTextContents()).join().match(/[A-Z]\d+ (miss|hit|sunk)/g) ?? []));
    if (await page.locator("#review").isVisible()) break;
  }
  return shots;
}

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
    if (await ship.evaluate((it) => it.matches(".down"))) await page.keyboard.press("Space");
    for (const key of keys) for (let step = 0; step < 9; step++) await page.keyboard.press(key);
  }
  await expect(long).toHaveAccessibleName("Ship of 3, A1-C1");
  await expect(short).toHaveAccessibleName("Ship of 2, I10-J10");
  await press("#editor .line b >> nth=44");
  await expect(short).toHaveAccessibleName("Ship of 2, E5-F5");

  await short.dragTo(page.locator("#editor .line b").first(), { sourcePosition: { x: 8, y: 8 }, force: true });
  await expect(page.locator("#misplaced")).toContainText("A1-B1");
  await expectReadable(page, "placing");
  await page.locator("#start").dispatchEvent("click");
  await expect(page.locator("#notice")).toBeVisible();
  await press("#shuffle");
  await expect(page.locator("#misplaced")).toBeEmpty();
});

test("a seed gives the command's game, through a reload, and it ends in a review", async ({ page, press, command }) => {
  await choose(page, { opponent: "planner:effort=deep", seed: "7" });
  await press("#start");
  await idle(page);
  await press("#enemy [data-cell=A1]");
  await idle(page);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.locator("#spoken")).toContainText("You fired: A2");
  await press("#heat");
  await expect(page.locator("#enemy [data-cell=E5]")).toHaveAccessibleName(/^E5, \d+%$/);
  await expectReadable(page, "battle");

  await page.reload();
  await idle(page);
  const shots = await fire(page, CELLS.slice(2));
  const flags = ["play", "--plain", "--opponent", "planner:effort=deep", "--seed", "7"];
  const printed = command(flags, ["random", ...CELLS].join("\n"));
  const commands = [...printed.matchAll(/([A-J]\d+):? (miss|hit|sunk)/g)].map(([, cell, said]) => `${cell} ${said}`);
  expect(shots.length).toBeGreaterThan(30);
  expect(shots).toEqual(commands.slice(4));

  await expect(page.locator("#request")).toContainText("You lose");
  await expect(page.locator("#mistakes dd").first()).toHaveText(/^\+\d+\.\d shots$/);
  await press("#cheaper");
  await expect(page.locator("#place")).toHaveText(/^2 of/);
  await expectReadable(page, "review");
});

test("the mind reader never misses a fleet that it has seen twice", async ({ page, press }) => {
  await choose(page, { fleet: "3,2", board: "6x6", opponent: "adaptive", placement: "evasive", seed: "2" });
  const cells = CELLS.filter((cell) => /^[A-F][1-6]$/.test(cell));
  for (const next of ["#next-game", "#next-game", null]) {
    await press("#start");
    await idle(page);
    await fire(page, cells);
    if (!next) break;
    await press(next);
    await press("#same-fleet");
    await idle(page);
  }
  await expect(page.locator("#battle .score")).toContainText("Game 3");
  await expect(page.locator("#own .line b.miss")).toHaveCount(0);
});

test("slow rules can be left while the engine works, and wrong ones are explained", async ({ page, press }) => {
  await choose(page, { board: "4x4" });
  await expect(page.locator("#play-form .fault")).toContainText("A 5-ship does not fit a 4x4 board");
  await choose(page, { board: "26x26", fleet: "5,4,3,2,".repeat(8).slice(0, -1), opponent: "monte-carlo" });
  await press("#start");
  await idle(page);
  page.on("dialog", (dialog) => dialog.accept());
  await page.evaluate(() => document.querySelectorAll("#enemy [data-cell]").forEach((cell) => cell.click()));
  await press("#battle .new-match");
  await expect(page.locator("#placing")).toBeVisible();
});

test("the sound stays off, and a store of another version is named", async ({ page, press }) => {
  await choose(page, {});
  await press("#sound");
  await page.reload();
  await expect(page.locator("#sound")).toHaveAttribute("aria-pressed", "false");
  await idle(page);
  await page.evaluate(() => localStorage.setItem("bship-bench", '{"version": 99}'));
  await page.reload();
  await expect(page.locator("#notice")).toContainText("another version");
});
