// The Symbols tab.

import { href, setting } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { table } from "../shared/table.js";
import { code, emptyState, gone, place, section } from "../shared/widgets.js";
import { allSymbols, contextHref, fileLink, fileNumbers, symbolCount, tree } from "./data.js";

export function symbolsTab() {
  if (!symbolCount) return noSymbols();
  const rows = table({
    noun: "symbol",
    rows: allSymbols(),
    facets: { kind: ({ kind }) => kind },
    pins: { file: ({ path }) => path },
    columns: [
      {
        title: "Name",
        width: "34%",
        value: (it) => it.name,
        cell: (it) => el("a", { href: contextHref(it) }, code(it.name)),
      },
      { title: "Kind", value: (it) => it.kind },
      {
        title: "Declared in",
        value: (it) => `${it.path}\n${place(it.path, it.line)}`,
        cell: (it) => fileLink(it.path, it.line),
      },
      { title: "Lines", numeric: true, value: (it) => it.lines },
      {
        title: "Uses",
        numeric: true,
        value: (it) => it.uses,
        cell: (it) => (it.uses ? number(it.uses) : el("em", { class: "whole" }, "none found")),
      },
      {
        title: "Possible",
        numeric: true,
        value: (it) => it.possible,
        cell: (it) => it.possible > 0 && `+${number(it.possible)}`,
      },
    ],
  });
  const file = setting("file");
  const isGone = !!file && !fileNumbers().has(file);
  return [
    isGone && gone("source file", file, el("a", { href: href("symbols") }, "Show every symbol.")),
    section("Declarations and their uses", usesHint(), rows),
  ];
}

function usesHint() {
  const unparsed = tree.diagnostics.filter(({ kind }) => kind === "unparsed");
  const unparsedFiles = new Set(unparsed.map(({ file }) => file)).size;
  const uncounted = [
    "calls that a framework makes",
    ...tree.unread.map(({ language, files }) => counted(files, `${language} file`)),
    ...(unparsedFiles ? [`${counted(unparsedFiles, "file")} that could not be parsed`] : []),
  ];
  return `Uses are the lines that are known to use a symbol. Possible ones use its name on a value of unknown type, or use a member that it overrides. Not counted: ${uncounted.join(", ")}.`;
}

export function noSymbols() {
  return emptyState(
    "No symbols",
    "No file declares a class, function or constant. Diagnostics lists any file that could not be parsed.",
  );
}
