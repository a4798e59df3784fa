// The results of a run, and the words for its metrics.

import { setting } from "../shared/address.js";
import { number, percent } from "../shared/format.js";
import { embeddedData } from "../shared/shell.js";
import { gone } from "../shared/widgets.js";

/** @import { Run, ScoreData } from "./types.d.ts" */

/** @type {ScoreData} */
export const scores = embeddedData();

export const comparing = scores.tools.length > 0;

/** The runs of each suite: one for each tool. */
export const suiteRuns = Map.groupBy(scores.runs, ({ suite }) => suite);

/** With those that no tool could scan. */
export const suiteNames = [
  ...new Set([...scores.runs, ...scores.scanErrors].map(({ suite }) => suite)),
];

const suiteFaults = Map.groupBy(scores.faults, ({ suite }) => suite);

/**
 * @param {string} suite
 * @param {string | null} pattern Null for all.
 */
export function faultsOf(suite, pattern = null) {
  return (suiteFaults.get(suite) ?? []).filter((it) => pattern === null || it.pattern === pattern);
}

/**
 * Whether no scan of a suite failed.
 * @param {string} suite
 */
export function isScanned(suite) {
  return scores.scanErrors.every((it) => it.suite !== suite);
}

/** @param {Run} run */
export function unsupportedIn({ tool, suite, unsupported }) {
  return unsupported.map((list) => ({ tool, suite, why: `the tool does not support ${list}` }));
}

/** Where a tool gave no answer, so that to list nothing there proves nothing. */
export const blindSpots = [
  ...scores.scanErrors.map(({ tool, suite }) => ({ tool, suite, why: "a scan failed" })),
  ...scores.runs.filter(({ attempted }) => !attempted).flatMap(unsupportedIn),
];

/**
 * Says so if the address names a suite that is not among some.
 * @param {string[]} names
 * @param {string} [instead]
 */
export function goneSuite(names, instead) {
  const named = setting("suite");
  return named !== "" && !names.includes(named) && gone("suite", named, instead);
}

/**
 * @param {string} metric
 * @param {number | null} value
 */
export function metricValue(metric, value) {
  if (value === null) return "n/a";
  return /recall$|precision$/i.test(metric) ? percent(value) : number(value);
}

/**
 * @param {{ metric: string, kind: string }} floor
 * @param {number} value
 */
export function boundText({ metric, kind }, value) {
  return `${kind === "min" ? "≥" : "≤"} ${metricValue(metric, value)}`;
}
