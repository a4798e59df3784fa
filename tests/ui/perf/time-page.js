// `node perf/time-page.js PAGE.html` times how long an extract page takes to become usable.

import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";

const LOADS = 3;
const TABS = ["graph", "routes", "calls", "symbols", "architecture", "context", "metrics"];

const file = process.argv[2];
if (!file) throw new Error("name a page that `assay extract --html` wrote");
const executablePath = process.env.ASSAY_CHROMIUM;
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });

/** Milliseconds from the start of a cold load until the tab has been painted. */
async function timeToUsable(tab) {
  // A new context has a new renderer, and nothing cached.
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(() => {
    globalThis.painted = new Promise((resolve) => {
      const whenReady = () => {
        if (document.body?.dataset.graph === "ready") setTimeout(() => resolve(performance.now()));
        else requestAnimationFrame(whenReady);
      };
      whenReady();
    });
  });
  await page.goto(`${pathToFileURL(file)}#${tab}`, { timeout: 0 });
  await page.waitForSelector('body[data-graph="ready"]');
  const time = await page.evaluate(() => globalThis.painted);
  await page.close();
  return Math.round(time);
}

for (const tab of TABS) {
  const times = [];
  for (let load = 0; load < LOADS; load++) times.push(await timeToUsable(tab));
  const median = times.toSorted((a, b) => a - b)[Math.floor(LOADS / 2)];
  console.log(`${tab}: median ${median} ms of ${times.join(", ")}`);
}
await browser.close();
