// The Symbols tab.

import { el } from "../shared/dom.js";
import { lazy } from "../shared/format.js";
import { table } from "../shared/table.js";
import { code, emptyState, place } from "../shared/widgets.js";
import { allSymbols, contextHref, fileLink, tree } from "./data.js";

/** For each symbol, how many others refer to it. */
export const userCounts = lazy(() => {
  const counts = new Uint32Array(tree.symbols.length + tree.files.length);
  for (const [, target] of tree.edges) counts[target] += 1;
  return counts;
});

export function symbolsTab() {
  if (!tree.symbols.length) return noSymbols();
  return table({
    noun: "symbol",
    rows: allSymbols(),
    facets: { kind: ({ kind }) => kind },
    pins: { file: ({ path }) => path },
    columns: [
      {
        title: "Name",
        width: "38%",
        value: (it) => it.name,
        cell: (it) => el("a", { href: contextHref(it) }, code(it.name)),
      },
      { title: "Kind", value: (it) => it.kind },
      {
        title: "Declared in",
        value: (it) => place(it.path, it.line),
        cell: (it) => fileLink(it.path, it.line),
      },
      { title: "Lines", numeric: true, value: (it) => it.lines },
      { title: "Uses", numeric: true, value: (it) => userCounts()[it.id] },
    ],
  });
}

export function noSymbols() {
  return emptyState(
    "No symbols",
    "No file declares a class, function or constant. Diagnostics lists any file that could not be parsed.",
  );
}
