import AxeBuilder from "@axe-core/playwright";
import { output } from "../support/paths.js";
import { clippedTables, expect, open, test } from "../support/test.js";

const SCREENS = [
  { width: 1440, colorScheme: "light", runsAxe: true },
  { width: 768, colorScheme: "light", runsAxe: false },
  { width: 375, colorScheme: "dark", runsAxe: true },
];

const VIEWS = [
  "library#graph",
  "library#graph?by=layer&pick=Services",
  "library#routes",
  "library#calls",
  "library#symbols?kind=class",
  "library#architecture",
  "library#context?symbol=LendingDesk",
  "library#metrics",
  "markup#diagnostics",
  "ring#architecture",
  "shop#routes",
  "shop#tools",
  "empty#architecture",
  "scores#suites",
  "scores#faults",
  "scores#history",
  "failing#suites?suite=gone",
  "failing#faults",
  "shallow#history",
  "compare#suites",
  "compare#only",
];

for (const view of VIEWS) {
  test(`${view} fits each screen and passes axe`, async ({ page }) => {
    await open(page, view);
    for (const { width, colorScheme, runsAxe } of SCREENS) {
      await page.setViewportSize({ width, height: 900 });
      await page.emulateMedia({ colorScheme });
      const path = output("screenshots", `${view.replace(/\W+/g, "-")}-${width}.png`);
      await page.screenshot({ path, fullPage: true });
      const drawn = await page.evaluate(() => document.documentElement.scrollWidth);
      expect(drawn, "the page must not scroll sideways").toBeLessThanOrEqual(width);
      expect(await clippedTables(page), `columns hidden at ${width} px`).toBe(0);
      if (runsAxe) expect(await graveFindings(page), `at ${width} px`).toEqual([]);
    }
  });
}

/** @param {import("@playwright/test").Page} page */
async function graveFindings(page) {
  // The pages have no frames, so axe needs no second page to gather its results in.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
