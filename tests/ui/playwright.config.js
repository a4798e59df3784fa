// `cargo xtask test-ui` runs this, and sets the variables that it reads.

import { defineConfig } from "@playwright/test";
import { output } from "./support/paths.js";

export default defineConfig({
  globalSetup: "./support/make-pages.js",
  outputDir: output("results"),
  reporter: "list",
  forbidOnly: true,
  // A second browser would disturb the timing.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath: process.env.ASSAY_CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  projects: ["smoke", "perf", "audit"].map((name) => ({ name, testDir: name })),
});
