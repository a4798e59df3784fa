import { expect, open, rows, test } from "../support/test.js";

const changes = (page) => rows(page).locator('[data-title="Change"]');

test("the history shows how a floor rose", async ({ page }) => {
  await open(page, "scores#history?suite=routes");
  await expect(rows(page)).toHaveText([
    /raised 75% → 90%.*Ask for a recall of 0\.9/,
    /raised 50% → 75%/,
    /set 50%/,
  ]);
  await expect(page.locator(".steps")).toHaveCount(1);
  await expect(page.locator(".notice")).toHaveCount(0);
  await open(page, "markup-scores#history");
  await expect(page.locator(".empty h2")).toHaveText("No history");
});

test("a merge, a move and a broken version lower nothing and set nothing", async ({ page }) => {
  await open(page, "branched#history?q=uriRecall");
  await expect(rows(page)).toHaveText([
    /raised 20% → 30%.*Mend the file/,
    /raised 10% → 20%.*Raise recall/,
    /set 10%.*Set the floors/,
  ]);
  await page.getByRole("searchbox").fill("precision");
  await expect(changes(page)).toHaveText(["raised 50% → 60%", "set 50%"]);
  await expect(page.locator(".notice li")).toHaveText([/cannot be read \(the file must be/]);
});

test("a shallow clone says that its history is cut", async ({ page }) => {
  await open(page, "shallow#history");
  await expect(page.locator(".notice")).toContainText(/is cut at commit \w{7} of .*--unshallow/);
  await expect(changes(page)).toHaveText(["already there 30%", "already there 60%"]);
});

test("a long history says that it is cut, and its oldest change is true", async ({ page }) => {
  await open(page, "long#history?page=2");
  await expect(page.locator(".notice")).toContainText("only the latest 100 commits");
  await expect(changes(page).last()).toHaveText("raised 30.2% → 30.3%");
  await expect(page.locator(".ends")).toHaveText("≥ 30.2%≥ 40.2%");
});
