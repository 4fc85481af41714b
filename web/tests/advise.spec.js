import { expect } from "@playwright/test";
import { PAGE, expectReadable, idle, test } from "./support.js";

test.beforeEach(async ({ page }) => {
  await page.goto(`${PAGE}#advise`);
  await idle(page);
});

test("taps make a log that gets the command's advice, and that outlasts a reload", async ({ page, press, command }) => {
  for (const line of ["E5 miss", "F6 hit", "F7 miss", "A1 hit"]) {
    await press(`#desk [data-cell=${line.slice(0, 2)}]`);
    await press(`#answers [value="${line}"]`);
    await idle(page);
  }
  await press("#undo");
  await idle(page);
  await page.reload();
  const log = "E5 miss\nF6 hit\nF7 miss\n";
  await expect(page.locator("#log")).toHaveValue(log);
  const { planner, layouts } = JSON.parse(command(["advise", "-", "--json"], log));
  await expect(page.locator("#advice")).toContainText(`Fire at ${planner}:`);
  await expect(page.locator("#likeliest")).toContainText(BigInt(layouts).toLocaleString("en"));
  await expectReadable(page, "advise");
});

test("an answer that cannot be true is caught, and changes nothing", async ({ page, press }) => {
  await page.locator("#log").fill("My game\nb1, Miss\n\na2, Miss");
  await press("#load-log");
  await idle(page);
  await press("#desk [data-cell=A1]");
  await press('#answers [value="A1 hit"]');
  await expect(page.locator("#untrue")).toContainText("fits no layout");
  await expect(page.locator("#log")).toHaveValue("B1 miss\nA2 miss\n");

  await page.locator("#log").fill("<img src=x> miss\nB1 miss\nB1 hit");
  await press("#load-log");
  await expect(page.locator("#log-fault")).toContainText("Line 3");
});

test("a person's habits make the corners likelier", async ({ page }) => {
  const corner = async () => Number(await page.locator("#desk [data-cell=A1]").textContent());
  expect(await corner()).toBe(8);
  await page.getByLabel("A person").check();
  await idle(page);
  expect(await corner()).toBeGreaterThan(12);
});
