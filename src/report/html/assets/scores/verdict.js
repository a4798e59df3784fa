// The first thing on the page: whether the run passed, or which tool did best.

import { el } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { icon } from "../shared/widgets.js";
import { blindSpots, comparing, scores, suiteRuns } from "./data.js";

export function verdict() {
  if (scores.scanErrors.length) {
    const { scanErrors, failures } = scores;
    const detail = `${counted(scanErrors.length, "scan")} failed, so some suites have no verdict.`;
    const also = failures.length ? ` The run also has ${counted(failures.length, "failure")}.` : "";
    return banner("warn", "Not judged", detail + also);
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
  const details = scores.tools.map((tool) => {
    const skipped = new Set(blindSpots.filter((it) => it.tool === tool).map((it) => it.suite));
    const faults = scores.faults.filter((it) => it.tool === tool && !skipped.has(it.suite));
    const missed = faults.filter((fault) => fault.missed).length;
    const parts = [
      skipped.size < suiteRuns.size && counted(missed, "miss"),
      skipped.size < suiteRuns.size && counted(faults.length - missed, "wrong fact"),
      skipped.size > 0 && `${counted(skipped.size, "suite")} unsupported`,
    ];
    return `${tool}: ${parts.filter(Boolean).join(", ")}.`;
  });
  const { best } = scores;
  if (!best.length) return banner("warn", "No tool leads on every ratio", details.join(" "));
  const title = `${best.join(" and ")} ${best.length > 1 ? "tie" : "is best"} on every ratio`;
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
