// What a release's page stored. The file is never written again.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { PAGE, idle, repository, test } from "./support.js";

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
