// The tabs that list labels and facts: the faults, and what only one tool gets right.

import { el } from "../shared/dom.js";
import { table } from "../shared/table.js";
import { aside, badge, code, emptyState, notice, place } from "../shared/widgets.js";
import {
  blindSpots,
  comparing,
  goneSuite,
  scores,
  suiteNames,
  suiteRuns,
  unsupportedIn,
} from "./data.js";

/** @import { Excerpt, Fault, Run, ShownFault, Sighting } from "./types.d.ts" */

export function faultsTab() {
  const unseen = [
    ...blindSpots,
    ...scores.runs.flatMap(unsupportedIn),
    ...scores.runs.flatMap(limitsOf),
  ];
  const nothing = unseen.length
    ? emptyState("No faults are known", "What is listed above was not judged, and may hold some.")
    : emptyState("No faults", "No label was missed, and no fact was wrong.");
  const listed = scores.faults.length ? faultTable() : nothing;
  return [goneSuite(suiteNames), gapNotice("Not judged", unseen), listed];
}

export function onlyTab() {
  const rows = scores.only.flatMap(({ labels, ...by }) => labels.map((it) => ({ ...it, ...by })));
  const compared = suiteNames.filter((suite) => {
    const absent = new Set(blindSpots.filter((it) => it.suite === suite).map(({ tool }) => tool));
    return scores.tools.length - absent.size > 1;
  });
  const where = blindSpots.length ? " that could be compared" : "";
  const nothing = compared.length
    ? emptyState("No tool stands alone", `No label is right in exactly one of the tools${where}.`)
    : emptyState("Nothing could be compared", "No suite has the results of two tools.");
  const listed = rows.length ? onlyTable(rows) : nothing;
  return [goneSuite(suiteNames), gapNotice("Left out of the comparison", blindSpots), listed];
}

/**
 * What a run that has scores still does not judge.
 * @param {Run} run
 */
function limitsOf({ tool, suite, partial, whole }) {
  const limits = [
    partial && "the labels are partial, so they cannot tell every wrong fact",
    !whole && "only some of the labels were scored",
  ];
  return limits.flatMap((why) => (why ? { tool, suite, why } : []));
}

/**
 * @param {string} title
 * @param {typeof blindSpots} gaps
 */
function gapNotice(title, gaps) {
  const lines = gaps.map(({ tool, suite, why }) => `${tool && `${tool} on `}${suite}: ${why}.`);
  return notice(title, [...new Set(lines)], "warn");
}

/** @param {ShownFault} fault */
function standing({ suite, known }) {
  return !!suiteRuns.get(suite)?.[0].recorded && (known ? "known" : "new");
}

function faultTable() {
  return table({
    noun: "fault",
    rows: scores.faults.toSorted((a, b) => Number(a.known) - Number(b.known)),
    pageSize: 50,
    facets: {
      kind: ({ missed }) => (missed ? "missed" : "wrong"),
      record: ({ known }) => (known ? "known" : "new"),
      tool: ({ tool }) => tool,
      suite: ({ suite }) => suite,
      pattern: ({ pattern }) => pattern,
      problem: ({ problem }) => problem,
    },
    // A comparison reads no record.
    choices: { kind: ["missed", "wrong"], ...(!comparing && { record: ["new", "known"] }) },
    columns: [
      {
        title: "Problem",
        width: "18%",
        value: (it) => `${it.problem} ${it.tool} ${it.suite} ${it.pattern} ${it.id ?? ""}`,
        cell: (it) => [
          badge(it.problem, it.missed ? "warn" : "bad"),
          aside([it.tool, it.suite, it.pattern, standing(it)].filter(Boolean).join(" · ")),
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
        cell: (it) =>
          it.excerpt
            ? quotation(it, it.excerpt)
            : aside(place(it.file, it.line) || "No file is named."),
      },
    ],
  });
}

/** @param {(Fault & { tool: string, suite: string })[]} rows */
function onlyTable(rows) {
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
    const isQuoted =
      sighting.file === excerpt?.file && (!sighting.line || sighting.line === excerpt.line);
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

/**
 * @param {ShownFault} fault
 * @param {Excerpt} excerpt
 */
function quotation(fault, { file, line, guessed, start, lines }) {
  const indent = Math.min(...lines.map((text) => text.search(/\S/)).filter((at) => at >= 0));
  const rows = lines.map((text, at) =>
    el(start + at === line ? "mark" : "span", { "data-line": start + at }, text.slice(indent)),
  );
  const isOwn = file === fault.file && (!fault.line || line === fault.line);
  const caption = el(
    "figcaption",
    {},
    code(place(file, line)),
    !isOwn && ` · the nearest ${fault.missed ? "fact" : "label"}`,
    guessed && ` · no line is given, so this is ${line ? "a guess" : "the top of the file"}`,
  );
  return el("figure", { class: "excerpt" }, caption, el("pre", {}, rows));
}
