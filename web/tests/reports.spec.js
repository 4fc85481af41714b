import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { expectReadable, repository, test } from "./support.js";

const SMALL = "--board 6x6 --fleet 3,2";
const RUN = `--strategies random,hunt,density,exact ${SMALL} --games 200 --luck-adjusted --out run`;
const CUP = `tournament --players random,hunt,density@edges ${SMALL} --games 20 --out run`;

/** By name: the commands that make each page, and where they leave it. */
const PAGES = {
  run: [[RUN], "run/report.html"],
  match: [
    [`--strategies adaptive,density --placement evasive ${SMALL} --match 5 --games 50 --out run`],
    "run/report.html",
  ],
  tournament: [[CUP], "run/report.html"],
  comparison: [[RUN, "compare run run --pair hunt=density --html page.html"], "page.html"],
  review: [[RUN, "review run --strategy hunt --html page.html"], "page.html"],
  replay: [["--strategies hunt --games 1 --out run", "replay run --html page.html"], "page.html"],
  duel: [[CUP, "replay run --player random --opponent density@edges --html page.html"], "page.html"],
};

const open = (page, file) => page.goto(pathToFileURL(test.info().outputPath(file)).href);

for (const [name, [calls, file]] of Object.entries(PAGES)) {
  test(`the ${name} page is readable`, async ({ page, command }) => {
    for (const call of calls) command(call.split(" "));
    await open(page, file);
    await expectReadable(page, name);
  });
}

test("a contest's pages are readable", async ({ page, command }) => {
  const flags = `${SMALL} --players random --games 10 --seed 1 --no-sandbox --out term`;
  command(["contest", repository("examples/class"), ...flags.split(" ")]);
  for (const folder of ["public", "entrants/ben", "entrants/flo"]) {
    await open(page, `term/${folder}/report.html`);
    await expectReadable(page, folder.replace("/", "-"));
  }

  await open(page, "term/public/report.html");
  await page.getByRole("searchbox").fill("Byron, Ada");
  await page.reload();
  await expect(page.locator("#standings tbody th:visible")).toHaveText(["ada-byron"]);
  await page.getByRole("searchbox").fill("nobody");
  await expect(page.locator("#search")).toContainText("No player has that name.");
});

test("a replay's board and buttons are in sight, and stay put", async ({ page, press, command }) => {
  for (const call of PAGES.replay[0]) command(call.split(" "));
  await open(page, "page.html");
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

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false });

  test("a replay shows its end and its shots", async ({ page, command }) => {
    for (const call of PAGES.replay[0]) command(call.split(" "));
    await open(page, "page.html");
    await expect(page.locator(".line b.hit, .line b.sunk")).toHaveCount(17);
    await expect(page.locator(".shots tbody tr").first()).toBeVisible();
    await expect(page.locator(".play")).toBeHidden();
  });
});
