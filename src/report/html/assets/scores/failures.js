// Why the run failed, suite by suite, with links to the scores and the faults.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { shortList } from "../shared/lists.js";
import { notice } from "../shared/widgets.js";
import { faultsOf, scores, suiteRuns } from "./data.js";

/** @import { Failure } from "./types.d.ts" */

/** With more failures than this, each suite shows only its first. */
const FAILURES_UNFOLDED = 6;

export function failureNotice() {
  const groups = [...Map.groupBy(scores.failures, ({ suite }) => suite)].map(failureGroup);
  return notice("Failures", groups, "bad", scores.failures.length);
}

/** @param {[suite: string | null, Failure[]]} group */
function failureGroup([suite, failures]) {
  const shown = scores.failures.length > FAILURES_UNFOLDED ? 1 : failures.length;
  return el(
    "div",
    { class: "failures" },
    suite === null ? el("b", {}, "The run as a whole") : suiteLinks(suite),
    shortList(failures, shown, failureLine),
  );
}

/** @param {string} suite */
function suiteLinks(suite) {
  const fresh = suiteRuns.get(suite)?.[0].recorded && faultsOf(suite).filter((it) => !it.known);
  return [
    el("a", { href: href("suites", { suite }) }, el("b", {}, suite)),
    fresh && faultPill(fresh.length, "new fault", { suite, record: "new" }),
  ];
}

/** @param {Failure} failure */
function failureLine({ suite, check, text }) {
  if (suite === null || !check) return text;
  const { pattern } = check;
  return [text, faultPill(faultsOf(suite, pattern).length, "fault", { suite, pattern })];
}

/**
 * @param {number} count
 * @param {string} noun
 * @param {Record<string, string | null>} filters
 */
function faultPill(count, noun, filters) {
  const link = href("faults", filters);
  return count > 0 && el("a", { class: "pill", href: link }, counted(count, noun));
}
