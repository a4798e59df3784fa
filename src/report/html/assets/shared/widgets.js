// Small parts that several tabs share.

import { el, svg } from "./dom.js";
import { number } from "./format.js";

/** @import { Child } from "./dom.js" */
/** @typedef {"good" | "bad" | "warn" | "plain"} Tone */

const NOTICE_LINES_OPEN = 6;

const ICONS = {
  mark: "M9 3h6M10 3v6l-5.5 9.5A1.7 1.7 0 0 0 6 21h12a1.7 1.7 0 0 0 1.5-2.5L14 9V3M7 15h10",
  theme: "M20 14.2A8.3 8.3 0 1 1 9.8 4 7.4 7.4 0 0 0 20 14.2z",
  pass: "m5 12.5 4.5 4.5L19 7.5",
  fail: "m7 7 10 10M17 7 7 17",
  alert: "M12 6v8M12 18v.01",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * @param {string} text
 * @param {Tone} tone
 */
export function badge(text, tone = "plain") {
  return el("span", { class: `badge ${tone}` }, text);
}

/**
 * A second, quieter line.
 * @param {Child} text
 */
export function aside(text) {
  return text ? el("span", { class: "aside" }, text) : null;
}

/**
 * A path or a name, which may wrap after its separators.
 * @param {string} text
 */
export function code(text) {
  const parts = text.split(/(?<=[/\\@])/, 100);
  const rest = text.slice(parts.join("").length);
  return el(
    "code",
    {},
    parts.map((part) => [part, el("wbr")]),
    rest,
  );
}

/**
 * @param {string | null | undefined} file
 * @param {number | null} [line]
 */
export function place(file, line) {
  return line ? `${file}:${line}` : (file ?? "");
}

/**
 * @param {string} title
 * @param {Child} advice
 * @param {string} [command] Something to run or to write.
 */
export function emptyState(title, advice, command) {
  const example = command && el("pre", {}, command);
  return el("div", { class: "empty" }, el("h2", {}, title), el("p", {}, advice), example);
}

/**
 * Says that the address names something which the page lacks.
 * @param {string} noun
 * @param {string} name
 * @param {Child} [instead] What is shown in its place, or where to go.
 */
export function gone(noun, name, instead) {
  const lack = el("strong", {}, `This report has no ${noun} `, code(name), ".");
  const attributes = { class: "notice warn gone", role: "alert", "data-landing": true };
  return el("p", attributes, lack, " The link may be older than the report. ", instead);
}

/**
 * @param {string} title
 * @param {string | null} hint
 * @param {Child[]} content
 */
export function section(title, hint, ...content) {
  const heading = el("header", {}, el("h2", {}, title), hint && el("p", {}, hint));
  return el("section", { class: "section" }, heading, ...content);
}

/** @param {{ label: string, value: number, link?: string, tone?: Tone }[]} figures */
export function tiles(figures) {
  const cards = figures.map(({ label, value, link, tone }) =>
    el(
      link ? "a" : "div",
      { class: "tile", href: link },
      el("strong", { class: value > 0 && tone }, number(value)),
      el("span", {}, label),
    ),
  );
  return el("div", { class: "tiles" }, cards);
}

/**
 * A thin bar.
 * @param {number} share From 0 to 1.
 */
export function meter(share) {
  return el("span", { class: "meter" }, el("span", { style: `width:${share * 100}%` }));
}

/**
 * Lets the keyboard scroll something wide.
 * @param {string} label
 * @param {Child} content
 */
export function scroller(label, content) {
  return el("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label }, content);
}

/**
 * Lines that must not be overlooked; nothing when there are none.
 * @param {string} title
 * @param {Child[]} lines
 * @param {Tone} tone
 * @param {number} count What the badge says, where a line stands for several things.
 */
export function notice(title, lines, tone, count = lines.length) {
  if (!lines.length) return null;
  const items = lines.map((line) => el("li", {}, line));
  const attributes = { class: `notice ${tone}`, open: lines.length <= NOTICE_LINES_OPEN };
  const summary = el("summary", {}, title, " ", badge(number(count), tone));
  return el("details", attributes, summary, el("ul", {}, items));
}
