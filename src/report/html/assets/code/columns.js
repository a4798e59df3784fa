// Reads the compact lists that src/report/html/code/columns.rs writes.

/** @import { Column, Columns } from "./types.d.ts" */

/**
 * @template Value
 * @param {Column<Value>} column
 */
export function valuesOf(column) {
  return Array.isArray(column) ? column : column.picks.map((at) => column.values[at]);
}

/**
 * @template Row
 * @param {Columns<Row>} columns
 * @returns {Row[]}
 */
export function rowsOf(columns) {
  /** @type {Record<string, unknown>[]} */
  const rows = [];
  for (const [key, column] of Object.entries(columns)) {
    valuesOf(column).forEach((value, at) => {
      rows[at] ??= {};
      rows[at][key] = value;
    });
  }
  return /** @type {Row[]} */ (rows);
}

/**
 * Visits each number of each list, with the place of its list.
 * @param {number[][]} lists Each as the steps from 0 through its numbers.
 * @param {(row: number, value: number) => void} visit
 */
export function forEachEntry(lists, visit) {
  lists.forEach((steps, row) => {
    let value = 0;
    for (const step of steps) {
      value += step;
      visit(row, value);
    }
  });
}
