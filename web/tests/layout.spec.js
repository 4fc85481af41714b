// On every kind of page, with a wide font, nothing is clipped and nothing moves under a finger.

import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { layoutFaults } from "./layout-faults.js";
import { REPORTS, reportAddress } from "./pages.js";
import { BETWEEN_TAPS_MS, cellsOf, choose, fire, idle, open, test } from "./support.js";

/** Verdana and its free twin are about a sixth wider than most systems' own fonts. */
const WIDE_FONT = ':not(code, pre, kbd, textarea) { font-family: "DejaVu Sans", Verdana, sans-serif !important }';
/** Of a page's many controls of one kind, this many are pressed. */
const MAX_PRESSES = 4;

test.beforeEach(async ({ page }) => {
  await page.addInitScript((css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets.push(sheet);
  }, WIDE_FONT);
});

/** Checks the page as it stands, and leaves its picture in the test's folder. */
async function expectReadable(page, name) {
  expect.soft(await page.evaluate(layoutFaults), name).toEqual([]);
  await page.screenshot({ path: test.info().outputPath(`${name}.png`), fullPage: true, animations: "disabled" });

  // axe is slow, and finds the same in each browser.
  if (test.info().project.use.browserName === "firefox") return;
  const { violations } = await new AxeBuilder({ page }).analyze();
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
  expect.soft(faults, name).toEqual([]);
}

/** The top left corners of what the locators find, in the window. */
async function cornersOf(...locators) {
  const corners = [];
  for (const locator of locators) {
    const boxes = await locator.evaluateAll((found) => found.map((box) => box.getBoundingClientRect().toJSON()));
    corners.push(...boxes.map(({ left, top }) => ({ left, top })));
  }
  return corners;
}

/** Expects an action to move nothing that the locators find. */
async function expectStill(name, locators, action) {
  const before = await cornersOf(...locators);
  await action();
  const after = await cornersOf(...locators);
  const moves = after.map(({ left, top }, index) => Math.hypot(left - before[index].left, top - before[index].top));
  expect.soft(Math.max(...moves), `${name} moved the page, in pixels`).toBeLessThanOrEqual(1);
}

/** Presses where a control is. In Firefox a locator's own click would scroll the page first. */
async function pressInPlace(page, control) {
  const { x, y, width, height } = await control.boundingBox();
  if (test.info().project.use.hasTouch) await page.touchscreen.tap(x + width / 2, y + height / 2);
  else await page.mouse.click(x + width / 2, y + height / 2);
  await idle(page);
}

/** Presses a control, and expects it to stay where it is, with whatever `others` finds. */
async function pressStill(page, control, others) {
  await control.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const name = await control.evaluate((element) => element.outerHTML.slice(0, 80));
  await expectStill(name, others ? [control, page.locator(others)] : [control], () => pressInPlace(page, control));
}

test("the check finds each kind of fault", async ({ page }) => {
  await page.setContent(`
    <p style="width: 200vw">wide</p>
    <p style="width: 2em; overflow: hidden">clipped</p>
    <p style="width: 1em; overflow: auto">1000</p>
    <button style="width: 2em">spilling</button>
    <p>under <span style="margin-left: -2em">over</span></p>`);
  const faults = (await page.evaluate(layoutFaults)).join();
  for (const fault of ["wider than the window", "is cut off", "another number", "spills out", "lies on"]) {
    expect(faults).toContain(fault);
  }
});

for (const name of Object.keys(REPORTS)) {
  test(`the ${name} page`, async ({ page }) => {
    await page.goto(reportAddress(name));
    await expectReadable(page, name);

    // No page can keep its place when it is scrolled to its end and a fold makes it shorter.
    await page.addStyleTag({ content: "html { padding-bottom: 100vh }" });
    for (const kind of ["button", "label:has(input:not([type=range]))", "summary"]) {
      const controls = await page.locator(`:is(${kind}):visible:not(:disabled, .play)`).elementHandles();
      for (const [index, handle] of controls.slice(0, MAX_PRESSES).entries()) {
        await handle.evaluate((element, mark) => (element.dataset.pressed = mark), `${kind} ${index}`);
        const control = page.locator(`[data-pressed="${kind} ${index}"]:visible`);
        if ((await control.count()) > 0) await pressStill(page, control);
      }
    }
    expect.soft(await page.evaluate(layoutFaults), "after pressing its controls").toEqual([]);
  });
}

test("the game's first screen", async ({ page }) => {
  await open(page);
  await choose(page, { seed: "1" });
  await expectReadable(page, "placing");

  for (const control of ["#shuffle", "#undo-placing", "#shuffle"]) {
    await pressStill(page, page.locator(control), "#editor, #start");
  }
  await choose(page, { touching: "none" });
  for (const choice of ["Russian", "Salvo", "Mind reader", "Classic"]) {
    await pressStill(page, page.locator("#play-form label", { hasText: choice }).first());
  }
});

for (const turns of ["again-on-hit", "salvo"]) {
  test(`a game by turns of ${turns}, to its review and the next game`, async ({ page, press }) => {
    await open(page);
    await choose(page, { opponent: "adaptive", placement: "evasive", turns, seed: "3" });
    await press("#start");
    await expect(page.locator("#enemy .sea")).toBeInViewport({ ratio: 0.99 });

    const cells = cellsOf(10);
    const fixed = [page.locator("#battle :is(.sea, button):visible")];
    for (const cell of cells.slice(0, 16)) await expectStill(cell, fixed, () => fire(page, [cell]));
    await pressStill(page, page.locator("#heat"), ".sea:visible");
    await expectReadable(page, "battle");

    await fire(page, cells.slice(16));
    await pressStill(page, page.locator("#review summary"));
    for (let step = 0; step < 3; step++) await pressStill(page, page.locator("#cheaper"), "#costliest .sea");
    await expectReadable(page, "review");

    await press("#next-game");
    await expectReadable(page, "next game");
  });
}

test("a game on the largest board", async ({ page, press }) => {
  await open(page);
  await choose(page, { board: "26x26", opponent: "parity-hunt", seed: "1" });
  expect.soft(await page.evaluate(layoutFaults)).toEqual([]);
  await press("#start");
  await fire(page, ["A1", "B2"]);
  await page.screenshot({ path: test.info().outputPath("large.png"), fullPage: true });
  expect.soft(await page.evaluate(layoutFaults)).toEqual([]);
});

for (const [name, settings] of Object.entries({ single: { reveal: "cells" }, salvo: { turns: "salvo" } })) {
  test(`the adviser, for ${name} shots`, async ({ page }) => {
    await open(page, "#advise");
    await choose(page, settings);
    await page.evaluate(() => scrollTo(0, 0));
    await expect(page.locator("#answers button").first()).toBeInViewport({ ratio: 0.99 });

    const fixed = [page.locator("#desk .sea, #undo, #answers button:nth-child(-n + 2)")];
    for (const answer of ["miss", "miss", "miss", "miss", "hit", "hit"]) {
      await page.waitForTimeout(BETWEEN_TAPS_MS);
      await expectStill(answer, fixed, () => pressInPlace(page, page.locator(`#answers [value$=${answer}]`)));
    }
    await expectReadable(page, "adviser");

    for (const choice of ["A person", "Salvo", "Classic"]) {
      await pressStill(page, page.locator("#advise-form label", { hasText: choice }).first());
    }
  });
}
