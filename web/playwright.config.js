import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/web-tests",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  use: { launchOptions: { executablePath, args: ["--disable-quic"] }, reducedMotion: "reduce" },
  projects: [
    { name: "phone", use: { viewport: { width: 375, height: 667 }, hasTouch: true, colorScheme: "dark" } },
    { name: "laptop", use: { viewport: { width: 1280, height: 800 }, colorScheme: "light" } },
  ],
});
