// The Suites tab: what failed, the list of suites, and the scores of one.

import { href, setting } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { aside, emptyState, icon, notice, section } from "../shared/widgets.js";
import {
  comparing,
  goneSuite,
  isScanned,
  metricValue,
  scores,
  suiteNames,
  suiteRuns,
} from "./data.js";
import { failureNotice } from "./failures.js";
import { patternTable } from "./patterns.js";

/** @import { Run } from "./types.d.ts" */

/** In the order that suites are listed. */
const SUITE_STATES = /** @type {const} */ ({
  "not judged": { tone: "warn", sign: "alert" },
  failed: { tone: "bad", sign: "fail" },
  passed: { tone: "good", sign: "pass" },
});

export function suitesTab() {
  const scans = scores.scanErrors.map(({ tool, suite, message }) =>
    [tool, suite, message].filter(Boolean).join(": "),
  );
  const reasons = scores.weakenings.map(({ message, reason }) => `${message}. Reason: ${reason}`);
  const names = Object.keys(SUITE_STATES).flatMap((state) =>
    suiteNames.filter((suite) => suiteState(suite) === state),
  );
  const named = setting("suite");
  const current = names.includes(named) ? named : names.find((it) => suiteRuns.has(it));
  const notices = [
    goneSuite(names, current && `This is ${current}.`),
    notice("Failed scans", scans, "warn"),
    failureNotice(),
    notice("Weakened, with a reason", reasons, "warn"),
    notice("Notes on the earlier revision", scores.notes, "warn"),
  ];
  if (current === undefined) return [...notices, emptyState("No scores", "No suite was scanned.")];
  const runs = suiteRuns.get(current);
  const detail = runs
    ? suiteDetail(runs)
    : section(current, null, emptyState("No scores", "The scan of this suite failed."));
  const attributes = { class: "suites", "data-landing": named === current };
  return [...notices, el("div", attributes, suiteList(names, current), detail)];
}

/**
 * @param {string} suite
 * @returns {keyof typeof SUITE_STATES}
 */
function suiteState(suite) {
  if (!isScanned(suite)) return "not judged";
  return scores.failures.some((it) => it.suite === suite) ? "failed" : "passed";
}

/**
 * @param {string[]} names
 * @param {string} current
 */
function suiteList(names, current) {
  const links = names.map((suite) => {
    const state = suiteState(suite);
    const { tone, sign } = SUITE_STATES[state];
    const mark = el("span", { class: tone, role: "img", "aria-label": state }, icon(sign));
    const lines = suiteRuns.get(suite)?.map(({ tool, totals, headline, attempted }) => {
      const ratios = headline.slice(1).map((it) => metricValue(it, totals[it]));
      return aside([comparing && `${tool}: `, attempted ? ratios.join(" / ") : "unsupported"]);
    });
    return el(
      "a",
      { href: href("suites", { suite }), "aria-current": suite === current },
      !(comparing && state === "passed") && mark,
      el("span", {}, suite, lines ?? aside("the scan failed")),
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
