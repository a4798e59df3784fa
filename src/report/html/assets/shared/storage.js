// What the browser keeps for the pages. One in a sandbox may keep nothing, and works all the same.

/** @typedef {"localStorage" | "sessionStorage"} Store */

/**
 * @param {Store} store
 * @param {string} key
 */
export function stored(store, key) {
  try {
    return JSON.parse(window[store].getItem(`assay:${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Store} store
 * @param {string} key
 * @param {unknown} value
 */
export function keep(store, key, value) {
  try {
    window[store].setItem(`assay:${key}`, JSON.stringify(value));
  } catch {
    // It is forgotten with the page.
  }
}
