// Where the reader is in a view. A link opens at what it names; Back returns to what was left.

import { keep, stored } from "./storage.js";

/** @typedef {number[]} Trail An element, as the place of each ancestor among its siblings. */
/**
 * @typedef {object} Position
 * @property {number} top
 * @property {Trail} focus
 * @property {boolean[]} open One for each `details`.
 * @property {[Trail, left: number, top: number][]} panels Those that are scrolled.
 */

/** @type {Map<string, Position>} */
const leftPositions = new Map();

/** The step in the browser's history that is on the screen. */
let shownStep = "";

/** Call it while the view is still on the screen. */
export function savePosition() {
  const scrolled = [...document.querySelectorAll("main *")].filter(
    (element) => element.scrollTop || element.scrollLeft,
  );
  /** @type {Position} */
  const position = {
    top: scrollY,
    focus: trailTo(document.activeElement),
    open: [...document.querySelectorAll("details")].map(({ open }) => open),
    panels: scrolled.map((panel) => [trailTo(panel), panel.scrollLeft, panel.scrollTop]),
  };
  leftPositions.set(shownStep, position);
  keep("sessionStorage", shownStep, position);
}

/** Call it when a view has been drawn. */
export function takePosition() {
  history.scrollRestoration = "manual";
  shownStep = history.state ?? String(Math.random());
  history.replaceState(shownStep, "");
  for (const item of document.querySelectorAll("nav [aria-current]")) centreInList(item);
  const position = leftPositions.get(shownStep) ?? stored("sessionStorage", shownStep);
  if (position) returnTo(position);
  else land();
}

/** @param {Position} position */
function returnTo({ top, focus, open, panels }) {
  document.querySelectorAll("details").forEach((details, at) => {
    details.open = open[at] ?? details.open;
  });
  for (const [trail, ...offsets] of panels) elementAt(trail)?.scrollTo(...offsets);
  elementAt(focus)?.focus({ preventScroll: true });
  scrollTo(0, top);
}

/** Goes to the first element with `data-landing`, unless it shows well from the top of the page. */
function land() {
  scrollTo(0, 0);
  const target = /** @type {HTMLElement | null} */ (document.querySelector("[data-landing]"));
  if (target && target.getBoundingClientRect().top > innerHeight / 2) target.scrollIntoView();
  if (document.activeElement !== document.body) return;
  // The link that was followed is gone, and the focus with it. A list may hold it anew.
  const current = /** @type {NodeListOf<HTMLAnchorElement>} */ (
    document.querySelectorAll("main a[aria-current]")
  );
  const next = [...current].find(({ hash }) => hash === location.hash) ?? target;
  if (next && next.tabIndex < 0) next.tabIndex = -1;
  if (leftPositions.size) (next ?? document.querySelector("main"))?.focus({ preventScroll: true });
}

/**
 * Scrolls a list of links, and not the page.
 * @param {Element} item
 */
function centreInList(item) {
  const list = item.closest("nav") ?? item;
  const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollBy(
    inner.x + inner.width / 2 - (outer.x + outer.width / 2),
    inner.y + inner.height / 2 - (outer.y + outer.height / 2),
  );
}

/**
 * @param {Element | null} element
 * @returns {Trail}
 */
function trailTo(element) {
  const parent = element?.parentElement;
  if (!parent || element === document.body) return [];
  return [...trailTo(parent), [...parent.children].indexOf(element)];
}

/** @param {Trail} trail */
function elementAt(trail) {
  /** @type {Element | undefined} */
  let element = document.body;
  for (const at of trail) element = element?.children[at];
  return /** @type {HTMLElement | undefined} */ (element);
}
