// A search field that offers links to the best matches.

import { button, el, fill } from "../shared/dom.js";
import { lazy, matcher, number } from "../shared/format.js";
import { aside } from "../shared/widgets.js";
import { tidyPath } from "./data.js";

/** @typedef {{ name: string, detail: string, link: () => string }} Candidate */

const MATCHES_SHOWN = 12;
const MATCHES_ADDED = 100;

/**
 * @param {string} label
 * @param {() => Candidate[]} list Called at the first search.
 */
export function finder(label, list) {
  const candidates = lazy(() =>
    list().map((it) => ({ ...it, text: `${it.name} ${it.detail}`.toLowerCase() })),
  );
  const field = el("input", { type: "search", placeholder: label, "aria-label": label });
  const results = el("ul", { class: "matches", hidden: true });
  const root = el("div", { class: "finder", role: "search" }, field, results);

  /** @type {(found: Candidate[], shown: number) => void} */
  const offer = (found, shown) => {
    const rows = found
      .slice(0, shown)
      .map((it) => el("li", {}, el("a", { href: it.link() }, it.name, aside(it.detail))));
    const more = button({ class: "more" }, `and ${number(found.length - shown)} more`, () => {
      offer(found, shown + MATCHES_ADDED);
      results.querySelectorAll("a")[shown].focus();
    });
    const nothing = !found.length && el("li", { class: "aside" }, "Nothing matches.");
    fill(results, rows, found.length > shown && el("li", {}, more), nothing);
  };

  field.addEventListener("input", () => {
    const typed = tidyPath(field.value.trim());
    results.hidden = !typed;
    if (!typed) return;
    const matches = matcher(typed);
    const found = candidates()
      .filter(({ text }) => matches(text))
      .map((it) => ({ it, rank: matchRank(it, typed) }))
      .sort((a, b) => a.rank - b.rank || a.it.name.length - b.it.name.length)
      .map(({ it }) => it);
    offer(found, MATCHES_SHOWN);
  });

  root.addEventListener("keydown", (event) => {
    const stops = [field, ...results.querySelectorAll("a"), ...results.querySelectorAll("button")];
    const at = stops.indexOf(/** @type {HTMLAnchorElement} */ (event.target));
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0 && !results.hidden) stops[1]?.click();
    else if (event.key === "Escape") {
      field.value = "";
      results.hidden = true;
      field.focus();
    } else return;
    event.preventDefault();
  });
  results.addEventListener("click", ({ target }) => {
    results.hidden = !!(/** @type {Element} */ (target).closest("a"));
  });
  return root;
}

/**
 * The lower the better: the whole path or name, then their last parts, then a part of the name.
 * @param {Candidate} candidate
 * @param {string} typed
 */
function matchRank({ name, detail }, typed) {
  const [query, ownName, path] = [typed, name, detail].map((text) => text.toLowerCase());
  return [
    detail === typed,
    name === typed,
    path === query || ownName === query,
    path.endsWith(`/${query}`) || ownName.endsWith(`.${query}`),
    ownName.startsWith(`${query}.`),
    ownName.startsWith(query),
    ownName.includes(query),
    true,
  ].indexOf(true);
}
