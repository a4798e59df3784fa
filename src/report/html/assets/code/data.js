// The facts of the tree, with the look-ups and links that several tabs need.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { lazy } from "../shared/format.js";
import { embeddedData } from "../shared/shell.js";
import { code, place } from "../shared/widgets.js";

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

const sourcePaths = lazy(() => new Set(tree.files.map(({ path }) => path)));

/** For each file, the files that it uses and those that use it. */
export const neighbours = lazy(() => {
  const lists = tree.files.map(() => ({
    uses: /** @type {number[]} */ ([]),
    users: /** @type {number[]} */ ([]),
  }));
  for (const [from, to] of tree.links) {
    lists[from].uses.push(to);
    lists[to].users.push(from);
  }
  return lists;
});

/** The symbols, each named with the declaration around it. */
export const allSymbols = lazy(() =>
  tree.symbols.map(([name, kind, file, line, lines, parent], id) => ({
    id,
    name: parent === null ? name : `${tree.symbols[parent][0]}.${name}`,
    kind,
    file,
    path: tree.files[file].path,
    line,
    lines,
    parent,
  })),
);

/** @typedef {ReturnType<typeof allSymbols>[number]} NamedSymbol */

/** @param {NamedSymbol} symbol */
export function contextHref({ name, path, line }) {
  return href("context", { symbol: name, file: path, line });
}

/**
 * A place in the tree, linked to its file in the graph when it is there.
 * @param {string | null | undefined} path
 * @param {number | null} [line]
 */
export function fileLink(path, line) {
  if (!path) return null;
  const text = code(place(path, line));
  if (!sourcePaths().has(path)) return text;
  return el("a", { class: "quiet", href: href("graph", { file: path }) }, text);
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} path */
export function folderName(path) {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}
