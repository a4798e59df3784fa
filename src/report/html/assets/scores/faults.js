// The tabs that list labels and facts: the faults, and what only one tool gets right.

import { el } from "../shared/dom.js";
import { table } from "../shared/table.js";
import { aside, badge, code, emptyState, place } from "../shared/widgets.js";
import { scores } from "./data.js";

/** @import { Excerpt, ShownFault, Sighting } from "./types.d.ts" */

export function faultsTab() {
  if (!scores.faults.length) {
    return emptyState("No faults", "No label was missed, and no fact was wrong.");
  }
  return table({
    noun: "fault",
    rows: scores.faults.toSorted((a, b) => Number(a.known) - Number(b.known)),
    pageSize: 50,
    facets: {
      tool: ({ tool }) => tool,
      suite: ({ suite }) => suite,
      pattern: ({ pattern }) => pattern,
      problem: ({ problem }) => problem,
      record: ({ known }) => (known ? "known" : "new"),
    },
    columns: [
      {
        title: "Problem",
        width: "13rem",
        value: (it) => `${it.problem} ${it.tool} ${it.suite} ${it.pattern} ${it.id ?? ""}`,
        cell: (it) => [
          badge(it.problem, it.missed ? "warn" : "bad"),
          aside([it.tool, it.suite, it.pattern, it.known && "known"].filter(Boolean).join(" · ")),
          aside(it.id !== it.text && it.id),
        ],
      },
      {
        title: "Label and fact",
        value: (it) => `${it.text} ${it.nearest?.text ?? ""}`,
        cell: labelAndFact,
      },
      {
        title: "Source",
        width: "44%",
        value: (it) => place((it.excerpt ?? it).file, (it.excerpt ?? it).line),
        cell: (it) => (it.excerpt ? quotation(it.excerpt) : aside(place(it.file, it.line))),
      },
    ],
  });
}

export function onlyTab() {
  const rows = scores.only.flatMap(({ labels, ...by }) => labels.map((it) => ({ ...it, ...by })));
  if (!rows.length) {
    return emptyState("No tool stands alone", "No label is right in exactly one of the tools.");
  }
  return table({
    noun: "label",
    rows,
    facets: { tool: (it) => it.tool, suite: (it) => it.suite, pattern: (it) => it.pattern },
    columns: [
      { title: "Only right in", value: (it) => it.tool, cell: (it) => badge(it.tool, "good") },
      {
        title: "Label",
        value: (it) => `${it.text} ${place(it.file, it.line)}`,
        cell: (it) => [code(it.text), aside(place(it.file, it.line))],
      },
      { title: "Suite", value: (it) => it.suite },
      { title: "Pattern", value: (it) => it.pattern },
      { title: "In the others", value: (it) => it.problem },
    ],
  });
}

/** @param {ShownFault} fault */
function labelAndFact(fault) {
  const { missed, nearest, excerpt } = fault;
  /** @type {(term: string, sighting: Sighting | null) => Element[]} */
  const entry = (term, sighting) => {
    if (!sighting) return [el("dt", {}, term), el("dd", {}, el("em", {}, "nothing similar"))];
    const isQuoted = sighting.file === excerpt?.file && sighting.line === excerpt?.line;
    const where =
      (excerpt || sighting !== fault) && !isQuoted && place(sighting.file, sighting.line);
    return [el("dt", {}, term), el("dd", {}, code(sighting.text), aside(where))];
  };
  return el(
    "dl",
    { class: "pair" },
    entry(missed ? "Expected" : "Reported", fault),
    entry(missed ? "Nearest fact" : "Nearest label", nearest),
  );
}

/** @param {Excerpt} excerpt */
function quotation({ file, line, start, lines }) {
  const indent = Math.min(...lines.map((text) => text.search(/\S/)).filter((at) => at >= 0));
  const rows = lines.map((text, at) =>
    el(start + at === line ? "mark" : "span", { "data-line": start + at }, text.slice(indent)),
  );
  const caption = el("figcaption", {}, code(place(file, line)));
  return el("figure", { class: "excerpt" }, caption, el("pre", {}, rows));
}
