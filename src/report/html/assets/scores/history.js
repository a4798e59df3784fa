// The History tab: how the floors moved, commit by commit.

import { el, svg } from "../shared/dom.js";
import { table } from "../shared/table.js";
import { aside, badge, code, emptyState, notice, section } from "../shared/widgets.js";
import { boundText, goneSuite, metricValue, scores, suiteNames } from "./data.js";

/** @import { Series, Step } from "./types.d.ts" */

const CHARTS_SHOWN = 8;
const CHANGE_TONES = /** @type {const} */ ({
  set: "plain",
  "already there": "warn",
  raised: "good",
  lowered: "bad",
  removed: "bad",
});

export function historyTab() {
  const { commits, floors, gaps } = scores.history;
  const notices = [
    goneSuite([...suiteNames, ...floors.map(({ suite }) => suite)]),
    notice("The history is not whole", gaps, "warn"),
  ];
  if (!floors.length) {
    const advice =
      "This tab follows the floors file through git. Commit the file, and in CI fetch the whole history. To record a gain:";
    return [...notices, emptyState("No history", advice, "assay eval --ratchet")];
  }
  const changes = floors.flatMap((floor) =>
    floor.steps.map((step) => ({
      floor,
      ...step,
      change: changeOf(floor, step),
      ...commits[step.at],
    })),
  );
  const rows = table({
    noun: "change",
    rows: changes.sort((a, b) => b.at - a.at),
    pageSize: 50,
    facets: { suite: ({ floor }) => floor.suite, change: ({ change }) => change },
    columns: [
      { title: "Date", width: "8rem", value: (it) => it.date, cell: (it) => it.date.slice(0, 10) },
      { title: "Suite", value: (it) => it.floor.suite },
      { title: "Floor", value: (it) => floorName(it.floor) },
      {
        title: "Change",
        value: (it) => it.change,
        cell: ({ floor, from, to, change }) => [
          badge(change, CHANGE_TONES[change]),
          from !== null && el("em", {}, ` ${metricValue(floor.metric, from)}`, to !== null && " →"),
          to !== null && ` ${metricValue(floor.metric, to)}`,
        ],
      },
      {
        title: "Commit",
        value: (it) => `${it.subject} ${it.id}`,
        cell: (it) => [el("em", {}, code(it.id.slice(0, 7))), " ", it.subject],
      },
    ],
  });
  const moved = floors
    .map((floor) => ({ ...floor, steps: stepsToLatest(floor) }))
    .filter((floor) => levelsOf(floor).length > 1)
    .sort((a, b) => b.steps.length - a.steps.length);
  const charts = el("div", { class: "tiles wide" }, moved.slice(0, CHARTS_SHOWN).map(stepChart));
  return [
    ...notices,
    moved.length > 0 && section("The floors that moved most often", null, charts),
    section(gaps.length ? "Changes" : "Every change", null, rows),
  ];
}

/**
 * A floor is raised when it asks for more, which for a `max` is a smaller number.
 * @param {Series} floor
 * @param {Step} step
 * @returns {keyof typeof CHANGE_TONES}
 */
function changeOf({ kind }, { at, from, to }) {
  if (to === null) return "removed";
  if (from === null) return scores.history.commits[at].cut ? "already there" : "set";
  return (kind === "min" ? to > from : to < from) ? "raised" : "lowered";
}

/**
 * The steps that led to a floor's latest value, without those of a branch that a merge overtook.
 * @param {Series} floor
 */
function stepsToLatest({ steps, latest }) {
  let wanted = latest;
  const chain = [];
  for (const step of steps.toReversed()) {
    if (wanted === null || step.to !== wanted) continue;
    chain.unshift(step);
    wanted = step.from;
  }
  return chain;
}

/**
 * Each value of a floor, with the commit from which it holds.
 * @param {Series} floor
 */
function levelsOf({ steps }) {
  const older = steps[0]?.from ?? null;
  const levels = steps.map(({ at, to }) => ({ at, value: Number(to) }));
  return older === null ? levels : [{ at: -1, value: older }, ...levels];
}

/** @param {Series} floor */
function floorName({ scope, metric }) {
  return `${metric}, ${scope === "*" ? "every pattern" : scope}`;
}

/**
 * One step for each commit, between the floor's lowest and highest value.
 * @param {Series} floor
 */
function stepChart(floor) {
  const levels = levelsOf(floor);
  const values = levels.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = levels.map(({ at, value }) => [
    ((at + 1) / (scores.history.commits.length + 1)) * 100,
    90 - ((value - low) / (high - low)) * 85,
  ]);
  const line = `M${points[0]}${points.map(([x, y]) => `H${x}V${y}`).join("")}H100`;
  const frame = { class: "steps", viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  return el(
    "div",
    { class: "tile" },
    el("h3", {}, floor.suite),
    aside(floorName(floor)),
    svg(
      "svg",
      { ...frame, "aria-hidden": true },
      svg("path", { class: "area", d: `${line}V100H${points[0][0]}z` }),
      svg("path", { class: "line", d: line }),
    ),
    el(
      "p",
      { class: "ends" },
      el("span", {}, boundText(floor, values[0])),
      el("b", {}, boundText(floor, values[values.length - 1])),
    ),
  );
}
