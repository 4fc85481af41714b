import { expect } from "@playwright/test";
import { csvRows, reportAddress } from "./pages.js";
import { test } from "./support.js";

test("a replay's board and buttons are in sight, and stay put", async ({ page, press }) => {
  await page.goto(reportAddress("replay"));
  await expect(page.locator(".play")).toBeInViewport({ ratio: 1 });
  const place = await page.locator(".next").boundingBox();
  for (let shot = 0; shot < 5; shot++) {
    // A locator's click may scroll the page first, which a finger does not.
    await page.mouse.click(place.x + place.width / 2, place.y + place.height / 2);
    expect(await page.locator(".next").boundingBox()).toEqual(place);
  }
  await expect(page.locator(".caption")).toContainText(/Shot [56] of/);
  await page.keyboard.press("Space");
  await expect(page.locator(".play")).toHaveText("Pause");
  await press(".shots tbody tr >> nth=20");
  await expect(page.locator(".caption")).toContainText("Shot 21 of");
  await expect(page.locator(".sea")).toBeInViewport({ ratio: 0.99 });
});

/** Reads the learning charts as a person would: each point by the numbers on its axes. */
function drawnLearningPoints() {
  const points = [];
  for (const chart of document.querySelectorAll("#learning .chart")) {
    const axis = (selector, attribute, scale) => {
      const ticks = [...chart.querySelectorAll(selector)].filter((text) => /^\d+$/.test(text.textContent));
      const places = [ticks[0], ticks.at(-1)].map((tick) => parseFloat(tick.getAttribute(attribute)));
      const values = [ticks[0], ticks.at(-1)].map((tick) => scale(Number(tick.textContent)));
      return (place) => values[0] + ((place - places[0]) * (values[1] - values[0])) / (places[1] - places[0]);
    };
    const logGameAt = axis("[text-anchor=middle]", "x", Math.log);
    const shotsAt = axis("[text-anchor=end]", "y", (shots) => shots);

    for (const entry of chart.parentElement.previousElementSibling.children) {
      const colour = entry.querySelector("polyline").getAttribute("stroke");
      const band = [...chart.querySelector(`polygon[fill="${colour}"]`).points];
      for (const [index, { x, y }] of [...chart.querySelector(`polyline[stroke="${colour}"]`).points].entries()) {
        points.push({
          strategy: entry.textContent,
          game: Math.round(Math.exp(logGameAt(x))),
          mean: shotsAt(y),
          ci_high: shotsAt(band[index].y),
          ci_low: shotsAt(band.at(-1 - index).y),
        });
      }
    }
  }
  return points;
}

test("a long match's charts draw every strategy, with the figures of learning.csv", async ({ page }) => {
  await page.goto(reportAddress("long match"));
  const drawn = await page.evaluate(drawnLearningPoints);
  const rows = new Map(csvRows("long-match/learning.csv").map((row) => [`${row.strategy} ${row.game_in_match}`, row]));

  for (const game of [1, 200]) expect(drawn.filter((point) => point.game === game)).toHaveLength(20);
  const errors = drawn.flatMap((point) => {
    const row = rows.get(`${point.strategy} ${point.game}`);
    // The chart ends at no shots.
    return ["mean", "ci_low", "ci_high"].map((column) => Math.abs(point[column] - Math.max(0, row[column])));
  });
  expect(Math.max(...errors)).toBeLessThan(0.05);
});

test("no two curves of a comparison look alike", async ({ page }) => {
  await page.goto(reportAddress("crowded comparison"));
  const looks = await page.locator("#cumulative .key .curve").evaluateAll((curves) => {
    const styles = curves.map((curve) => getComputedStyle(curve));
    return styles.map((style) => `${style.stroke} ${style.strokeDasharray} ${style.strokeWidth}`);
  });
  expect(new Set(looks).size).toBe(40);
});

test("a duel has no wreck before its first shot, and the player that was asked for on the left", async ({ page }) => {
  await page.goto(reportAddress("large duel"));
  await expect(page.locator("figcaption").first()).toHaveText("Shots by adjacency-tactics");
  const wrecks = await page.locator(".wreck").count();
  expect(wrecks).toBeGreaterThanOrEqual(5);
  expect((await page.locator(".line b").first().boundingBox()).width).toBeGreaterThan(11);

  await page.keyboard.press("Home");
  await expect(page.locator(".wreck")).toHaveCount(0);
  await page.keyboard.press("End");
  await expect(page.locator(".wreck")).toHaveCount(wrecks);
});

test("an entrant sees the advice first, and its own shots on the left of each duel", async ({ page, press }) => {
  await page.goto(reportAddress("entrant"));
  await expect(page.locator("#advice .advice")).toBeInViewport({ ratio: 1 });
  await expect(page.locator("#advice dt")).toHaveText(["The planner", "A cost", "The gap"]);

  const leftSides = await page.locator(".sides figure:first-child figcaption").allTextContents();
  expect(leftSides.length).toBeGreaterThan(1);
  expect(new Set(leftSides)).toEqual(new Set(["Shots by ben"]));

  await press(".duel .board >> nth=-1");
  await page.keyboard.press("Home");
  await expect(page.locator(".duel .caption").last()).toHaveText("Before the first shot.");
  await expect(page.locator(".duel .caption").first()).not.toHaveText("Before the first shot.");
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
  test.skip(({ browserName }) => browserName === "firefox", "Playwright cannot turn scripts off in a stock Firefox");

  test("a replay shows its end and its shots", async ({ page }) => {
    await page.goto(reportAddress("replay"));
    await expect(page.locator(".line b.hit, .line b.sunk")).toHaveCount(17);
    await expect(page.locator(".shots tbody tr").first()).toBeVisible();
    await expect(page.locator(".play")).toBeHidden();
  });
});
