// Playwright's `test`, which here also fails on any console error, page error or request.

import { test as base, expect } from "@playwright/test";
import { pageUrl } from "./paths.js";

/** @import { Page } from "@playwright/test" */

export { expect };

export const test = base.extend({
  page: async ({ page }, use) => {
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("request", (request) => {
      const isPage = request.isNavigationRequest() && request.url().startsWith("file:");
      if (!isPage) faults.push(`request for ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/**
 * Loads a view afresh, and waits until it is drawn.
 * @param {Page} page
 * @param {string} view As in `library#routes`.
 */
export async function open(page, view) {
  await page.goto("about:blank");
  await page.goto(pageUrl(view));
  await expect(page.locator("body")).toHaveAttribute("data-graph", /^(ready|empty)$/);
}

/**
 * @param {Page} page
 * @param {string} title
 */
export async function openTab(page, title) {
  const link = page.getByRole("navigation", { name: "Sections" }).getByText(title);
  await link.click();
  await expect(link).toHaveAttribute("aria-current", "page");
}

/** @param {Page | import("@playwright/test").Locator} within */
export const rows = (within) => within.locator(".rows tbody tr");

/**
 * How many tables reach beyond their card or the screen.
 * @param {Page} page
 */
export function clippedTables(page) {
  return page.locator(".rows").evaluateAll((grids) => {
    const right = (it) => it.getBoundingClientRect().right;
    const edge = (grid) => Math.min(right(grid.closest(".card")), innerWidth);
    return grids.filter((grid) => right(grid) > edge(grid) + 1).length;
  });
}
