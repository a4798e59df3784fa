// The first thing on the page: whether the run passed, or which tool did best.

import { el } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { icon } from "../shared/widgets.js";
import { comparing, scores, suiteRuns } from "./data.js";

export function verdict() {
  if (scores.scanErrors.length) {
    const detail = `${counted(scores.scanErrors.length, "scan")} failed, so some suites have no score.`;
    return banner("warn", "Not judged", detail);
  }
  return comparing ? ranking() : passOrFail();
}

function passOrFail() {
  const checks = scores.runs.flatMap((run) => run.checks);
  const held = checks.filter(({ ok }) => ok).length;
  const suites = counted(suiteRuns.size, "suite");
  const detail = `${number(held)} of ${counted(checks.length, "check")} held in ${suites}.`;
  if (!scores.failures.length) return banner("good", "Pass", detail);
  return banner("bad", "Fail", `${counted(scores.failures.length, "failure")}. ${detail}`);
}

function ranking() {
  const tools = scores.tools
    .map((tool) => {
      const faults = scores.faults.filter((fault) => fault.tool === tool);
      return { tool, faults: faults.length, missed: faults.filter(({ missed }) => missed).length };
    })
    .sort((a, b) => a.faults - b.faults);
  const best = tools.filter(({ faults }) => faults === tools[0].faults).map(({ tool }) => tool);
  const details = tools.map(
    ({ tool, faults, missed }) =>
      `${tool}: ${counted(missed, "miss")}, ${counted(faults - missed, "wrong fact")}.`,
  );
  const title = `${best.join(" and ")} ${best.length > 1 ? "tie for" : "has"} the fewest faults`;
  return banner("good", title, details.join(" "));
}

/**
 * @param {"good" | "bad" | "warn"} tone
 * @param {string} title
 * @param {string} detail
 */
function banner(tone, title, detail) {
  const sign = /** @type {const} */ ({ good: "pass", bad: "fail", warn: "alert" })[tone];
  const words = el("div", {}, el("h2", {}, title), el("p", {}, detail));
  return el("div", { class: `verdict ${tone}` }, icon(sign), words);
}
