import { expect } from "@playwright/test";
import { choose, open, reload, test } from "./support.js";

test.beforeEach(({ page }) => open(page, "#advise"));

test("taps make a log that gets the command's advice, and that outlasts a reload", async ({ page, press, command }) => {
  for (const line of ["E5 miss", "F6 hit", "F7 miss", "A1 hit"]) {
    await press(`#desk [data-cell=${line.slice(0, 2)}]`);
    await press(`#answers [value="${line}"]`);
  }
  await press("#undo");
  await reload(page);
  const log = "E5 miss\nF6 hit\nF7 miss\n";
  await expect(page.locator("#log")).toHaveValue(log);
  const { planner, layouts } = JSON.parse(command(["advise", "-", "--json"], log));
  await expect(page.locator("#advice")).toContainText(`Fire at ${planner}:`);
  await expect(page.locator("#likeliest")).toContainText(BigInt(layouts).toLocaleString("en"));
});

test("an answer that cannot be true is caught, and changes nothing", async ({ page, press }) => {
  await page.locator("#log").fill("My game\nb1, Miss\n\na2, Miss");
  await press("#load-log");
  await press("#desk [data-cell=A1]");
  await press('#answers [value="A1 hit"]');
  await expect(page.locator("#untrue")).toContainText("fits no layout");
  await expect(page.locator("#log")).toHaveValue("B1 miss\nA2 miss\n");

  await page.locator("#log").fill("<img src=x> miss\nB1 miss\nB1 hit");
  await press("#load-log");
  await expect(page.locator("#log-fault")).toContainText("Line 3");
});

test("a person's habits make the corners likelier", async ({ page, press }) => {
  const corner = async () => Number(await page.locator("#desk [data-cell=A1]").textContent());
  expect(await corner()).toBe(8);
  await press('label:has([value="people"])');
  expect(await corner()).toBeGreaterThan(12);
});

test("a whole salvo is advised before any answer, and stands until its last", async ({ page, press, command }) => {
  await choose(page, { turns: "salvo" });
  const { salvo } = JSON.parse(command(["advise", "-", "--json", "--rules", "salvo"]));
  await expect(page.locator("#advice")).toHaveText(`Fire at ${salvo.join(", ")}`);
  await expect(page.locator("#desk .chosen")).toHaveCount(5);

  await press(`#answers [value="${salvo[0]} hit"]`);
  await reload(page);
  await expect(page.locator("#advice")).toHaveText(`Still to answer: ${salvo.slice(1).join(", ")}`);
  for (const cell of salvo.slice(1)) await press(`#answers [value="${cell} miss"]`);

  await page.locator("#afloat").selectOption("3");
  await expect(page.locator("#advice")).toHaveText(/^Fire at \w+, \w+, \w+$/);
  await press("#undo");
  await expect(page.locator("#advice")).toHaveText(`Still to answer: ${salvo[4]}`);
});
