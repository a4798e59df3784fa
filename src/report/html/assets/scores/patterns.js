// The table of a suite: each pattern's scores, beside their floors and intervals.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { counted, number, percent } from "../shared/format.js";
import { table } from "../shared/table.js";
import { aside, badge } from "../shared/widgets.js";
import { boundText, comparing, faultsOf, isScanned, metricValue } from "./data.js";

/** @import { Column } from "../shared/table.js" */
/** @import { Check, Figures, Fraction, Run } from "./types.d.ts" */
/**
 * @typedef {object} ScoreRow
 * @property {Run} run
 * @property {string | null} pattern
 * @property {Figures} figures
 * @property {Check[]} checks
 * @property {number} faults
 * @property {ScoreRow[]} rivals The other tools on the same pattern, where all can be compared.
 */

const NO_FIGURES = /** @type {Figures} */ ({ fractions: {} });

/** @param {Run[]} runs */
export function patternTable(runs) {
  const [{ suite, ratios, headline }] = runs;
  const patterns = runs.flatMap((run) => [
    ...Object.keys(run.patterns),
    ...run.checks.map((check) => check.pattern),
  ]);
  const rows = [...new Set([null, ...patterns])].flatMap((pattern) => patternRows(runs, pattern));
  /** @param {ScoreRow} row */
  const urgency = ({ pattern, checks }) =>
    pattern === null ? 2 : Number(checks.some((it) => !it.ok));

  /** @type {Column<ScoreRow>} */
  const faultColumn = {
    title: "Faults",
    numeric: true,
    value: (row) => row.faults,
    cell: (row) => {
      const link = href("faults", { suite, pattern: row.pattern, tool: row.run.tool });
      return row.faults > 0 && el("a", { class: "pill", href: link }, number(row.faults));
    },
  };
  /** @type {Column<ScoreRow>} */
  const toolColumn = {
    title: "Tool",
    value: ({ run }) => run.tool,
    cell: (row) => [
      row.run.tool,
      isBest(row) && [" ", badge("best", "good")],
      aside(!row.run.attempted && "unsupported"),
    ],
  };
  const measured = ratios.filter((metric) =>
    rows.some((it) => it.figures.fractions[metric] || it.checks.some((by) => by.metric === metric)),
  );
  return table({
    noun: "row",
    rows: rows.sort((a, b) => urgency(b) - urgency(a)),
    facets: { tool: ({ run }) => run.tool },
    columns: [
      {
        title: "Pattern",
        value: (it) => it.pattern ?? "",
        cell: (it) => patternCell(it, it.figures[headline[0]] ?? null),
      },
      ...(comparing ? [toolColumn] : []),
      ...measured.map(ratioColumn),
      faultColumn,
    ],
  });
}

/**
 * @param {Run[]} runs
 * @param {string | null} pattern
 */
function patternRows(runs, pattern) {
  /** @type {ScoreRow[]} */
  const rows = runs
    .filter(({ attempted }) => attempted || !comparing || pattern === null)
    .map((run) => {
      const own = Object.hasOwn(run.patterns, pattern ?? "") && run.patterns[pattern ?? ""];
      const figures = pattern === null ? run.totals : own || NO_FIGURES;
      const checks = run.checks.filter((check) => check.pattern === pattern);
      const faults = faultsOf(run.suite, pattern).filter(({ tool }) => tool === run.tool).length;
      return { run, pattern, figures, checks, faults, rivals: [] };
    });
  // A tool whose scan failed might have won.
  const contenders = rows.filter(({ run }) => run.attempted && isScanned(run.suite));
  for (const row of contenders) row.rivals = contenders.filter((other) => other !== row);
  return rows;
}

/**
 * Whether a row beats some rival, and none beats it.
 * @param {ScoreRow} row
 * @param {((row: ScoreRow) => number)[]} measures More is better.
 */
function leads(row, measures) {
  const margins = row.rivals.flatMap((rival) => measures.map((of) => of(row) - of(rival)));
  return margins.some((margin) => margin > 0) && margins.every((margin) => margin >= 0);
}

/**
 * A ratio with no value counts as 0, so that to report nothing wins nothing.
 * @param {string} metric
 */
function ratioOf(metric) {
  return (/** @type {ScoreRow} */ { figures }) => figures[metric] ?? 0;
}

/**
 * Where the ratios tie, as for labels that only forbid, fewer faults decide.
 * @param {ScoreRow} row
 */
function isBest(row) {
  const ratios = row.run.ratios.map(ratioOf);
  const isTied = row.rivals.every((rival) => ratios.every((of) => of(rival) === of(row)));
  return leads(row, isTied ? [({ faults }) => -faults] : ratios);
}

/**
 * A pattern's name, with its floors on counts.
 * @param {ScoreRow} row
 * @param {number | null} labels
 */
function patternCell({ run, pattern, checks }, labels) {
  const limits = checks
    .filter(({ metric }) => !run.ratios.includes(metric))
    .map((check) => {
      const text = `${check.metric} ${metricValue(check.metric, check.value)} (${boundText(check, check.floor)})`;
      return check.ok ? aside(text) : el("div", {}, badge(text, "bad"));
    });
  const size = aside(labels !== null && counted(labels, "label"));
  return [pattern ?? el("strong", {}, "Total"), size, ...limits];
}

/**
 * @param {string} metric
 * @returns {Column<ScoreRow>}
 */
function ratioColumn(metric) {
  return {
    title: metric,
    numeric: true,
    value: ({ figures }) => figures[metric] ?? -1,
    cell: (row) => {
      const { figures, checks } = row;
      const own = checks.filter((check) => check.metric === metric);
      const fraction = figures.fractions[metric];
      const floors = own.map((check) => boundText(check, check.floor)).join(" ");
      const value = el(fraction ? "b" : "em", {}, metricValue(metric, figures[metric] ?? null));
      const failed = own.some(({ ok }) => !ok);
      const higher = leads(row, [ratioOf(metric)]);
      return el(
        "div",
        { class: `score ${failed ? "bad" : higher ? "good" : ""}` },
        el(
          "p",
          {},
          value,
          failed ? badge(`needs ${floors}`, "bad") : aside(higher ? "highest" : floors),
        ),
        fraction && [gauge(fraction, own), fractionText(fraction)],
      );
    },
  };
}

/** @param {Fraction} fraction */
function fractionText({ numerator, denominator, interval }) {
  const [low, high] = [Math.floor(interval[0] * 100), Math.ceil(interval[1] * 100)];
  const title = `95% interval: ${interval.map(percent).join(" to ")}`;
  return el("p", { title }, aside(`${numerator}/${denominator}`), aside(`${low}–${high}%`));
}

/**
 * @param {Fraction} fraction
 * @param {Check[]} checks
 */
function gauge({ numerator, denominator, interval: [low, high] }, checks) {
  const at = (/** @type {number} */ ratio) => `left:${ratio * 100}%`;
  return el(
    "div",
    { class: "gauge" },
    el("i", { class: "interval", style: `${at(low)};width:${(high - low) * 100}%` }),
    checks.map(({ floor }) => el("i", { class: "floor", style: at(floor) })),
    el("i", { class: "value", style: at(numerator / denominator) }),
  );
}
