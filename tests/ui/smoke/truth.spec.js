// The extract page says nothing that is not so.

import { expect, open, rows, test } from "../support/test.js";

const cell = (page, row, title) =>
  rows(page)
    .filter({ has: page.getByText(row, { exact: true }) })
    .locator(`[data-title="${title}"]`);
const openFolder = (page) => page.locator(".crumbs [aria-current]");
const pickedCircle = (page) => page.locator(".node.picked");

test("a symbol's uses include the uncertain ones, and say what was not counted", async ({
  page,
}) => {
  await open(page, "shop#symbols?file=jobs/stock.py");
  const counts = {
    Shelf: ["4", ""],
    "Shelf.__init__": ["1", ""],
    "Shelf.count": ["2", ""],
    "Fridge.count": ["none found", "+2"],
    "Shelf.restock": ["none found", "+1"],
    "Shelf.dust": ["none found", ""],
  };
  for (const [name, [uses, possible]] of Object.entries(counts)) {
    await expect(cell(page, name, "Uses"), name).toHaveText(uses);
    await expect(cell(page, name, "Possible"), name).toHaveText(possible);
  }
  await expect(page.locator("main")).toContainText(/Not counted: .*1 Ruby file/);
});

test("a folder lists its users outside the view", async ({ page }) => {
  await open(page, "library#graph?in=app/Http/Controllers");
  const users = page.locator('[data-list="Used by"] li');
  await expect(users).toHaveText([/^resources.*outside this view3$/, /^routes.*outside/]);

  await open(page, "large#graph?in=src/area2");
  await page.locator(".crumbs a").nth(-2).click();
  await page.getByRole("button", { name: /^area2,/ }).click();
  await expect(page.locator('[data-list="Used by"] li')).toHaveText([
    /^area1src · outside this view1$/,
    /^area31$/,
  ]);
});

test("a handler links to its file, and one that does not exist says so", async ({ page }) => {
  await open(page, "shop#routes");
  const handlers = {
    "/own": ["Carts@show", "app/Carts.php"],
    "/inherited": ["Carts@index", "app/Base.php"],
    "/renamed": ["Tills@total declaration not found", "app/Tills.php"],
    "/missing": ["Carts@destroy no such method", "app/Carts.php"],
    "/magic": ["Pages@about declaration not found", "app/Pages.php"],
    "/packaged": ["Logins@login declaration not found", "app/Logins.php"],
    "/closure": ["inline", "routes/web.php"],
  };
  for (const [uri, [text, file]] of Object.entries(handlers)) {
    const handler = cell(page, uri, "Handler");
    await expect(handler, uri).toHaveText(new RegExp(`^${text}(web)?$`));
    await expect(handler.getByRole("link"), uri).toHaveAttribute("href", `#graph?file=${file}`);
  }
  await page.getByLabel("Filter by handler").selectOption("no such method");
  await expect(rows(page)).toHaveCount(1);
  await open(page, "shop#calls");
  await expect(rows(page)).toHaveText([/no such method/]);
});

test("a link to what is gone says so", async ({ page }) => {
  const lacks = {
    "library#graph?file=app/Models/Gone.php": /source file app\/Models\/Gone\.php.*is app\/Models/,
    "library#graph?in=app/Gone": /folder app\/Gone.*This is app\./,
    "library#graph?in=app&pick=app/Gone": /file or folder app\/Gone/,
    "library#graph?by=layer&in=Gone": /layer or folder Gone/,
    "shop#graph?by=layer": /view by layer/,
    "library#symbols?file=app/Gone.php": /source file app\/Gone\.php/,
    "library#context?symbol=Gone.show": /symbol Gone\.show/,
    "library#context?symbol=Fines&file=app/Gone.php": /symbol Fines in app\/Gone\.php/,
    "library#routes?route=GET /gone": /route GET \/gone/,
    "library#calls?route=GET /gone": /route GET \/gone/,
    "library#architecture?findings.from=Gone": /layer Gone/,
  };
  for (const [view, lack] of Object.entries(lacks)) {
    await open(page, view);
    await expect(page.getByRole("alert"), view).toHaveText(lack);
  }
});

test("a link finds a folder or file however its path is spelled", async ({ page }) => {
  const folders = {
    "library#graph?in=app/Models/": "Models",
    "library#graph?in=./app/Models": "Models",
    "library#graph?file=app/Models": "Models",
    "library#graph?in=app/Http/": "Http/Controllers",
    "shop#graph?in=web/deep": "web/deep/down",
  };
  for (const [view, folder] of Object.entries(folders)) {
    await open(page, view);
    await expect(openFolder(page), view).toHaveText(folder);
    await expect(page.getByRole("alert"), view).toHaveCount(0);
  }
  for (const query of ["in=src/area9/module230.ts", "in=src&pick=src/area9/module230.ts"]) {
    await open(page, `large#graph?${query}`);
    await expect(pickedCircle(page), query).toHaveAttribute("aria-label", /module230\.ts/);
  }
});

test("a name that several symbols have offers them all", async ({ page }) => {
  await open(page, "shop#context?symbol=audit");
  await expect(page.locator(".namesakes a")).toHaveText(["jobs/report.py:1", "jobs/stock.py:8"]);
  await page.getByRole("link", { name: "jobs/stock.py:8" }).click();
  await expect(page.locator(".subject")).toContainText("jobs/stock.py:8");
});

test("the tool calls of a log are listed, summed and filtered", async ({ page }) => {
  await open(page, "shop#tools");
  await expect(page.locator("main")).toContainText("1.5 s and 100 tokens");
  await expect(rows(page)).toHaveText([/00:00:00refs.*Shelf.*1,20090$/, /00:01:00deps.*error/]);
  await page.getByLabel("Filter by result").selectOption("error");
  await expect(rows(page)).toHaveText([/deps/]);
  await open(page, "library");
  await expect(page.getByRole("link", { name: "Tool calls" })).toHaveCount(0);
});
