// The results of a run, and the words for its metrics.

import { number, percent } from "../shared/format.js";
import { embeddedData } from "../shared/shell.js";

/** @import { ScoreData } from "./types.d.ts" */

/** @type {ScoreData} */
export const scores = embeddedData();

export const comparing = scores.tools.length > 0;

/** The runs of each suite: one for each tool. */
export const suiteRuns = Map.groupBy(scores.runs, ({ suite }) => suite);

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
