// The frame of a page: its header, its tabs, the theme, and the state that tests wait on.

import { address, href } from "./address.js";
import { assign, button, el, fill } from "./dom.js";
import { fitTables } from "./fitting.js";
import { number } from "./format.js";
import { savePosition, takePosition } from "./position.js";
import { keep, stored } from "./storage.js";
import { emptyState, gone, icon } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{ id: string, title: string, count?: number, render: () => Child }} Tab */

/** The data that Assay wrote into the page. */
export function embeddedData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

/** @param {"layout" | "ready" | "empty" | "error"} state */
export function setGraphState(state) {
  document.body.dataset.graph = state;
}

/**
 * @param {object} page
 * @param {string} page.title
 * @param {string} page.subtitle
 * @param {Tab[]} page.tabs The first is shown when the address names none.
 * @param {Child} [page.banner] Stands above the tabs.
 */
export function showPage({ title, subtitle, tabs, banner }) {
  const main = el("main", { tabindex: -1 });
  const links = tabs.map(({ id, title, count }) =>
    el("a", { href: href(id) }, title, !!count && el("span", { class: "count" }, number(count))),
  );
  const masthead = el(
    "div",
    { class: "masthead" },
    el("span", { class: "brand" }, icon("mark"), "Assay"),
    el("h1", {}, title),
    el("p", {}, subtitle),
    themeButton(),
  );
  const nav = el("nav", { class: "tabs", "aria-label": "Sections" }, links);
  fill(document.body, el("header", { class: "top" }, masthead, banner, nav), main);

  const show = () => {
    const named = address().tab || tabs[0].id;
    const tab = tabs.find(({ id }) => id === named) ?? tabs[0];
    const current = links[tabs.indexOf(tab)];
    for (const link of links) assign(link, { "aria-current": link === current && "page" });
    main.dataset.tab = tab.id;
    try {
      fill(main, tab.id !== named && gone("tab", named, `This is ${tab.title}.`), tab.render());
    } catch (error) {
      fill(main, emptyState("This view could not be drawn", String(error)));
      throw error;
    }
    fitTables(main);
    takePosition();
  };
  // Unlike `hashchange`, this also comes between two steps that have the same address.
  addEventListener("popstate", () => {
    savePosition();
    show();
  });
  addEventListener("pagehide", savePosition);
  addEventListener("keydown", focusSearchOnSlash);
  show();
}

/** @param {KeyboardEvent} event */
function focusSearchOnSlash(event) {
  const field = document.querySelector("input");
  if (event.key !== "/" || event.target instanceof HTMLInputElement || !field) return;
  event.preventDefault();
  field.focus();
}

function themeButton() {
  const { style } = document.documentElement;
  style.colorScheme = stored("localStorage", "theme") ?? "";
  const label = "Switch between light and dark";
  return button({ class: "square", "aria-label": label, title: label }, icon("theme"), () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
    keep("localStorage", "theme", style.colorScheme);
  });
}

addEventListener("error", () => setGraphState("error"));
