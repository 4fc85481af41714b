import { expect } from "@playwright/test";
import { reportAddress } from "./pages.js";
import { test } from "./support.js";

test("a replay's board and buttons are in sight, and stay put", async ({ page, press }) => {
  await page.goto(reportAddress("replay"));
  await expect(page.locator(".play")).toBeInViewport({ ratio: 1 });
  const place = await page.locator(".next").boundingBox();
  for (let shot = 0; shot < 5; shot++) {
    await press(".next");
    expect(await page.locator(".next").boundingBox()).toEqual(place);
  }
  await page.keyboard.press("Space");
  await expect(page.locator(".play")).toHaveText("Pause");
  await press(".shots tbody tr >> nth=20");
  await expect(page.locator(".caption")).toContainText("Shot 21 of");
  await expect(page.locator(".sea")).toBeInViewport({ ratio: 0.99 });
});

test("a contest's search finds an entrant, through a reload", async ({ page }) => {
  await page.goto(reportAddress("contest"));
  await page.getByRole("searchbox").fill("Byron, Ada");
  await page.reload();
  await expect(page.locator("#standings tbody th:visible")).toHaveText(["ada-byron"]);
  await page.getByRole("searchbox").fill("nobody");
  await expect(page.locator("#search")).toContainText("No player has that name.");
});

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false });

  test("a replay shows its end and its shots", async ({ page }) => {
    await page.goto(reportAddress("replay"));
    await expect(page.locator(".line b.hit, .line b.sunk")).toHaveCount(17);
    await expect(page.locator(".shots tbody tr").first()).toBeVisible();
    await expect(page.locator(".play")).toBeHidden();
  });
});
