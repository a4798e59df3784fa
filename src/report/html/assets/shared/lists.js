// A list that shows its first rows, and the rest when it is opened.

import { el, fill } from "./dom.js";
import { number } from "./format.js";

/** @import { Child } from "./dom.js" */

/** Up to this many hidden rows are drawn at once, so that Back finds the list at its full height. */
const ROWS_DRAWN_AHEAD = 200;

/**
 * @template Row
 * @param {Row[]} rows
 * @param {number} shown
 * @param {(row: Row) => Child} draw
 */
export function shortList(rows, shown, draw) {
  const items = (/** @type {Row[]} */ some) => some.map((row) => el("li", {}, draw(row)));
  // One more row takes no more room than saying that there is one.
  if (rows.length <= shown + 1) return el("div", {}, el("ul", {}, items(rows)));
  const [rest, list] = [rows.slice(shown), el("ul")];
  const summary = el("summary", {}, `and ${number(rest.length)} more`);
  const more = el("details", { class: "more" }, summary, list);
  const drawRest = () => fill(list, items(rest));
  if (rest.length <= ROWS_DRAWN_AHEAD) drawRest();
  else more.addEventListener("toggle", drawRest, { once: true });
  return el("div", {}, el("ul", {}, items(rows.slice(0, shown))), more);
}
