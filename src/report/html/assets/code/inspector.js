// The panel beside the graph: what the view, or the picked file or folder, is linked to.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { aside, badge, code } from "../shared/widgets.js";
import { baseName, folderName, LANGUAGE_NAMES, neighbours, tree } from "./data.js";
import { pathWithin } from "./drawing.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Folding, View } from "./types.d.ts" */

const RANKS_SHOWN = 7;
const NEIGHBOURS_SHOWN = 200;

/**
 * @param {Folding} folding
 * @param {View} view
 */
export function describeView(folding, view) {
  const { name, files } = folding.items[view.item];
  const nameAt = (/** @type {number} */ at) => folding.items[view.circles[at].item].name;
  const strongest = view.links
    .slice(0, RANKS_SHOWN)
    .filter(({ count }) => count > 1)
    .map(({ from, to, count }) =>
      countedRow([nameAt(from), el("em", {}, " → "), nameAt(to)], count),
    );
  const used = view.circles.map((_, at) => ({ at, count: 0 }));
  for (const { to, count } of view.links) used[to].count += count;
  const mostUsed = used
    .filter(({ count }) => count)
    .sort((a, b) => b.count - a.count)
    .slice(0, RANKS_SHOWN)
    .map(({ at, count }) => countedRow(nameAt(at), count));
  const hint = "Select a circle to see its links. Select a folder again to open it.";
  return [
    el("h2", {}, name || tree.name),
    aside(counted(files, "source file")),
    el("p", { class: "hint" }, hint),
    linkList("Most used here", mostUsed),
    strongest.length > 0 && linkList("Strongest links", strongest),
  ];
}

/**
 * @param {Folding} folding
 * @param {View} view
 * @param {number} id
 * @param {string} link Opens the group.
 */
export function describeGroup(folding, view, id, link) {
  const { name, folder, files } = folding.items[id];
  /** @type {(own: "from" | "to", other: "from" | "to") => Element[]} */
  const rows = (own, other) =>
    view.links
      .filter((link) => view.circles[link[own]].item === id)
      .map((link) => {
        const { item } = view.circles[link[other]];
        const label = [folding.items[item].name, aside(pathWithin(folding, view, item))];
        return countedRow(label, link.count);
      });
  return [
    el("h2", {}, name),
    aside([counted(files, "source file"), folder && " in ", code(folder)]),
    el("p", {}, el("a", { class: "button primary", href: link }, "Open")),
    linkList("Uses", rows("from", "to")),
    linkList("Used by", rows("to", "from")),
  ];
}

/**
 * @param {number} file
 * @param {string} by The folding that links keep.
 */
export function describeFile(file, by) {
  const { path, language, layers, cycle } = tree.files[file];
  const { uses, users } = neighbours()[file];
  const rows = (/** @type {number[]} */ files) =>
    files.slice(0, NEIGHBOURS_SHOWN).map((other) => {
      const { path } = tree.files[other];
      const link = href("graph", { by, file: path });
      return el("li", {}, el("a", { href: link }, baseName(path), aside(folderName(path))));
    });
  return [
    el("h2", {}, baseName(path)),
    aside(code(folderName(path))),
    el(
      "p",
      {},
      [LANGUAGE_NAMES[language], ...layers].map((text) => badge(text)),
      cycle > 0 && badge(`in a cycle of ${number(cycle)}`, "warn"),
    ),
    el("p", {}, el("a", { class: "button", href: href("symbols", { file: path }) }, "Symbols")),
    linkList("Uses", rows(uses), uses.length),
    linkList("Used by", rows(users), users.length),
  ];
}

/**
 * @param {Child} label
 * @param {number} count
 */
function countedRow(label, count) {
  const figure = el("span", { class: "count", title: "Links between files" }, number(count));
  return el("li", {}, el("span", {}, label), figure);
}

/**
 * @param {string} title
 * @param {Element[]} rows
 * @param {number} total
 */
function linkList(title, rows, total = rows.length) {
  const more = total - rows.length;
  return el(
    "div",
    { "data-list": title },
    el("h3", {}, title),
    el("ul", {}, rows),
    aside(total ? more > 0 && `and ${number(more)} more` : "None"),
  );
}
