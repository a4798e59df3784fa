// What both pages share: the address, the reader's position, the theme and tables.

import { expect, open, openTab, rows, test } from "../support/test.js";

const scrollTop = (page) => page.evaluate(() => Math.round(scrollY));

test("Back returns to the row and the focus, and Forward to the top", async ({ page }) => {
  await open(page, "generated#symbols");
  const link = rows(page).nth(70).getByRole("link").first();
  await link.focus();
  const left = await scrollTop(page);
  expect(left).toBeGreaterThan(1000);
  await page.keyboard.press("Enter");
  await expect(page.locator("main")).toHaveAttribute("data-tab", "context");
  expect(await scrollTop(page)).toBe(0);
  await page.goBack();
  await expect(link).toBeFocused();
  expect(await scrollTop(page)).toBe(left);
  await page.reload();
  await expect(link).toBeFocused();
  expect(await scrollTop(page)).toBe(left);
  await page.goForward();
  await expect(page.locator("main")).toHaveAttribute("data-tab", "context");
  expect(await scrollTop(page)).toBe(0);
});

test("Back leaves a section as the reader had it", async ({ page }) => {
  await open(page, "scores");
  const failures = page.locator("details").first();
  await failures.locator("summary").click();
  await expect(failures).not.toHaveAttribute("open");
  await openTab(page, "Faults");
  await page.goBack();
  await expect(page.locator("main")).toHaveAttribute("data-tab", "suites");
  await expect(failures).not.toHaveAttribute("open");
});

test("a link with a filter opens at its table", async ({ page }) => {
  await page.setViewportSize({ width: 768, height: 500 });
  await open(page, "library#metrics?packages.q=axios");
  await expect(rows(page).filter({ hasText: "axios" })).toBeInViewport();
});

test("a panel starts at its top for a new selection", async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 400 });
  await open(page, "library#graph?file=app/Models/Loan.php");
  const panel = page.getByRole("complementary", { name: "Details" });
  const scrollDown = (it) => {
    it.scrollTop = it.scrollHeight;
    return it.scrollTop;
  };
  await panel.evaluate((it) => it.style.setProperty("height", "120px"));
  expect(await panel.evaluate(scrollDown)).toBeGreaterThan(0);
  await page.locator(".canvas").getByRole("button", { name: "Fines.php" }).press("Enter");
  await expect(panel.getByRole("heading").first()).toHaveText("Fines.php");
  expect(await panel.evaluate((it) => it.scrollTop)).toBe(0);
});

test("a link to a tab that is gone says so", async ({ page }) => {
  await open(page, "compare#history");
  await expect(page.getByRole("alert")).toContainText("This report has no tab history.");
  await openTab(page, "Faults");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the theme is remembered", async ({ page }) => {
  await open(page, "scores");
  const colour = () => page.locator(".top").evaluate((it) => getComputedStyle(it).backgroundColor);
  const usual = await colour();
  await page.getByLabel("Switch between light and dark").click();
  const chosen = await colour();
  expect(chosen).not.toBe(usual);
  await open(page, "scores#faults");
  expect(await colour()).toBe(chosen);
});

test("a table's header stays in view", async ({ page }) => {
  await open(page, "generated#symbols");
  await rows(page).last().scrollIntoViewIfNeeded();
  await expect(rows(page).first()).not.toBeInViewport();
  await expect(page.getByRole("button", { name: "Declared in" })).toBeInViewport();
});

test("the counts in a menu follow the other filters", async ({ page }) => {
  await open(page, "library#routes");
  const methods = page.getByLabel("Filter by method").locator("option");
  await expect(methods.nth(1)).toHaveText("GET (3)");
  await page.getByRole("searchbox").fill("books");
  await expect(methods).toContainText(["GET (2)", "DELETE (0)"]);
  await page.getByLabel("Filter by method").selectOption("DELETE");
  await expect(methods).toContainText(["GET (2)", "DELETE (0)"]);
});

test("a filter puts an exact name first", async ({ page }) => {
  await open(page, "library#symbols?q=loan");
  await expect(rows(page).first().getByRole("cell").first()).toHaveText("Loan");
});
