// The Suites tab: each pattern's scores, beside their floors and intervals.

import { href, setting } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { counted, number, percent } from "../shared/format.js";
import { table } from "../shared/table.js";
import { aside, badge, emptyState, icon, notice, section } from "../shared/widgets.js";
import { boundText, comparing, metricValue, scores, suiteRuns } from "./data.js";

/** @import { Column } from "../shared/table.js" */
/** @import { Check, Figures, Fraction, Run } from "./types.d.ts" */
/** @typedef {{ run: Run, pattern: string | null, figures: Figures, checks: Check[] }} ScoreRow */

export function suitesTab() {
  const reasons = scores.weakenings.map(({ message, reason }) => `${message}. Reason: ${reason}`);
  const notices = [
    notice("Failed scans", scores.scanErrors, "warn"),
    notice("Failures", scores.failures, "bad"),
    notice("Weakened, with a reason", reasons, "warn"),
    notice("Notes on the earlier revision", scores.notes, "warn"),
  ];
  const fallback = scores.runs.find(({ ok }) => !ok) ?? scores.runs.at(0);
  const runs = suiteRuns.get(setting("suite")) ?? (fallback && suiteRuns.get(fallback.suite));
  if (!runs) return [...notices, emptyState("No scores", "No suite was scanned.")];
  return [...notices, el("div", { class: "suites" }, suiteList(runs[0].suite), suiteDetail(runs))];
}

/** @param {string} current */
function suiteList(current) {
  const links = [...suiteRuns].map(([suite, runs]) => {
    const { ok, headline } = runs[0];
    const [, recall, precision] = headline;
    const state = {
      class: ok ? "good" : "bad",
      role: "img",
      "aria-label": ok ? "passed" : "failed",
    };
    const lines = runs.map(({ tool, totals }) => {
      const [found, right] = [recall, precision].map((it) => metricValue(it, totals[it]));
      return aside(comparing ? `${tool}: ${found} / ${right}` : `${found} / ${right}`);
    });
    return el(
      "a",
      { href: href("suites", { suite }), "aria-current": suite === current },
      !comparing && el("span", state, icon(ok ? "pass" : "fail")),
      el("span", {}, suite, lines),
    );
  });
  const caption = aside("Recall / precision");
  return el("nav", { class: "card suite-list", "aria-label": "Suites" }, caption, links);
}

/** @param {Run[]} runs */
function suiteDetail(runs) {
  const [{ suite, scorer, raises, flips }] = runs;
  const costs = runs.map(({ tool, seconds, peakBytes, unscored }) => {
    const memory = peakBytes ? ` and ${number(Math.ceil(peakBytes / 1e6))} MB` : "";
    return `${tool || "The scan"} took ${seconds.toFixed(2)} s${memory}. Facts not scored: ${unscored}.`;
  });
  const caveats = runs.flatMap(({ tool, remarks }) =>
    remarks.map((remark) => (comparing ? `${tool}: ${remark}` : remark)),
  );
  const gains = raises.map(
    (it) =>
      `${it.scope}: ${it.metric} from ${metricValue(it.metric, it.from)} to ${metricValue(it.metric, it.to)}`,
  );
  const flipped = (flips ?? []).map(
    (it) => `${it.rewrite} ${it.broke ? "causes" : "cures"} ${it.problem}: ${it.text}`,
  );
  const key = el(
    "p",
    { class: "key aside" },
    el("span", {}, el("i", { class: "value" }), "value"),
    el("span", {}, el("i", { class: "interval" }), "95% interval"),
    !comparing && el("span", {}, el("i", { class: "floor" }), "floor"),
  );
  return section(
    suite,
    `Scored as ${scorer}. ${costs.join(" ")}`,
    notice("Read with care", caveats, "warn"),
    patternTable(runs),
    key,
    notice("Flipped by a rewrite", flipped, "bad"),
    notice("Floors that --ratchet would raise", gains, "good"),
  );
}

/** @param {Run[]} runs */
function patternTable(runs) {
  const [{ suite, ratios, headline }] = runs;
  const patterns = [...new Set(runs.flatMap((run) => Object.keys(run.patterns)))];
  const rows = [null, ...patterns].flatMap((pattern) =>
    runs.flatMap((run) => {
      const figures = pattern === null ? run.totals : run.patterns[pattern];
      const checks = run.checks.filter((check) => check.pattern === pattern);
      return figures?.fractions ? [{ run, pattern, figures, checks }] : [];
    }),
  );
  const faults = scores.faults.filter((fault) => fault.suite === suite);
  /** @param {ScoreRow} row */
  const faultCount = ({ run, pattern }) =>
    faults.filter((it) => it.tool === run.tool && (pattern === null || it.pattern === pattern))
      .length;
  /** @param {ScoreRow} row */
  const urgency = ({ pattern, checks }) =>
    pattern === null ? 2 : Number(checks.some((it) => !it.ok));

  /** @type {Column<ScoreRow>} */
  const faultColumn = {
    title: "Faults",
    numeric: true,
    value: faultCount,
    cell: (row) => {
      const link = href("faults", { suite, pattern: row.pattern, tool: row.run.tool });
      return faultCount(row) > 0 && el("a", { class: "pill", href: link }, number(faultCount(row)));
    },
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
        cell: (it) => patternCell(it, it.figures[headline[0]]),
      },
      ...(comparing ? [{ title: "Tool", value: (/** @type {ScoreRow} */ it) => it.run.tool }] : []),
      ...measured.map(ratioColumn),
      faultColumn,
    ],
  });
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
    cell: ({ figures, checks }) => {
      const own = checks.filter((check) => check.metric === metric);
      const fraction = figures.fractions[metric];
      const floors = own.map((check) => boundText(check, check.floor)).join(" ");
      const value = el(fraction ? "b" : "em", {}, metricValue(metric, figures[metric]));
      const failed = own.some(({ ok }) => !ok);
      return el(
        "div",
        { class: failed ? "score bad" : "score" },
        el("p", {}, value, failed ? badge(`needs ${floors}`, "bad") : aside(floors)),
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
