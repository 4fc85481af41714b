// What a release's page stored. The file is never written again.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { PAGE, cellsOf, choose, fire, idle, open, reload, repository, test } from "./support.js";

test("the match and the advice that 0.1.1 stored go on where they were", async ({ page }) => {
  await page.goto(PAGE);
  await idle(page);
  const stored = readFileSync(repository("web/tests/stored-0.1.1.json"), "utf8");
  await page.evaluate((text) => localStorage.setItem("bship-bench", text), stored);
  await page.reload();
  await expect(page.locator("#battle .score")).toHaveText("Game 2 · you 0, computer 1");
  await expect(page.locator(".latest")).toHaveText(["You fired: D4 miss.", "The computer fired: C4 miss."]);
  await expect(page.locator("#heat")).toHaveAttribute("aria-pressed", "true");

  await page.goto(`${PAGE}#advise`);
  await expect(page.locator("#log")).toHaveValue("E5 miss\nF6 hit\nF7 miss\n");
  await expect(page.locator("#advice")).toContainText("Fire at G6:");
});

test("where the browser denies storage, a game lasts until the page is closed", async ({ page, press }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    });
  });
  await open(page);
  await choose(page, { board: "5x5", fleet: "3,2", seed: "1" });
  await press("#start");
  await fire(page, cellsOf(5));
  await press("#next-game");
  await press("#start");
  await expect(page.locator("#battle .score")).toContainText("Game 2");

  await reload(page);
  await expect(page.locator("#placing")).toBeVisible();
  await expect(page.locator("#match")).toBeHidden();
});
