// The History tab: how the floors moved, commit by commit.

import { el, svg } from "../shared/dom.js";
import { table } from "../shared/table.js";
import { aside, badge, code, emptyState, section } from "../shared/widgets.js";
import { boundText, metricValue, scores } from "./data.js";

/** @import { Series } from "./types.d.ts" */

const CHARTS_SHOWN = 8;
const CHANGE_TONES = /** @type {const} */ ({
  set: "plain",
  raised: "good",
  lowered: "bad",
  removed: "bad",
});

export function historyTab() {
  const { commits, floors } = scores.history;
  if (!floors.length) {
    return emptyState(
      "No history",
      "This tab follows the floors file through git. Commit the file, and in CI fetch the whole history. To record a gain:",
      "assay eval --ratchet",
    );
  }
  const changes = floors.flatMap((floor) =>
    floor.steps.map(([at, to], step) => {
      const from = floor.steps[step - 1]?.[1] ?? null;
      return { floor, at, from, to, change: changeOf(floor, from, to), ...commits[at] };
    }),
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
    .filter(({ steps }) => steps.length > 1 && steps.every(([, value]) => value !== null))
    .sort((a, b) => b.steps.length - a.steps.length);
  const charts = el("div", { class: "tiles wide" }, moved.slice(0, CHARTS_SHOWN).map(stepChart));
  return [
    moved.length > 0 && section("The floors that moved most often", null, charts),
    section("Every change", null, rows),
  ];
}

/**
 * A floor is raised when it asks for more, which for a `max` is a smaller number.
 * @param {Series} floor
 * @param {number | null} from
 * @param {number | null} to
 * @returns {keyof typeof CHANGE_TONES}
 */
function changeOf({ kind }, from, to) {
  if (to === null) return "removed";
  if (from === null) return "set";
  return (kind === "min" ? to > from : to < from) ? "raised" : "lowered";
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
  const values = floor.steps.map(([, value]) => Number(value));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = floor.steps.map(([at], step) => [
    (at / scores.history.commits.length) * 100,
    90 - ((values[step] - low) / (high - low)) * 85,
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
