// A table that sorts and filters. It draws one page of rows at a time, so its size costs little.

import { remember, setting } from "./address.js";
import { assign, button, el, fill } from "./dom.js";
import { fitTables } from "./fitting.js";
import { counted, lazy, matcher, number, tally } from "./format.js";
import { icon } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} value What is sorted, and searched unless numeric.
 * @property {(row: Row) => Child} [cell]
 * @property {boolean} [numeric]
 * @property {string} [width]
 */
/**
 * @template Row
 * @typedef {object} TableSpec
 * @property {string} noun What one row is.
 * @property {Row[]} rows In the order that they have until the reader sorts them.
 * @property {Column<Row>[]} columns
 * @property {Record<string, (row: Row) => string>} [facets] Exact filters, each with a menu.
 * @property {Record<string, string[]>} [choices] Values that a facet's menu always offers.
 * @property {Record<string, (row: Row) => string>} [pins] Exact filters that only links set.
 * @property {string} [prefix] Keeps the settings of several tables in one tab apart.
 * @property {number} [pageSize]
 */

const PAGE_SIZE = 100;

/**
 * @template Row
 * @param {TableSpec<Row>} spec
 */
export function table(spec) {
  const { noun, columns, prefix = "", pageSize = PAGE_SIZE } = spec;
  const read = (/** @type {string} */ key) => setting(prefix + key);
  const select = selector(spec);
  const body = el("tbody");
  const status = el("p", { role: "status" });
  const pager = el("div", { class: "pager" });
  let page = 1;

  /** @param {Record<string, string | number>} changes */
  const change = (changes) => {
    const entries = Object.entries({ page: "", ...changes });
    remember(Object.fromEntries(entries.map(([key, value]) => [prefix + key, value])));
    draw();
  };
  /** @param {number} step */
  const turn = (step) => {
    change({ page: page + step });
    root.scrollIntoView();
  };
  const previous = button({}, "Previous", () => turn(-1));
  const next = button({}, "Next", () => turn(1));
  const position = el("span");
  const { controls, recount } = filterControls(spec, read, change);
  const headers = columns.map((column) => headerCell(column, read, change));

  const draw = () => {
    const rows = select(read);
    const pages = Math.max(1, Math.ceil(rows.length / pageSize));
    page = Math.min(pages, Math.max(1, Number.parseInt(read("page"), 10) || 1));
    const shown = rows.slice((page - 1) * pageSize, page * pageSize);
    const nothing = el("td", { colspan: columns.length, class: "nothing" }, "Nothing matches.");
    fill(body, rows.length ? shown.map((row) => tableRow(columns, row)) : el("tr", {}, nothing));
    const total = counted(spec.rows.length, noun);
    fill(status, rows.length < spec.rows.length ? `${number(rows.length)} of ${total}` : total);
    fill(position, `Page ${number(page)} of ${number(pages)}`);
    pager.hidden = pages === 1;
    previous.disabled = page === 1;
    next.disabled = page === pages;
    columns.forEach(({ title }, at) => {
      const order = ["ascending", "descending"][[title, `-${title}`].indexOf(read("sort"))];
      assign(headers[at], { "aria-sort": order });
    });
    recount((facet) => select((key) => (key === facet ? "" : read(key))));
    if (root.isConnected) fitTables(root);
  };

  const grid = el("table", { class: "rows" }, el("thead", {}, el("tr", {}, headers)), body);
  const keys = ["q", "sort", "page", ...Object.keys({ ...spec.facets, ...spec.pins })];
  const root = el(
    "div",
    { class: "card", "data-landing": keys.some(read) },
    el("div", { class: "toolbar" }, controls, status),
    grid,
    fill(pager, previous, position, next),
  );
  draw();
  return root;
}

/** @typedef {(key: string) => string} ReadSetting */
/** @typedef {(changes: Record<string, string>) => void} ChangeSettings */

/**
 * A function from the settings to the rows that they leave, in order.
 * @template Row
 * @param {TableSpec<Row>} spec
 */
function selector({ rows, columns, facets, pins }) {
  const searched = columns.filter((column) => !column.numeric);
  const texts = lazy(() =>
    rows.map((row) => `\n${searched.map(({ value }) => value(row)).join("\n")}\n`.toLowerCase()),
  );
  /** @type {Map<string, number[]>} */
  const orders = new Map();

  /** @param {string} sort A column's title, after `-` when it descends. */
  const orderBy = (sort) => {
    const order = [...rows.keys()];
    const column = columns.find(({ title }) => title === sort.replace(/^-/, ""));
    if (!column) return order;
    const values = rows.map(column.value);
    const { compare } = new Intl.Collator("en", { numeric: true });
    const sign = sort.startsWith("-") ? -1 : 1;
    return column.numeric
      ? order.sort((a, b) => sign * (Number(values[a]) - Number(values[b])))
      : order.sort((a, b) => sign * compare(String(values[a]), String(values[b])));
  };

  return (/** @type {ReadSetting} */ read) => {
    let kept = orders.get(read("sort")) ?? orderBy(read("sort"));
    orders.set(read("sort"), kept);
    for (const [key, value] of Object.entries({ ...facets, ...pins })) {
      const wanted = read(key);
      if (wanted) kept = kept.filter((at) => value(rows[at]) === wanted);
    }
    const query = read("q").trim().toLowerCase();
    const matches = matcher(query);
    const isExact = (/** @type {number} */ at) => Number(texts()[at].includes(`\n${query}\n`));
    if (query) kept = kept.filter((at) => matches(texts()[at]));
    if (query && !read("sort")) kept.sort((a, b) => isExact(b) - isExact(a));
    return kept.map((at) => rows[at]);
  };
}

/**
 * @template Row
 * @param {TableSpec<Row>} spec
 * @param {ReadSetting} read
 * @param {ChangeSettings} change
 */
function filterControls({ noun, rows, facets = {}, choices = {}, pins = {} }, read, change) {
  const label = `Filter by any text of a ${noun}`;
  const field = el("input", { type: "search", placeholder: "Filter", "aria-label": label });
  field.value = read("q");
  field.addEventListener("input", () => change({ q: field.value }));

  const menus = Object.entries(facets).flatMap(([key, value]) => {
    const found = tally(rows.map(value)).map(([name]) => name);
    const names = [...new Set([...(choices[key] ?? []), ...found, read(key)])].filter(Boolean);
    if (names.length < 2 && !read(key)) return [];
    const options = names.map((name) => el("option", { value: name }));
    const any = el("option", { value: "" }, choices[key]?.join(" or ") ?? `Any ${key}`);
    const menu = el("select", { "aria-label": `Filter by ${key}` }, any, options);
    menu.value = read(key);
    menu.addEventListener("change", () => change({ [key]: menu.value }));
    return { key, value, options, menu };
  });
  /** @param {(facet: string) => Row[]} rowsWithout The rows that every other filter leaves. */
  const recount = (rowsWithout) => {
    for (const { key, value, options } of menus) {
      const counts = new Map(tally(rowsWithout(key).map(value)));
      for (const it of options) fill(it, `${it.value} (${number(counts.get(it.value) ?? 0)})`);
    }
  };

  const chips = Object.keys(pins)
    .filter(read)
    .map((key) => {
      const attributes = { class: "chip", title: `Show every ${key}` };
      const chip = button(attributes, [el("code", {}, read(key)), icon("fail")], () => {
        chip.remove();
        field.focus();
        change({ [key]: "" });
      });
      return chip;
    });
  return { controls: [field, ...menus.map(({ menu }) => menu), ...chips], recount };
}

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {ReadSetting} read
 * @param {ChangeSettings} change
 */
function headerCell({ title, numeric, width }, read, change) {
  const cycle = numeric ? [`-${title}`, title] : [title, `-${title}`];
  const sort = () => change({ sort: cycle[cycle.indexOf(read("sort")) + 1] ?? "" });
  const style = width && `width:${width}`;
  return el("th", { scope: "col", class: numeric && "numeric", style }, button({}, title, sort));
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row} row
 */
function tableRow(columns, row) {
  const cells = columns.map(({ title, value, cell, numeric }) => {
    const plain = numeric ? number(Number(value(row))) : value(row);
    const content = el("div", {}, cell ? cell(row) : plain);
    return el("td", { class: numeric && "numeric", "data-title": title }, content);
  });
  return el("tr", {}, cells);
}
