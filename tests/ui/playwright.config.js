// `cargo xtask test-ui` runs this, and sets the variables that it reads.

import { defineConfig } from "@playwright/test";
import { output } from "./support/paths.js";

const chromium = {
  launchOptions: {
    executablePath: process.env.ASSAY_CHROMIUM,
    args: ["--disable-gpu", "--disable-quic"],
  },
};

/**
 * The channel drives a stock Firefox, through WebDriver BiDi. Playwright stays at 1.64, since later
 * ones send `emulation.setMediaFeaturesOverride`, which Firefox 153 ESR lacks.
 */
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: {
    executablePath: process.env.ASSAY_FIREFOX,
    // The system is dark from the start, as `emulateMedia` does nothing here.
    firefoxUserPrefs: { "layout.css.prefers-color-scheme.content-override": 0 },
  },
};

export default defineConfig({
  globalSetup: "./support/make-pages.js",
  outputDir: output("results"),
  reporter: "list",
  forbidOnly: true,
  // A second browser would disturb the timing.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 15_000 },
  use: { viewport: { width: 1440, height: 900 } },
  projects: [
    ...["smoke", "perf", "audit"].map((name) => ({ name, testDir: name, use: chromium })),
    { name: "firefox", testDir: "smoke", use: firefox },
  ],
});
