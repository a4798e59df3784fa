// The Metrics tab: what the tree is made of, and how tightly each file is coupled.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { number, tally } from "../shared/format.js";
import { table } from "../shared/table.js";
import { aside, code, emptyState, meter, section, tiles } from "../shared/widgets.js";
import { fileLink, LANGUAGE_NAMES, neighbours, tree } from "./data.js";

const BARS_SHOWN = 7;

export function metricsTab() {
  if (!tree.files.length) return emptyState("Nothing to measure", "The tree has no source files.");
  const inCycles = tree.files.filter(({ cycle }) => cycle).length;
  const figures = tiles([
    { label: "source files", value: tree.files.length, link: href("graph") },
    { label: "symbols", value: tree.symbols.length, link: href("symbols") },
    { label: "links between files", value: tree.links.length },
    { label: "outside packages", value: tree.packages.length },
    { label: "files in import cycles", value: inCycles, link: href("metrics", { sort: "-Cycle" }) },
  ]);
  const charts = [
    barChart("Files by language", tally(tree.files.map((file) => LANGUAGE_NAMES[file.language]))),
    barChart("Symbols by kind", tally(tree.symbols.map(([, kind]) => kind))),
    barChart("Edges by type", tally(tree.edges.map(([, , type]) => tree.edgeTypes[type]))),
    barChart("Packages by files using them", tree.packages),
  ];
  const hint =
    "Instability is the share of a file's links that go out. Cycle is the size of its import cycle.";
  return [
    figures,
    el("div", { class: "charts" }, charts),
    section("Coupling", hint, couplings()),
    tree.packages.length > 0 && section("Packages", null, packageTable()),
  ];
}

function packageTable() {
  return table({
    noun: "package",
    prefix: "packages.",
    rows: tree.packages,
    pageSize: 10,
    columns: [
      { title: "Package", value: ([name]) => name, cell: ([name]) => code(name) },
      { title: "Files using it", numeric: true, value: ([, files]) => files },
    ],
  });
}

/**
 * @param {string} title
 * @param {[string, number][]} counts The largest first.
 */
function barChart(title, counts) {
  const bars = counts
    .slice(0, BARS_SHOWN)
    .map(([name, count]) =>
      el("li", {}, el("span", {}, name), el("b", {}, number(count)), meter(count / counts[0][1])),
    );
  const more = counts.length - bars.length;
  const note = aside(counts.length ? more > 0 && `and ${number(more)} more` : "None");
  return el("section", { class: "card bars" }, el("h2", {}, title), el("ul", {}, bars), note);
}

function couplings() {
  const declared = new Uint32Array(tree.files.length);
  for (const [, , file] of tree.symbols) declared[file] += 1;
  const rows = tree.files.map((file, at) => {
    const [uses, users] = [neighbours()[at].uses.length, neighbours()[at].users.length];
    return { ...file, uses, users, symbols: declared[at], instability: uses / (uses + users || 1) };
  });
  return table({
    noun: "file",
    rows: rows.sort((a, b) => b.users - a.users),
    pageSize: 25,
    facets: { language: ({ language }) => LANGUAGE_NAMES[language] },
    columns: [
      { title: "File", value: (it) => it.path, cell: (it) => fileLink(it.path) },
      { title: "Symbols", numeric: true, value: (it) => it.symbols },
      { title: "Used by", numeric: true, value: (it) => it.users },
      { title: "Uses", numeric: true, value: (it) => it.uses },
      {
        title: "Instability",
        numeric: true,
        value: (it) => it.instability,
        cell: (it) => it.instability.toFixed(2),
      },
      { title: "Cycle", numeric: true, value: (it) => it.cycle, cell: (it) => it.cycle || null },
    ],
  });
}
