import { expect, open, openTab, rows, test } from "../support/test.js";

test("routes and calls link to each other, with unserved calls first", async ({ page }) => {
  await open(page, "library#calls");
  await expect(rows(page)).toHaveCount(6);
  await expect(rows(page).first()).toContainText(/DELETE.*unserved.*wrong verb/);
  await page.getByRole("link", { name: "PUT /api/loans/{loan}" }).click();
  await expect(rows(page)).toHaveText([/LoanController@renew/]);
  await rows(page).getByRole("link", { name: "1", exact: true }).click();
  await expect(rows(page)).toHaveText([/resources\/js\/api\/loans\.ts:4/]);
  await page.getByTitle("Show every route").click();
  await expect(rows(page)).toHaveCount(6);

  await openTab(page, "Routes");
  await page.getByLabel("Filter by use").selectOption("not called");
  await expect(rows(page)).toHaveText([/MemberController@destroy/]);
});

test("a symbol leads to the files to read, nearest first", async ({ page }) => {
  await open(page, "library#symbols");
  await page.getByRole("link", { name: "Catalogue.search" }).click();
  await expect(page.locator(".subject")).toContainText("app/Services/Catalogue.php");
  await expect(rows(page).filter({ hasText: "BookController.php" })).toContainText(
    "BookController.index calls Catalogue.search",
  );
  await expect(rows(page).first().locator('[data-title="Steps"]')).toHaveText("1");
  await page.getByLabel("Find a symbol").fill("fordays");
  await page.keyboard.press("Enter");
  await expect(rows(page).first()).toContainText("app/Models/Loan.php");
});

test("the matrix leads to the findings of a broken rule", async ({ page }) => {
  await open(page, "library#architecture");
  const part = (name) => page.locator("section", { has: page.getByRole("heading", { name }) });
  await expect(rows(part("Layers"))).toHaveCount(5);
  await expect(rows(part("Smells")).filter({ hasText: "layer-cycle" })).toContainText("Models");
  await page.getByRole("link", { name: /^Models → Services/ }).click();
  await expect(page.getByLabel("Filter by from")).toHaveValue("Models");
  await expect(rows(part("Findings")).first()).toContainText(/violation.*Fines.*Loan\.php/);
});

test("the matrix shows a violation that only warns", async ({ page }) => {
  await open(page, "markup#architecture");
  await expect(page.locator(".matrix .broken.warn")).toHaveText("1");
});

test("metrics count files, packages and coupling", async ({ page }) => {
  await open(page, "library#metrics");
  await expect(page.getByRole("link", { name: "source files" })).toHaveText(/^21/);
  await expect(page.locator(".bars").last()).toContainText("axios");
  await open(page, "generated#metrics");
  const cells = rows(page).first().getByRole("cell");
  await expect(cells).toHaveText(["src/shared.ts", "1", "499", "0", "0.00", ""]);
});

test("diagnostics name a file that could not be parsed", async ({ page }) => {
  await open(page, "markup#diagnostics");
  await expect(rows(page).first()).toContainText(/unparsed.*web\/broken\.js/);
});

test("a table of 20,000 rows sorts, filters and pages, and keeps that in its link", async ({
  page,
}) => {
  await open(page, "large#symbols");
  await expect(page.getByRole("status")).toHaveText(/^2\d,\d{3} symbols$/);
  await expect(rows(page)).toHaveCount(100);
  await page.getByRole("button", { name: "Uses" }).click();
  await expect(rows(page).first()).toContainText("sharedHelper");
  await page.getByRole("button", { name: "Name" }).click();
  await page.getByRole("searchbox").fill("step function");
  await expect(page.getByRole("status")).toHaveText(/^2,999 of/);
  await page.getByRole("button", { name: "Next" }).click();
  await page.reload();
  await expect(rows(page).first()).toContainText(/^step100function/);
});

test("each tab of an empty tree says why it is empty", async ({ page }) => {
  await open(page, "empty");
  await expect(page.locator("body")).toHaveAttribute("data-graph", "empty");
  const titles = {
    Graph: "No source files",
    Routes: "No routes",
    Calls: "No HTTP calls",
    Symbols: "No symbols",
    Architecture: "No architecture rules yet",
    Context: "No symbols",
    Metrics: "Nothing to measure",
    Diagnostics: "No diagnostics",
  };
  for (const [tab, title] of Object.entries(titles)) {
    await openTab(page, tab);
    await expect(page.locator(".empty h2")).toHaveText(title);
  }
});

test("the theme follows the system until it is switched", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, "empty");
  await expect(page.locator(".top")).toHaveCSS("background-color", "rgb(25, 28, 32)");
  await page.getByLabel("Switch between light and dark").click();
  await expect(page.locator(".top")).toHaveCSS("background-color", "rgb(255, 255, 255)");
});
