// Lays each table out so that no column is hidden. A table that scrolled sideways could not keep
// its header in view.

/** From the roomiest; `table.css` draws them. */
const TABLE_LAYOUTS = ["wide", "tight"];
/** On a narrower screen each row is always a small list. */
const PHONE_WIDTH = 680;

let fittedWidth = 0;

/** @param {ParentNode} within */
export function fitTables(within) {
  fittedWidth = innerWidth;
  const tables = /** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(".rows"));
  for (const grid of tables) {
    const fits = (/** @type {string} */ layout) => {
      grid.dataset.layout = layout;
      return grid.offsetWidth <= (grid.parentElement?.clientWidth ?? 0) + 1;
    };
    if (innerWidth < PHONE_WIDTH || !TABLE_LAYOUTS.some(fits)) grid.dataset.layout = "stacked";
  }
}

// A phone's height changes as it scrolls.
addEventListener("resize", () => innerWidth !== fittedWidth && fitTables(document));
