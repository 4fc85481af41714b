import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

/** A program's path. A missing one fails only the tests that launch it. */
function installed(program) {
  return execFileSync("sh", ["-c", `command -v ${program} || echo ${program}`], { encoding: "utf8" }).trim();
}

// Both are stock browsers. Playwright drives Firefox by WebDriver BiDi, with commands that ESR 140 lacks.
const chromium = { launchOptions: { executablePath: installed("chromium"), args: ["--disable-quic"] } };
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: installed("firefox") },
};
const phone = { viewport: { width: 375, height: 667 }, colorScheme: "dark" };
const laptop = { viewport: { width: 1280, height: 800 }, colorScheme: "light" };

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/web-tests",
  globalSetup: "./tests/pages.js",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  workers: 2,
  // A test that passes only at its second try is listed as flaky.
  retries: 1,
  fullyParallel: true,
  reporter: "list",
  use: { reducedMotion: "reduce" },
  projects: [
    { name: "phone", use: { ...chromium, ...phone, hasTouch: true } },
    { name: "laptop", use: { ...chromium, ...laptop } },
    // Firefox is slow to drive, so it runs each test at only one width.
    { name: "firefox-phone", use: { ...firefox, ...phone }, testMatch: "layout.spec.js" },
    { name: "firefox-laptop", use: { ...firefox, ...laptop }, testIgnore: "layout.spec.js" },
  ],
});
