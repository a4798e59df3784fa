// The panel beside the graph: what the view, or the picked file or folder, is linked to.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { shortList } from "../shared/lists.js";
import { aside, badge, code } from "../shared/widgets.js";
import { allFiles, cycleOf, LANGUAGE_NAMES, neighbours, tree } from "./data.js";
import { pathWithin } from "./drawing.js";
import { holds } from "./folding.js";
import { graphHref, itemHref, partnersOf } from "./views.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Item } from "./folding.js" */
/** @import { View } from "./views.js" */

const RANKS_SHOWN = 7;
const NEIGHBOURS_SHOWN = 12;

/** @param {View} view */
export function describeView(view) {
  const { group, circles, links } = view;
  const used = circles.map(({ item }) => ({ item, count: 0 }));
  for (const { to, count } of links) used[to].count += count;
  const mostUsed = used.filter(({ count }) => count).sort((a, b) => b.count - a.count);
  const strongest = links.slice(0, RANKS_SHOWN).filter(({ count }) => count > 1);
  const hint = "Select a circle to see its links. Select a folder again to open it.";
  return [
    el("h2", {}, group.name || tree.name),
    aside(counted(group.size, "source file")),
    el("p", { class: "hint" }, hint),
    mostUsed.length > 0 &&
      linkList("Most used here", mostUsed, RANKS_SHOWN, ({ item, count }) =>
        countedRow(partnerLink(view, item), count),
      ),
    strongest.length > 0 &&
      linkList("Strongest links", strongest, RANKS_SHOWN, ({ from, to, count }) => {
        const ends = [circles[from].item.name, el("em", {}, " → "), circles[to].item.name];
        return countedRow(el("span", {}, ends), count);
      }),
    ...(group.parent ? partnerLists(view, group) : []),
  ];
}

/**
 * @param {View} view
 * @param {Item} group
 */
export function describeGroup(view, group) {
  const { name, folder, size } = group;
  return [
    el("h2", {}, name),
    aside([counted(size, "source file"), folder && " in ", code(folder)]),
    el("p", {}, el("a", { class: "button primary", href: itemHref(view.folding, group) }, "Open")),
    ...partnerLists(view, group),
  ];
}

/**
 * @param {View} view
 * @param {number} file
 */
export function describeFile({ folding }, file) {
  const { path, name, folder, language, layers } = allFiles[file];
  const { uses, users } = neighbours()[file];
  const cycle = cycleOf().get(file);
  /** @type {(title: string, files: number[]) => Element} */
  const fileList = (title, files) =>
    linkList(title, files, NEIGHBOURS_SHOWN, (other) => {
      const link = itemHref(folding, folding.leaves[other]);
      return el("a", { href: link }, allFiles[other].name, aside(allFiles[other].folder));
    });
  return [
    el("h2", {}, name),
    aside(code(folder)),
    el(
      "p",
      {},
      [LANGUAGE_NAMES[language], ...layers].map((text) => badge(text)),
      cycle && badge(`in a cycle of ${number(cycle.length)}`, "warn"),
    ),
    el("p", {}, el("a", { class: "button", href: href("symbols", { file: path }) }, "Symbols")),
    fileList("Uses", uses),
    fileList("Used by", users),
    cycle && fileList("Import cycle", cycle),
  ];
}

/**
 * @param {View} view
 * @param {Item} group
 */
function partnerLists(view, group) {
  /** @type {(title: string, direction: "uses" | "users") => Element} */
  const list = (title, direction) =>
    linkList(title, partnersOf(view, group, direction), NEIGHBOURS_SHOWN, ([item, count]) =>
      countedRow(partnerLink(view, item), count),
    );
  return [list("Uses", "uses"), list("Used by", "users")];
}

/**
 * Picks a circle of the view, or leads to an item outside it.
 * @param {View} view
 * @param {Item} item
 */
function partnerLink({ folding, group }, item) {
  if (holds(group, item)) {
    const link = graphHref(folding, { in: group.key, pick: item.key });
    return el("a", { href: link }, item.name, aside(pathWithin(group, item)));
  }
  const where = [item.folder, "outside this view"].filter(Boolean).join(" · ");
  return el("a", { href: itemHref(folding, item) }, item.name, aside(where));
}

/**
 * @param {Element} label
 * @param {number} count
 */
function countedRow(label, count) {
  return [label, el("span", { class: "count", title: "Links between files" }, number(count))];
}

/**
 * @template Row
 * @param {string} title
 * @param {Row[]} rows
 * @param {number} shown
 * @param {(row: Row) => Child} draw
 */
function linkList(title, rows, shown, draw) {
  const list = rows.length ? shortList(rows, shown, draw) : aside("None found");
  return el("div", { "data-list": title }, el("h3", {}, title), list);
}
