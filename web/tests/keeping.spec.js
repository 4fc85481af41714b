// Nothing that a person placed, typed or earned is lost without a question or an undo.

import { expect } from "@playwright/test";
import { BETWEEN_TAPS_MS, PAGE, answerDialog, cellsOf, choose, fire, idle, open, reload, test } from "./support.js";

const LOG = "E5 miss\nF6 hit\n";
const SMALL = { fleet: "3,2", board: "5x5", opponent: "parity-hunt", seed: "1" };

const fleetOf = (page) => page.locator("#editor .ship").evaluateAll((ships) => ships.map((ship) => ship.ariaLabel));
const shotsOf = (page) => page.locator("#enemy .line b:is(.miss, .hit, .sunk, .aimed)");

/** Moves the last ship to wherever it may lie next, and returns the fleet. */
async function placeByHand(page) {
  const dealt = await fleetOf(page);
  await page.locator("#editor .ship").last().focus();
  for (const key of ["Down", "Right", "Up", "Up", "Left", "Left", "Down", "Down"]) {
    await page.keyboard.press(`Arrow${key}`);
    await idle(page);
    const fleet = await fleetOf(page);
    if (String(fleet) !== String(dealt) && !(await page.locator("#misplaced").textContent())) return fleet;
  }
  throw new Error("the ship found no other place");
}

async function adviseOn(page, press, log) {
  await open(page, "#advise");
  await page.locator("#log").fill(log);
  await press("#load-log", page);
}

/** Presses twice on one spot, with the page's answer to the first press in between. */
async function doubleTap(page, hasTouch, selector) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  const tap = () =>
    hasTouch ? page.touchscreen.tap(x + width / 2, y + height / 2) : page.mouse.click(x + width / 2, y + height / 2);

  await withFrozenClock(page, async () => {
    await tap();
    await idle(page);
    await tap();
    await idle(page);
  });
}

/** Stops the page's clock, so that two presses are a double tap however slow the machine is. */
async function withFrozenClock(page, action) {
  await page.waitForTimeout(BETWEEN_TAPS_MS);
  await page.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
  });
  await action();
  await page.evaluate(() => delete performance.now);
  await page.waitForTimeout(BETWEEN_TAPS_MS);
}

test("two tabs keep one game and one log between them", async ({ page, context, press }) => {
  await open(page);
  await choose(page, SMALL);
  const other = await context.newPage();
  await open(other, "#advise");

  await page.bringToFront();
  await press("#start");
  await fire(page, ["A1", "B2"]);
  await other.bringToFront();
  await press('#answers [value$="miss"]', other);
  const log = await other.locator("#log").inputValue();

  await press('nav [href="#play"]', other);
  await expect(shotsOf(other)).toHaveCount(2);
  await fire(other, ["C3"]);
  await page.bringToFront();
  await expect(shotsOf(page)).toHaveCount(3);
  await idle(page);
  await fire(page, ["D4"]);

  await reload(other);
  await expect(shotsOf(other)).toHaveCount(4);
  await open(page, "#advise");
  await expect(page.locator("#log")).toHaveValue(log);
});

test("a tab that has missed another's moves does not write over them", async ({ page, press }) => {
  await open(page);
  await choose(page, SMALL);
  await press("#start");
  // A page hears nothing of its own writes, so this is a change that it has missed.
  await page.evaluate(() => {
    const stored = JSON.parse(localStorage.getItem("bship-bench"));
    stored.match.games[0].shots = ["A1", "B2", "C3"];
    localStorage.setItem("bship-bench", JSON.stringify(stored));
  });
  await fire(page, ["E5"]);
  await expect(page.locator("#notice")).toContainText("another tab");
  await expect(shotsOf(page)).toHaveCount(3);
  await reload(page);
  await expect(shotsOf(page)).toHaveCount(3);
});

test("a store that cannot be opened is named, and stays until the person plays", async ({ page }) => {
  await open(page);
  const settings = { board: "10x10", fleet: "5,4", touching: "any", reveal: "length", turns: "alternate", salvo: "" };
  const match = {
    settings: { ...settings, opponent: "gone", placement: "uniform", seed: "1" },
    games: [],
    draft: null,
  };
  const stores = {
    "another version": '{"version": 99}',
    "could not be read": "{",
    "cannot be continued": JSON.stringify({ version: 1, match }),
  };
  for (const [notice, text] of Object.entries(stores)) {
    await page.evaluate((value) => localStorage.setItem("bship-bench", value), text);
    await reload(page);
    await expect(page.locator("#notice")).toContainText(notice);
    await expect(page.locator("#editor .ship")).toHaveCount(5);
    expect(await page.evaluate(() => localStorage.getItem("bship-bench"))).toBe(text);
  }
});

test("a fleet that was placed by hand outlasts other settings, a reload and Shuffle", async ({ page, press }) => {
  await open(page);
  await choose(page, { seed: "1" });
  const fleet = await placeByHand(page);

  await press('label:has([value="russian"]):visible');
  await expect(page.locator("#editor .ship")).toHaveCount(10);
  await reload(page);
  await press('label:has([value="classic"]):visible');
  expect(await fleetOf(page)).toEqual(fleet);

  await press("#shuffle");
  expect(await fleetOf(page)).not.toEqual(fleet);
  await press("#undo-placing");
  expect(await fleetOf(page)).toEqual(fleet);

  const places = (selector) => page.locator(selector).evaluateAll((ships) => ships.map((ship) => ship.style.cssText));
  const placed = await places("#editor .ship");
  await page.locator("#play-form summary").click();
  await page.locator("[name=seed]").fill("2");
  await press("#start");
  expect(await places("#own .ship")).toEqual(placed);
});

test("after a game, New match asks first and comes last, and Next game can be undone", async ({ page, press }) => {
  await open(page);
  await choose(page, SMALL);
  await press("#start");
  await fire(page, cellsOf(5));
  const score = await page.locator("#battle .score").textContent();

  await page.keyboard.press("Tab");
  await expect(page.locator("#next-game")).toBeFocused();
  const question = answerDialog(page, false);
  await press("#battle .new-match");
  expect(await question).toContain("score");
  await expect(page.locator("#review")).toBeVisible();

  await press("#next-game");
  await press("#undo-placing");
  await expect(page.locator("#review dl")).toBeVisible();
  await expect(page.locator("#battle .score")).toHaveText(score);
});

test("a double tap or a double Enter on Start fires no shot", async ({ page, hasTouch, press }) => {
  await open(page);
  // Wherever the button is, a cell then lies under it.
  await page.addStyleTag({ content: "#enemy [data-cell=A1] { position: fixed; inset: 0; width: auto; height: auto }" });
  await page.addStyleTag({ content: "#enemy .board { container-type: normal }" });
  await doubleTap(page, hasTouch, "#start");
  await expect(page.locator("#battle")).toBeVisible();
  await expect(shotsOf(page)).toHaveCount(0);

  await reload(page);
  void answerDialog(page, true);
  await press("#battle .new-match");
  await page.locator("#start").focus();
  await withFrozenClock(page, async () => {
    for (let count = 0; count < 2; count++) {
      await page.keyboard.press("Enter");
      await idle(page);
    }
  });
  await expect(shotsOf(page)).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect(shotsOf(page)).toHaveCount(1);
});

test("a double tap in the adviser counts once", async ({ page, hasTouch, press }) => {
  await adviseOn(page, press, LOG);
  await doubleTap(page, hasTouch, '#answers [value$="miss"]');
  await expect(page.locator("#log")).toHaveValue(/^E5 miss\nF6 hit\n\w+ miss\n$/);
  await doubleTap(page, hasTouch, "#undo");
  await expect(page.locator("#log")).toHaveValue(LOG);
});

test("pasted text stays until it is used or discarded", async ({ page, press }) => {
  await open(page, "#advise");
  const russian = "A1 sunk\nC5 miss";
  await page.locator("#log").fill(russian);
  await press("#desk [data-cell=J10]");
  await press('label:has([value="russian"]):visible');
  await reload(page);
  await expect(page.locator("#log")).toHaveValue(russian);
  await press("#load-log");
  await expect(page.locator("#log")).toHaveValue(`${russian}\n`);

  await page.locator("#log").fill("nonsense");
  await press("#discard-log");
  await expect(page.locator("#log")).toHaveValue(`${russian}\n`);
});

test("no log takes the place of the game's shots unasked", async ({ page, press }) => {
  await adviseOn(page, press, LOG);
  const marks = page.locator("#desk .line b:is(.miss, .hit)");
  for (const empty of ["", "# nothing"]) {
    await page.locator("#log").fill(empty);
    await press("#load-log");
    await expect(page.locator("#log-fault")).toContainText("no shots");
  }

  await page.locator("#log").fill("A1 miss");
  void answerDialog(page, false);
  await press("#load-log");
  await expect(marks).toHaveCount(2);
  void answerDialog(page, true);
  await press("#load-log");
  await expect(marks).toHaveCount(1);
});

test("the adviser takes no input until its stored log is shown", async ({ page, press }) => {
  await adviseOn(page, press, LOG);
  await page.addInitScript(() => {
    window.couldBePressed = false;
    const observer = new MutationObserver(() => {
      const isOffered = document.querySelector("#advise-form input")?.checkVisibility();
      if (isOffered && !document.querySelector("#desk .miss")) window.couldBePressed = true;
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true });
  });
  await page.goto("about:blank");
  await page.goto(`${PAGE}#advise`);
  await page.getByLabel("A person").click();
  await idle(page);
  expect(await page.evaluate(() => window.couldBePressed)).toBe(false);
  await reload(page);
  await expect(page.locator("#log")).toHaveValue(LOG);
});
