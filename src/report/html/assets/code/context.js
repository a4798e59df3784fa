// The Context tab: pick a symbol, and get the files to read before changing it.

import { setting } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { table } from "../shared/table.js";
import { aside, badge, code, emptyState, meter, place, section } from "../shared/widgets.js";
import { allSymbols, baseName, contextHref, fileLink, tree } from "./data.js";
import { finder } from "./finder.js";
import { rankFiles } from "./ranking.js";
import { noSymbols, userCounts } from "./symbols.js";

/** @import { NamedSymbol } from "./data.js" */

const SUGGESTIONS = 12;
const FILES_LISTED = 40;

/** @type {Record<string, string>} */
const EDGE_VERBS = {
  import: "imports",
  require: "requires",
  extends: "extends",
  implements: "implements",
  call: "calls",
  instantiation: "creates",
  param_type: "takes",
  return_type: "returns",
  reference: "uses",
  http: "requests",
  route: "routes to",
  render: "renders",
  navigate: "navigates to",
  dispatch: "dispatches",
};

export function contextTab() {
  if (!tree.symbols.length) return noSymbols();
  const search = finder("Find a symbol", () =>
    allSymbols().map((symbol) => {
      const detail = `${symbol.kind} in ${place(symbol.path, symbol.line)}`;
      return { name: symbol.name, detail, link: () => contextHref(symbol) };
    }),
  );
  const [name, file, line] = ["symbol", "file", "line"].map(setting);
  const named = allSymbols().filter((it) => it.name === name && (!file || it.path === file));
  const symbol = named.find((it) => it.line === Number(line)) ?? named.at(0);
  const hint = "Pick a symbol to rank the files around it: what it uses, and what uses it.";
  return [section("What to read", hint, search), symbol ? readingList(symbol) : suggestions()];
}

function suggestions() {
  const counts = userCounts();
  const cards = allSymbols()
    .toSorted((a, b) => counts[b.id] - counts[a.id])
    .slice(0, SUGGESTIONS)
    .map((symbol) => {
      const detail = aside(`${symbol.kind}, ${counted(counts[symbol.id], "use")}`);
      return el("a", { class: "tile", href: contextHref(symbol) }, code(symbol.name), detail);
    });
  return section("Most used symbols", null, el("div", { class: "tiles wide" }, cards));
}

/** @param {NamedSymbol} symbol */
function readingList(symbol) {
  const ranked = rankFiles(symbol.id).slice(0, FILES_LISTED);
  const heading = el(
    "div",
    { class: "subject" },
    el("h2", {}, code(symbol.name), badge(symbol.kind)),
    el("p", {}, "Start with ", fileLink(symbol.path, symbol.line)),
  );
  if (!ranked.length) {
    return [heading, emptyState("Nothing else to read", "No edge links it to another file.")];
  }
  const rows = table({
    noun: "file",
    rows: ranked.map(({ file, score, distance, reason }) => {
      const ends = reason.outgoing ? [reason.from, reason.node] : [reason.node, reason.from];
      const [source, target] = ends.map(nodeName);
      const verb = EDGE_VERBS[reason.type] ?? "uses";
      return { path: tree.files[file].path, score, distance, source, verb, target };
    }),
    columns: [
      { title: "File", value: (it) => it.path, cell: (it) => fileLink(it.path) },
      {
        title: "Why",
        value: (it) => `${it.source} ${it.verb} ${it.target}`,
        cell: (it) => [code(it.source), el("em", {}, ` ${it.verb} `), code(it.target)],
      },
      { title: "Steps", numeric: true, value: (it) => it.distance },
      {
        title: "Relevance",
        numeric: true,
        width: "9rem",
        value: (it) => it.score,
        cell: (it) => meter(it.score / ranked[0].score),
      },
    ],
  });
  return [heading, rows];
}

/** @param {number} node */
function nodeName(node) {
  return allSymbols()[node]?.name ?? baseName(tree.files[node - tree.symbols.length].path);
}
