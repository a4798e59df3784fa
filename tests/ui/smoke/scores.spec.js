import { expect, open, openTab, rows, test } from "../support/test.js";

test("the verdict comes first, then each value with its floor and interval", async ({ page }) => {
  await open(page, "scores");
  await expect(page.locator(".verdict")).toHaveText(
    "Fail1 failure. 1 of 2 checks held in 2 suites.",
  );
  await expect(rows(page).first().locator('[data-title="uriRecall"]')).toHaveText(
    ["83.33%", "needs ≥ 90%", "5/6", "43–97%"].join(""),
  );
  await expect(rows(page).filter({ hasText: "in-group" })).toContainText("3/4");
  await page.getByRole("link", { name: "routes-precision" }).click();
  await expect(rows(page).first()).toContainText("83.33%≥ 80%");
});

test("a miss stands beside its source lines and the nearest fact", async ({ page }) => {
  await open(page, "scores");
  await rows(page).first().getByRole("link").click();
  await expect(rows(page)).toHaveText([/^missed/, /^unlabelled/]);
  const miss = rows(page).first();
  await expect(miss.getByRole("definition")).toHaveText([/PATCH .*loans/, /PUT .*loans/]);
  await expect(miss.locator("mark")).toContainText("Route::put('loans/{loan}'");
});

test("the history shows how a floor rose", async ({ page }) => {
  await open(page, "scores#history?suite=routes");
  await expect(rows(page)).toHaveText([
    /raised 75% → 90%.*Ask for a recall of 0\.9/,
    /raised 50% → 75%/,
    /set 50%/,
  ]);
  await expect(page.locator(".steps")).toHaveCount(1);
  await open(page, "markup-scores#history");
  await expect(page.locator(".empty h2")).toHaveText("No history");
});

test("a comparison crowns no tool that is less precise, and shows what only one gets right", async ({
  page,
}) => {
  await open(page, "compare");
  await expect(page.locator(".verdict h2")).toHaveText("No tool leads on every ratio");
  await expect(rows(page).filter({ hasText: "Total" })).toHaveText([/assay83/, /rival16/]);
  await openTab(page, "Only one tool");
  await page.getByLabel("Filter by tool").selectOption("rival");
  await expect(rows(page)).toHaveText([/PATCH/, /PATCH/]);
});
