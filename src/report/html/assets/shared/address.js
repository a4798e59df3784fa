// Keeps the state of a view in the address, as `#tab?key=value`, so that each view has a link.

/** @typedef {Record<string, string | number | null | undefined>} Settings */

export function address() {
  const [tab = "", ...query] = location.hash.slice(1).split("?");
  return { tab, settings: new URLSearchParams(query.join("?")) };
}

/** @param {string} key */
export function setting(key) {
  return address().settings.get(key) ?? "";
}

/**
 * @param {string} tab
 * @param {Settings} settings Empty ones are left out.
 */
export function href(tab, settings = {}) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(settings)) {
    if (value != null && value !== "") query.set(key, String(value));
  }
  return query.size ? `#${tab}?${String(query).replaceAll("%2F", "/")}` : `#${tab}`;
}

/**
 * Records a change that the view has already made, without a step in the history.
 * @param {Settings} changes
 */
export function remember(changes) {
  const { tab, settings } = address();
  const link = href(tab, { ...Object.fromEntries(settings), ...changes });
  history.replaceState(history.state, "", link);
}
