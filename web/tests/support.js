import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { test as plainTest, expect } from "@playwright/test";

export const repository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const PAGE = new URL("../../target/battleship.html", import.meta.url).href;

export const test = plainTest.extend({
  // No page may fail in the console, or ask for anything but itself.
  page: async ({ page }, use) => {
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("request", (request) => {
      if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) complaints.push(request.url());
    });
    await use(page);
    expect(complaints).toEqual([]);
  },
  /** Taps on the phone, and clicks on the laptop. */
  press: ({ page, hasTouch }, use) => use((selector) => page.locator(selector)[hasTouch ? "tap" : "click"]()),
  /** Runs the command in the test's own folder. */
  command: async ({ page: _ }, use, { outputDir: cwd }) => {
    mkdirSync(cwd, { recursive: true });
    const program = repository("target/debug/bship-bench");
    await use((words, input = "") => execFileSync(program, words, { cwd, input, encoding: "utf8", stdio: "pipe" }));
  },
});

export async function idle(page) {
  await expect(page.locator("#loading")).toBeHidden();
  await expect(page.locator("[data-busy]")).toHaveCount(0);
}

/** The page is no wider than the window, and passes axe's rules. Its picture stays in the test's folder. */
export async function expectReadable(page, name) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), name).toBeLessThanOrEqual(0);
  await page.screenshot({ path: test.info().outputPath(`${name}.png`), fullPage: true, animations: "disabled" });
  const { violations } = await new AxeBuilder({ page }).analyze();
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
  expect.soft(faults, name).toEqual([]);
}
