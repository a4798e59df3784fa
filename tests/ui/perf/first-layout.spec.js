import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { open } from "../support/test.js";

const LOADS = 3;
const { firstLayout } = JSON.parse(readFileSync(new URL("budgets.json", import.meta.url), "utf8"));

test("the first layout of 500 files is within its budget", async ({ browser }) => {
  const scale = Number(process.env.ASSAY_UI_PERF_SCALE || 1);
  expect(scale, "ASSAY_UI_PERF_SCALE must be a positive number").toBeGreaterThan(0);

  const times = [];
  for (let load = 0; load < LOADS; load++) {
    // A new context has a new renderer, and nothing cached.
    const page = await browser.newPage();
    await open(page, "generated");
    await expect(page.locator(".masthead")).toContainText("500 source files");
    const time = () => performance.getEntriesByName("assay:graph-ready")[0].startTime;
    times.push(Math.round(await page.evaluate(time)));
    await page.close();
  }
  const median = times.toSorted((a, b) => a - b)[Math.floor(LOADS / 2)];
  const budget = firstLayout.budgetMs * scale;
  console.log(`first layout: median ${median} ms of ${times.join(", ")}; budget ${budget} ms`);
  expect(median).toBeLessThanOrEqual(budget);
});
