import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as plainTest, expect } from "@playwright/test";

export const repository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const PAGE = new URL("../../target/battleship.html", import.meta.url).href;
export const COMMAND = repository("target/debug/bship-bench");

/** The page takes two presses of one control for a double tap unless they are this far apart. */
export const BETWEEN_TAPS_MS = 450;

export const test = plainTest.extend({
  // No page may fail in the console, or ask for anything but itself.
  page: async ({ page }, use) => {
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") complaints.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) complaints.push(request.url());
    });
    await use(page);
    expect(complaints).toEqual([]);
  },

  /** Taps or clicks as a person would, with no double tap, and waits until the page has answered. */
  press: async ({ page, hasTouch }, use) => {
    await use(async (selector, tab = page) => {
      await tab.waitForTimeout(BETWEEN_TAPS_MS);
      await tab.locator(selector)[hasTouch ? "tap" : "click"]();
      await idle(tab);
    });
  },

  /** Runs the command in the test's own folder. */
  command: async ({ page: _ }, use, { outputDir: cwd }) => {
    mkdirSync(cwd, { recursive: true });
    await use((words, input = "") => execFileSync(COMMAND, words, { cwd, input, encoding: "utf8", stdio: "pipe" }));
  },
});

export async function idle(page) {
  await page.waitForFunction(() => !document.querySelector("#loading:not([hidden]), [data-busy], [inert]"));
}

/** Opens the game, or with `#advise` the adviser. */
export async function open(page, mode = "") {
  await page.goto(PAGE + mode);
  await page.locator(mode ? "#advising" : "#placing:not([hidden]), #battle:not([hidden])").waitFor();
  await idle(page);
}

export async function reload(page) {
  await page.reload();
  await idle(page);
}

/** Sets fields under "More choices", in the form that is on the screen. */
export async function choose(page, settings) {
  const form = page.locator("form:visible");
  await form.locator("details").evaluate((details) => (details.open = true));
  for (const [name, value] of Object.entries(settings)) {
    const field = form.locator(`[name=${name}]`);
    // Firefox reports no change when a script fills a field and leaves it, so the event is sent here.
    await field.evaluate((element, text) => {
      element.value = text;
      element.dispatchEvent(new Event("change", { bubbles: true }));
    }, value);
    await idle(page);
  }
}

/** A square board's cells, column by column. */
export function cellsOf(side) {
  const columns = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ".slice(0, side)];
  return columns.flatMap((column) => columns.map((_, row) => column + (row + 1)));
}

/** Fires at the cells until the game is over, and returns both sides' shots. */
export function fire(page, cells) {
  return page.evaluate(async (targets) => {
    const shots = [];
    for (const cell of targets) {
      document.querySelector(`#enemy [data-cell=${cell}]`).click();
      while (document.querySelector("[data-busy]")) await new Promise((resolve) => setTimeout(resolve, 10));

      const news = [...document.querySelectorAll(".latest")].map((line) => line.textContent).join();
      shots.push(...(news.match(/[A-Z]\d+ (miss|hit|sunk)/g) ?? []));
      if (!document.querySelector("#review").hidden) break;
    }
    return shots;
  }, cells);
}

/** Answers the next question that the page asks, and resolves to its text. */
export function answerDialog(page, isYes) {
  return new Promise((resolve) => {
    page.once("dialog", async (dialog) => {
      await (isYes ? dialog.accept() : dialog.dismiss());
      resolve(dialog.message());
    });
  });
}
