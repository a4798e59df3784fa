// The Context tab: pick a symbol, and get the files to read before changing it.

import { setting } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { shortList } from "../shared/lists.js";
import { table } from "../shared/table.js";
import { aside, badge, code, emptyState, gone, meter, place, section } from "../shared/widgets.js";
import { allFiles, allSymbols, contextHref, fileLink, symbolCount, tidyPath } from "./data.js";
import { finder } from "./finder.js";
import { rankFiles } from "./ranking.js";
import { noSymbols } from "./symbols.js";

/** @import { NamedSymbol } from "./data.js" */

const SUGGESTIONS = 12;
const FILES_LISTED = 40;
const NAMESAKES_SHOWN = 5;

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
  if (!symbolCount) return noSymbols();
  const search = finder("Find a symbol", () =>
    allSymbols().map((symbol) => {
      const detail = `${symbol.kind} in ${place(symbol.path, symbol.line)}`;
      return { name: symbol.name, detail, link: () => contextHref(symbol) };
    }),
  );
  const hint = "Pick a symbol to rank the files around it: what it uses, and what uses it.";
  return [section("What to read", hint, search), ...addressedSymbol()];
}

function addressedSymbol() {
  const [name, file, line] = [setting("symbol"), tidyPath(setting("file")), setting("line")];
  if (!name) return [suggestions()];
  const named = allSymbols().filter((it) => it.name === name);
  const inFile = named.filter((it) => !file || it.path === file);
  const fitting = inFile.filter((it) => inFile.length === 1 || it.line === Number(line));
  if (fitting.length) return readingList(fitting[0]);
  const lack = !inFile.length && gone("symbol", file ? `${name} in ${file}` : name);
  return [lack, named.length ? namesakes(inFile.length ? inFile : named) : suggestions()];
}

/** @param {NamedSymbol[]} symbols */
function namesakes(symbols) {
  const list = shortList(symbols, NAMESAKES_SHOWN, (it) =>
    el("a", { href: contextHref(it) }, code(place(it.path, it.line))),
  );
  const title = `${counted(symbols.length, "symbol")} named ${symbols[0].name}`;
  return section(title, null, el("div", { class: "card namesakes" }, list));
}

function suggestions() {
  const cards = allSymbols()
    .filter(({ uses }) => uses)
    .sort((a, b) => b.uses - a.uses)
    .slice(0, SUGGESTIONS)
    .map((symbol) => {
      const detail = aside(`${symbol.kind}, ${counted(symbol.uses, "use")}`);
      return el("a", { class: "tile", href: contextHref(symbol) }, code(symbol.name), detail);
    });
  const tiled = el("div", { class: "tiles wide" }, cards);
  return cards.length > 0 && section("Most used symbols", null, tiled);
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
      return { path: allFiles[file].path, score, distance, source, verb, target };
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
  return allSymbols()[node]?.name ?? allFiles[node - symbolCount].name;
}
