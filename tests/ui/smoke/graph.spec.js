import { expect, open, test } from "../support/test.js";

const circle = (page, name) => page.locator(".canvas").getByRole("button", { name });
const linked = (page, title) => page.locator(`[data-list="${title}"] li`);
const layouts = (page) =>
  page.evaluate(() => performance.getEntriesByName("assay:graph-ready").length);

test("a file shows its links, in a view with a link of its own", async ({ page }) => {
  await open(page, "library");
  await expect(page.locator(".node")).toHaveCount(21);
  await circle(page, "Fines.php").click();
  await expect(linked(page, "Used by")).toHaveText([/Loan\.php/]);
  await page.reload();
  await expect(circle(page, "Fines.php")).toHaveAttribute("aria-pressed", "true");
});

test("layers fold the graph, and each layout sets the mark", async ({ page }) => {
  await open(page, "library");
  expect(await layouts(page)).toBe(1);
  await page.getByRole("link", { name: "Layers" }).click();
  await circle(page, "Client, 4 files").click();
  await expect(linked(page, "Used by")).toHaveText([/^Screens/]);
  await page.getByRole("link", { name: "Open" }).click();
  await expect(circle(page, "loans.ts")).toBeVisible();
  await expect.poll(() => layouts(page)).toBe(3);
  await page.goBack();
  await expect(circle(page, "Client, 4 files")).toBeVisible();
});

test("the keyboard finds a file among thousands, and zooms", async ({ page }) => {
  await open(page, "large");
  expect(await page.locator(".node").count()).toBeLessThanOrEqual(32);
  await page.keyboard.press("/");
  await page.keyboard.type("module2210.");
  await page.keyboard.press("Enter");
  await expect(linked(page, "Uses")).toHaveText([/module2209/, /module2211/, /shared/]);
  await expect(page.locator("body")).toHaveAttribute("data-graph", "ready");

  const picked = circle(page, "module2210.ts");
  const before = await picked.boundingBox();
  await picked.press("+");
  expect((await picked.boundingBox()).width / before.width).toBeCloseTo(1.3, 1);
  await picked.press("Escape");
  await expect(picked).toHaveAttribute("aria-pressed", "false");
});

test("dragging pans, and picks nothing", async ({ page }) => {
  await open(page, "library");
  const file = circle(page, "Fines.php");
  const before = await file.boundingBox();
  await file.hover();
  await page.mouse.down();
  await page.mouse.move(before.x + before.width / 2 - 80, before.y, { steps: 4 });
  await page.mouse.up();
  expect((await file.boundingBox()).x - before.x).toBeCloseTo(-80, -1);
  await expect(file).toHaveAttribute("aria-pressed", "false");
});
