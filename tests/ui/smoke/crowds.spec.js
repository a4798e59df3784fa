// The extract page stays usable with many layers, long lists and a small screen.

import { fold, unfolded } from "../../../src/report/html/assets/code/folding.js";
import { layOut } from "../../../src/report/html/assets/code/layout.js";
import { expect, open, rows, test } from "../support/test.js";

const part = (page, name) =>
  page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
const offers = (page) => page.locator(".matches a");

test("each of 42 layers is a circle", async ({ page }) => {
  await open(page, "ring#graph?by=layer");
  await expect(page.locator(".node")).toHaveCount(43);
  await expect(page.getByRole("button", { name: /^part\d+, / })).toHaveCount(42);
  await expect(page.getByRole("button", { name: /^part41, / })).toBeInViewport();
});

test("the matrix keeps its names when it is scrolled", async ({ page }) => {
  await page.setViewportSize({ width: 768, height: 700 });
  await open(page, "ring#architecture");
  const scroller = page.getByRole("group", { name: "Dependency matrix" });
  await scroller.scrollIntoViewIfNeeded();
  await scroller.evaluate((it) => it.scrollTo(it.scrollWidth, it.scrollHeight));
  await expect(page.locator(".matrix td").last()).toBeInViewport();
  for (const role of ["rowheader", "columnheader"]) {
    await expect(page.locator(".matrix").getByRole(role, { name: "part41" })).toBeInViewport();
  }
});

test("a cycle lists its members, and the rest of a list opens", async ({ page }) => {
  await open(page, "ring#graph?file=src/part3/index.js");
  const members = page.locator('[data-list="Import cycle"]');
  await expect(members.getByRole("link")).toHaveCount(12);
  await members.getByText("and 30 more").click();
  await expect(members.getByRole("link")).toHaveCount(42);

  await open(page, "ring#metrics");
  const packages = page.locator(".bars").last();
  await packages.getByText("and 6 more").click();
  await expect(packages.getByRole("listitem")).toHaveCount(13);
  await page.getByRole("link", { name: "files in import cycles" }).click();
  const cycle = rows(part(page, "Import cycles"));
  await expect(cycle).toBeInViewport();
  await cycle.getByText("and 37 more").click();
  await expect(cycle.getByRole("link")).toHaveCount(42);

  await open(page, "ring#architecture");
  await expect(rows(part(page, "Findings")).first()).toContainText("a cycle among 42 files");

  await open(page, "generated#graph?file=src/shared.ts");
  await page.getByText("and 487 more").click();
  await expect(page.locator('[data-list="Used by"] a')).toHaveCount(499);
});

test("smells come gravest first, also when sorted", async ({ page }) => {
  for (const view of ["ring#architecture", "ring#architecture?smells.sort=Severity"]) {
    await open(page, view);
    const severities = await rows(part(page, "Smells")).locator(".badge").allTextContents();
    expect(severities.slice(0, 2), view).toEqual(["critical", "warning"]);
  }
});

test("an exact path or name is offered first, and more offers open", async ({ page }) => {
  await open(page, "ring");
  const field = page.getByLabel("Find a file or folder");
  for (const [typed, link] of [
    ["src/part0/kit.js", "#graph?file=src/part0/kit.js"],
    ["src/part0/", "#graph?in=src/part0"],
  ]) {
    await field.fill(typed);
    await expect(offers(page).first()).toHaveAttribute("href", link);
  }
  await field.fill("index");
  await page.getByRole("button", { name: "and 30 more" }).click();
  await expect(offers(page)).toHaveCount(42);
  await expect(offers(page).nth(12)).toBeFocused();

  await open(page, "library#context");
  await page.getByLabel("Find a symbol").fill("lend");
  await expect(offers(page).first()).toContainText("LendingDesk.lend");
});

test("on a phone, a selection shows its details beside its circle", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  const users = page.getByRole("heading", { name: "Uses" });
  await open(page, "library#graph?file=app/Services/Fines.php");
  await expect(users).toBeInViewport();
  await open(page, "library#graph?in=app/Models");
  await page.getByRole("button", { name: "Loan.php" }).click();
  await expect(users).toBeInViewport();
  await expect(page.locator(".node.picked")).toBeInViewport();
});

test("each language has a colour", async ({ page }) => {
  await open(page, "shop");
  const disc = page.getByRole("button", { name: "Till.java" }).locator(".disc");
  await expect(disc).not.toHaveCSS("fill", "rgb(0, 0, 0)");
});

test("no view is laid out until it is opened", async ({ page }) => {
  await open(page, "large#routes");
  expect(await page.evaluate(() => performance.getEntriesByName("assay:graph-ready"))).toEqual([]);
});

/** Folds the paths, checks what holds for any tree, and gives the names in the first view. */
function firstView(paths) {
  const folding = fold(
    paths.map((path) => path.split("/")),
    false,
  );
  expect(new Set(folding.items.map(({ key }) => key)).size).toBe(folding.items.length);
  expect(folding.root.size).toBe(paths.length);
  for (const group of folding.items.filter(({ file }) => file === null)) {
    const shown = unfolded(folding, group);
    expect(shown.length).toBeLessThanOrEqual(32);
    expect(shown.reduce((sum, { size }) => sum + size, 0)).toBe(group.size);
  }
  return unfolded(folding, folding.root).map(({ name }) => name);
}

test("a small tree shows every file, and a crowded folder is split into runs", () => {
  const small = firstView(["a/b/c/one.ts", "a/b/c/two.ts", "three.go"]);
  expect(small).toEqual(["one.ts", "two.ts", "three.go"]);
  const names = firstView(
    Array.from({ length: 1100 }, (_, at) => `db/m${String(at).padStart(4, "0")}.py`),
  );
  // Of the two runs of runs, there is room to unfold one.
  expect(names.slice(0, 2)).toEqual(["m0000.py … m0031.py", "m0032.py … m0063.py"]);
  expect(names.at(-1)).toBe("m0576.py … m1099.py");
});

test("circles keep apart, however they are linked", () => {
  for (const count of [2, 7, 32, 60]) {
    const places = [...Array(count).keys()];
    const star = places.slice(1).map((from) => ({ from, to: 0 }));
    const ring = places.map((from) => ({ from, to: (from + 1) % count }));
    for (const springs of [[], star, ring, [...star, ...ring]]) {
      const { centres } = layOut(Array(count).fill(7), springs);
      const gaps = centres.flatMap((a, at) =>
        centres.slice(0, at).map((b) => Math.hypot(a.x - b.x, a.y - b.y)),
      );
      expect(Math.min(...gaps), `${count} with ${springs.length}`).toBeGreaterThan(70);
    }
  }
});
