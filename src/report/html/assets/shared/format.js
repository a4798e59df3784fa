// Numbers and lists as the pages write them.

/** @param {number} value */
export function number(value) {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  if (count === 1) return `1 ${noun}`;
  return `${number(count)} ${noun.replace(/(?<=[^aeiou])y$/, "ie").replace(/s$/, "se")}s`;
}

/**
 * Rounded down, so that only a perfect score reads 100%.
 * @param {number} ratio
 */
export function percent(ratio) {
  return `${Math.floor(ratio * 10000 + 1e-9) / 100}%`;
}

/**
 * How often each name occurs, the most frequent first.
 * @param {string[]} names
 */
export function tally(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/**
 * A test for lower-case text that holds every word of a query.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
export function matcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/**
 * Puts off work until its result is first asked for.
 * @template Value
 * @param {() => Value} compute
 */
export function lazy(compute) {
  /** @type {Value | undefined} */
  let value;
  return () => {
    value ??= compute();
    return value;
  };
}
