// A search field that offers links to the best matches.

import { el, fill } from "../shared/dom.js";
import { lazy, matcher, number } from "../shared/format.js";
import { aside } from "../shared/widgets.js";

/** @typedef {{ name: string, detail: string, link: () => string }} Candidate */

const MATCHES_SHOWN = 12;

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

  field.addEventListener("input", () => {
    const query = field.value.trim().toLowerCase();
    results.hidden = !query;
    if (!query) return;
    const matches = matcher(query);
    const found = candidates()
      .filter(({ text }) => matches(text))
      .map((it) => ({ it, rank: (it.text.startsWith(query) ? 0 : 1000) + it.name.length }))
      .sort((a, b) => a.rank - b.rank);
    const rows = found
      .slice(0, MATCHES_SHOWN)
      .map(({ it }) => el("li", {}, el("a", { href: it.link() }, it.name, aside(it.detail))));
    const more = found.length - rows.length;
    const note = found.length ? more > 0 && `and ${number(more)} more` : "Nothing matches.";
    fill(results, rows, note && el("li", { class: "aside" }, note));
  });

  root.addEventListener("keydown", (event) => {
    const stops = [field, ...results.querySelectorAll("a")];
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
  results.addEventListener("click", () => {
    results.hidden = true;
  });
  return root;
}
