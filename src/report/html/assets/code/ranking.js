// Ranks the files to read for a symbol, by spreading a weight along its edges in both directions.

import { lazy } from "../shared/format.js";
import { allSymbols, forEachEdge, symbolCount, tree } from "./data.js";

const STEPS = 3;
/** The part of its weight that a node hands on. */
const HANDED_ON = 0.5;
/** What a symbol uses explains it better than what uses it. */
const USER_SHARE = 0.6;

/** @typedef {{ node: number, type: string, outgoing: boolean }} Step */
/** @typedef {Step & { from: number, weight: number }} Reason */

/** For each node, the steps to its neighbours. Nodes are the symbols, and then the files. */
const steps = lazy(() => {
  /** @type {Step[][]} */
  const lists = tree.edges.map(() => []);
  forEachEdge((source, target, type) => {
    lists[source].push({ node: target, type, outgoing: true });
    lists[target].push({ node: source, type, outgoing: false });
  });
  return lists;
});

/** @param {number} node */
function fileOf(node) {
  return allSymbols()[node]?.file ?? node - symbolCount;
}

/**
 * The other files within reach, best first, each with the strongest of the nearest edges into it.
 * @param {number} symbol
 */
export function rankFiles(symbol) {
  const members = allSymbols().filter(({ id, parent }) => id === symbol || parent === symbol);
  let weights = new Map(members.map(({ id }) => [id, 1]));
  const seen = new Set(weights.keys());
  /** @type {Map<number, { file: number, score: number, distance: number, reason: Reason }>} */
  const files = new Map();

  for (let distance = 1; distance <= STEPS; distance++) {
    /** @type {Map<number, number>} */
    const reached = new Map();
    for (const [from, held] of weights) {
      for (const step of steps()[from].filter(({ node }) => !seen.has(node))) {
        // An edge says little when either end has many.
        const crowd = Math.sqrt(steps()[from].length * steps()[step.node].length ** 0.5);
        const weight = (held * HANDED_ON * (step.outgoing ? 1 : USER_SHARE)) / crowd;
        reached.set(step.node, Math.min(held, (reached.get(step.node) ?? 0) + weight));

        const [file, reason] = [fileOf(step.node), { ...step, from, weight }];
        const entry = files.get(file) ?? { file, score: 0, distance, reason };
        entry.score += weight / distance ** 2;
        if (distance === entry.distance && weight > entry.reason.weight) entry.reason = reason;
        files.set(file, entry);
      }
    }
    for (const node of reached.keys()) seen.add(node);
    weights = reached;
  }
  files.delete(fileOf(symbol));
  return [...files.values()].sort((a, b) => b.score - a.score || a.file - b.file);
}
