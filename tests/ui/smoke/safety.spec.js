import { readdirSync, readFileSync } from "node:fs";
import { output, repository } from "../support/paths.js";
import { expect, open, test } from "../support/test.js";
import { MARKUP } from "../support/trees.js";

const VIEWS = [
  "markup#graph?by=layer&in=Web",
  "markup#routes",
  "markup#calls",
  "markup#symbols",
  "markup#architecture",
  "markup#context?symbol=load",
  "markup#metrics",
  "markup-scores#suites",
  "markup-scores#faults",
];

test("markup in file names, routes, layers and labels stays text", async ({ page }) => {
  for (const view of VIEWS) {
    await open(page, view);
    await expect(page.locator("main"), view).toContainText(MARKUP);
    await expect(page.locator("img"), view).toHaveCount(0);
  }
});

test("no page holds an absolute path", () => {
  const pages = readdirSync(output("pages"));
  expect(pages.length).toBeGreaterThan(0);
  for (const name of pages) {
    const text = readFileSync(output("pages", name), "utf8");
    const leaked = [repository, process.env.ASSAY_UI_TREES].filter((it) => text.includes(it));
    expect(leaked, name).toEqual([]);
  }
});

test("an address that names nothing shows the first view", async ({ page }) => {
  await open(page, "library#nowhere?in=gone&by=%E0");
  await expect(page.locator(".node").first()).toBeVisible();
  await open(page, "library#routes?sort=constructor&page=-7");
  await expect(page.getByRole("status")).toHaveText("6 routes");
  await expect(page.locator("[aria-sort]")).toHaveCount(0);
});
