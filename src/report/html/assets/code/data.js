// The facts of the tree, with the look-ups and links that several tabs need.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { lazy } from "../shared/format.js";
import { embeddedData } from "../shared/shell.js";
import { code, place } from "../shared/widgets.js";
import { forEachEntry, rowsOf, valuesOf } from "./columns.js";
import { below } from "./folding.js";

/** @import { CodeData } from "./types.d.ts" */

/** @type {CodeData} */
export const tree = embeddedData();

/** @type {Record<string, string>} */
export const LANGUAGE_NAMES = {
  php: "PHP",
  javascript: "JavaScript",
  typescript: "TypeScript",
  vue: "Vue",
  python: "Python",
  go: "Go",
  java: "Java",
};

export const allFiles = rowsOf(tree.files).map((file) => ({
  path: below(file.folder, file.name),
  ...file,
}));
export const hasLayers = allFiles.some(({ layers }) => layers.length);
export const symbolCount = tree.symbols.line.length;

export const fileNumbers = lazy(() => new Map(allFiles.map(({ path }, file) => [path, file])));

/** For each file in an import cycle, the files of that cycle. */
export const cycleOf = lazy(
  () => new Map(tree.cycles.flatMap((cycle) => cycle.map((file) => [file, cycle]))),
);

/** For each file, the files that it uses and those that use it. */
export const neighbours = lazy(() => {
  const lists = allFiles.map(() => ({
    uses: /** @type {number[]} */ ([]),
    users: /** @type {number[]} */ ([]),
  }));
  forEachEntry(tree.links, (from, to) => {
    lists[from].uses.push(to);
    lists[to].users.push(from);
  });
  return lists;
});

/**
 * Visits each edge. Its ends count through the symbols, and on through the files.
 * @param {(source: number, target: number, type: string) => void} visit
 */
export function forEachEdge(visit) {
  const types = tree.edgeTypes;
  forEachEntry(tree.edges, (source, edge) =>
    visit(source, Math.floor(edge / types.length), types[edge % types.length]),
  );
}

/** The symbols, each named with the declaration around it. */
export const allSymbols = lazy(() => {
  const names = valuesOf(tree.symbols.name);
  const files = allFiles.flatMap(({ symbols }, file) => Array(symbols).fill(file));
  return rowsOf(tree.symbols).map(({ name, kind, line, lines, above, uses, possible }, id) => ({
    id,
    name: above ? `${names[id - above]}.${name}` : name,
    kind,
    file: /** @type {number} */ (files[id]),
    path: allFiles[files[id]].path,
    line,
    lines,
    parent: above ? id - above : null,
    uses,
    possible,
  }));
});

/** @typedef {ReturnType<typeof allSymbols>[number]} NamedSymbol */

/** @param {NamedSymbol} symbol */
export function contextHref({ name, path, line }) {
  return href("context", { symbol: name, file: path, line });
}

/**
 * The link to a file in the graph, when it is there.
 * @param {string | null} path
 */
export function fileHref(path) {
  return path && fileNumbers().has(path) ? href("graph", { file: path }) : null;
}

/**
 * A place in the tree, linked to its file in the graph when it is there.
 * @param {string | null | undefined} path
 * @param {number | null} [line]
 */
export function fileLink(path, line) {
  if (!path) return null;
  const [text, link] = [code(place(path, line)), fileHref(path)];
  return link ? el("a", { class: "quiet", href: link }, text) : text;
}

/**
 * A path as people type it, without `./` or a slash at either end.
 * @param {string} path
 */
export function tidyPath(path) {
  return path.replace(/^(\.?\/)+|^\.$|\/+$/g, "");
}
