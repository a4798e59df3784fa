// The Metrics tab: what the tree is made of, and how tightly each file is coupled.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { number, tally } from "../shared/format.js";
import { shortList } from "../shared/lists.js";
import { table } from "../shared/table.js";
import { aside, code, emptyState, meter, section, tiles } from "../shared/widgets.js";
import { valuesOf } from "./columns.js";
import {
  allFiles,
  cycleOf,
  fileLink,
  forEachEdge,
  LANGUAGE_NAMES,
  neighbours,
  symbolCount,
  tree,
} from "./data.js";

const BARS_SHOWN = 7;
const FILES_PER_CYCLE = 5;

export function metricsTab() {
  if (!allFiles.length) return emptyState("Nothing to measure", "The tree has no source files.");
  const linkCount = tree.links.reduce((sum, uses) => sum + uses.length, 0);
  const cyclesLink = tree.cycles.length ? href("metrics", { "cycles.sort": "-Size" }) : undefined;
  /** @type {string[]} */
  const edgeTypes = [];
  forEachEdge((_source, _target, type) => edgeTypes.push(type));
  const figures = tiles([
    { label: "source files", value: allFiles.length, link: href("graph") },
    { label: "symbols", value: symbolCount, link: href("symbols") },
    { label: "links between files", value: linkCount },
    { label: "outside packages", value: tree.packages.length },
    { label: "files in import cycles", value: cycleOf().size, link: cyclesLink },
  ]);
  const charts = [
    barChart("Files by language", tally(allFiles.map((file) => LANGUAGE_NAMES[file.language]))),
    barChart("Symbols by kind", tally(valuesOf(tree.symbols.kind))),
    barChart("Edges by type", tally(edgeTypes)),
    barChart("Packages by files using them", tree.packages),
  ];
  const hint =
    "Instability is the share of a file's links that go out. Cycle is the size of its import cycle.";
  return [
    figures,
    el("div", { class: "charts" }, charts),
    section("Coupling", hint, couplings()),
    tree.cycles.length > 0 && section("Import cycles", null, cycleTable()),
    tree.packages.length > 0 && section("Packages", null, packageTable()),
  ];
}

function cycleTable() {
  return table({
    noun: "cycle",
    prefix: "cycles.",
    rows: tree.cycles.map((files) => files.map((file) => allFiles[file].path)),
    pageSize: 10,
    columns: [
      {
        title: "Files that import each other",
        value: (paths) => paths.join("\n"),
        cell: (paths) => shortList(paths, FILES_PER_CYCLE, (path) => fileLink(path)),
      },
      { title: "Size", numeric: true, value: (paths) => paths.length },
    ],
  });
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
  const bars = shortList(counts, BARS_SHOWN, ([name, count]) => [
    el("span", {}, name),
    el("b", {}, number(count)),
    meter(count / counts[0][1]),
  ]);
  const none = !counts.length && aside("None");
  return el("section", { class: "card bars" }, el("h2", {}, title), bars, none);
}

function couplings() {
  const rows = allFiles.map(({ path, language, symbols }, at) => {
    const [uses, users] = [neighbours()[at].uses.length, neighbours()[at].users.length];
    const cycle = cycleOf().get(at)?.length ?? 0;
    return { path, language, symbols, uses, users, cycle, instability: uses / (uses + users || 1) };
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
