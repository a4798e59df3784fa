import { clippedTables, expect, open, openTab, rows, test } from "../support/test.js";

const suiteList = (page) => page.getByRole("navigation", { name: "Suites" });
const suiteLink = (page, name) => suiteList(page).getByRole("link", { name });

test("the verdict comes first, then each value with its floor and interval", async ({ page }) => {
  await open(page, "scores");
  await expect(page.locator(".verdict")).toHaveText(
    "Fail1 failure. 1 of 2 checks held in 2 suites.",
  );
  await expect(rows(page).first().locator('[data-title="uriRecall"]')).toHaveText(
    ["83.33%", "needs ≥ 90%", "5/6", "43–97%"].join(""),
  );
  await expect(rows(page).filter({ hasText: "in-group" })).toContainText("3/4");
  await suiteLink(page, "routes-precision").click();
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

test("a comparison marks the better tool for each pattern and ratio", async ({ page }) => {
  await open(page, "compare");
  const tools = (pattern) => rows(page).filter({ hasText: pattern }).locator('[data-title="Tool"]');
  await expect(tools("plain")).toHaveText(["assay best", "rival"]);
  await expect(tools("Total")).toHaveText(["assay", "rival"]);
  const highest = rows(page).filter({ hasText: "Total" }).locator("td", { hasText: "highest" });
  await expect(highest.first()).toHaveAttribute("data-title", "uriRecall");
  await expect(highest.last()).toContainText("100%");
});

test("a tool that does not support a suite is not said to have been compared", async ({ page }) => {
  await open(page, "unsupported#only");
  await expect(page.locator(".empty h2")).toHaveText("Nothing could be compared");
  await expect(page.locator(".notice")).toContainText(
    "mute on routes: the tool does not support routes.",
  );
  await expect(page.locator(".verdict")).toContainText("mute: 2 suites unsupported.");
});

test("after a crash, no tab says that all is well", async ({ page }) => {
  await open(page, "crashed#faults");
  await expect(page.locator(".empty h2")).toHaveText("No faults are known");
  await expect(page.locator(".notice")).toContainText("routes: a scan failed.");
  await open(page, "crashed#suites?suite=routes");
  await expect(page.locator(".empty")).toContainText("The scan of this suite failed.");
  await expect(suiteList(page).getByRole("img", { name: "not judged" })).toHaveCount(2);
});

test("a suite that fails only --against has no tick", async ({ page }) => {
  await open(page, "failing");
  await expect(suiteLink(page, "weakened").getByRole("img")).toHaveAccessibleName("failed");
  await expect(suiteLink(page, "sound-0").getByRole("img")).toHaveAccessibleName("passed");
});

test("failures are grouped and linked, and the suites that fail come first", async ({ page }) => {
  await open(page, "failing");
  await expect(
    suiteList(page)
      .getByRole("link")
      .filter({ has: page.getByLabel("failed") }),
  ).toHaveText([/^weakened/, /^short/, /^imports/]);
  await expect(suiteLink(page, "weakened")).toBeInViewport();
  const groups = page.locator(".failures");
  await expect(groups).toHaveText([/^short/, /^imports/, /^weakened/, /^The run.*dropped/]);
  const link = groups.getByRole("listitem").filter({ hasText: "in-group" }).getByRole("link");
  await groups.getByText("and 4 more").click();
  await link.click();
  await expect(rows(page)).toHaveText([/^missed.*short · in-group/, /short · in-group/]);
  await page.goBack();
  await expect(link).toBeFocused();
  await groups.getByRole("link", { name: "1 new fault" }).click();
  await expect(rows(page)).toHaveText([/imports · js · new.*till\.js/]);
});

test("a link to a suite shows it in the list, at any width", async ({ page }) => {
  for (const width of [1440, 375]) {
    await page.setViewportSize({ width, height: 700 });
    await open(page, "failing#suites?suite=sound-23");
    await expect(suiteLink(page, "sound-23")).toBeInViewport();
    await expect(page.getByRole("heading", { name: "sound-23" })).toBeInViewport();
  }
  await suiteLink(page, "sound-22").press("Enter");
  await expect(page.getByRole("heading", { name: "sound-22" })).toBeVisible();
  await expect(suiteLink(page, "sound-22")).toBeFocused();
});

test("a link to a suite that is gone says so", async ({ page }) => {
  await open(page, "scores#suites?suite=old");
  await expect(page.getByRole("alert")).toHaveText(/no suite old\..*This is routes\./);
  for (const tab of ["faults", "history"]) {
    await page.goto(page.url().replace(/#\w+/, `#${tab}`));
    await expect(page.locator("main")).toHaveAttribute("data-tab", tab);
    await expect(page.getByRole("alert")).toContainText("no suite old.");
  }
});

test("faults are missed or wrong, and new or known", async ({ page }) => {
  await open(page, "failing#faults?suite=imports");
  const [kind, record] = ["kind", "record"].map((key) => page.getByLabel(`Filter by ${key}`));
  await expect(kind.locator("option")).toHaveText(["missed or wrong", "missed (2)", "wrong (0)"]);
  await expect(record.locator("option")).toHaveText(["new or known", "new (1)", "known (1)"]);
  await page.getByLabel("Filter by suite").selectOption("short");
  await kind.selectOption("wrong");
  await expect(rows(page)).toHaveText([/^unlabelled/]);
  await expect(record.locator("option")).toHaveText(["new or known", "new (0)", "known (1)"]);
});

test("a miss with no line shows its source, and says what is a guess", async ({ page }) => {
  await open(page, "failing#faults?suite=imports");
  await expect(rows(page).locator("figcaption")).toHaveText([
    /^shelf\.js · .* the top of the file/,
    /^shelf\.js:8 · .* a guess/,
  ]);
  await expect(rows(page).locator("mark")).toHaveText([/load\("\.\/stock"\)/]);
});

test("at 768 px no column is hidden", async ({ page }) => {
  await page.setViewportSize({ width: 768, height: 900 });
  await open(page, "failing#suites?suite=short");
  await expect(rows(page).first().locator('[data-title="Faults"]')).toBeInViewport({ ratio: 1 });
  expect(await clippedTables(page)).toBe(0);
});
