// Works out one view of the graph when it is opened: which it is, its circles and their links.

import { href, setting } from "../shared/address.js";
import { lazy, tally } from "../shared/format.js";
import { allFiles, fileNumbers, hasLayers, neighbours, tidyPath } from "./data.js";
import { fold, holds, lineage, unfolded } from "./folding.js";
import { layOut } from "./layout.js";

/** @import { Folding, Item } from "./folding.js" */
/** @typedef {ReturnType<typeof viewOf>} View */
/** @typedef {View["circles"][number]} Circle */

const FILE_RADIUS = 7;
const GROUP_RADII = { least: 13, most: 32 };
/** How many links out of each circle pull on it and are drawn in full, beside the heaviest one in. */
const STRONG_LINKS = 2;
const NO_LAYER = "(no layer)";

const byFolder = lazy(() => foldFiles(false));
const byLayer = lazy(() => foldFiles(true));

/** @param {boolean} isByLayer A file in several layers is then under their joined names. */
function foldFiles(isByLayer) {
  const paths = allFiles.map(({ path, layers }) =>
    isByLayer ? [layers.join(" + ") || NO_LAYER, ...path.split("/")] : path.split("/"),
  );
  return fold(paths, isByLayer);
}

/**
 * The group that the address opens, the item that it picks, and what it names in vain.
 * For a file or a pick, the group is the widest that shows it.
 */
export function addressedItems() {
  const wantsLayers = setting("by") === "layer";
  const folding = wantsLayers && hasLayers ? byLayer() : byFolder();
  const [path, opened, picked] = ["file", "in", "pick"].map((key) => tidyPath(setting(key)));
  /** @type {[noun: string, name: string][]} */
  const lacking = wantsLayers && !hasLayers ? [["view by", "layer"]] : [];
  /** @type {(noun: string, key: string) => Item} */
  const nearest = (noun, key) => {
    let [item, rest] = [itemNamed(folding, key), key];
    if (!item) lacking.push([noun, key]);
    while (!item) {
      rest = rest.slice(0, Math.max(0, rest.lastIndexOf("/")));
      item = itemNamed(folding, rest);
    }
    return item;
  };
  const groupNoun = folding.keepsTop ? "layer or folder" : "folder";
  const item = path ? nearest("source file", path) : nearest(groupNoun, opened);
  const asked = picked && !lacking.length ? itemNamed(folding, picked) : undefined;
  if (picked && !lacking.length && !asked) lacking.push([`file or ${groupNoun}`, picked]);

  const target = asked ?? (item.file === null ? undefined : item);
  if (!target) return { folding, group: item, start: undefined, lacking };
  const shows = (/** @type {Item} */ it) => unfolded(folding, it).includes(target);
  const group = [item, ...lineage(target)].find(shows);
  return { folding, group: group ?? target, start: group && target, lacking };
}

/**
 * @param {Folding} folding
 * @param {string} key
 */
function itemNamed({ root, items, leaves }, key) {
  const hasKey = (/** @type {Item} */ item) => item.key === key;
  return (
    leaves[fileNumbers().get(key) ?? -1] ??
    // The name of a layer may look like a path.
    root.members.find(hasKey) ??
    items.find(hasKey) ??
    // A folder that holds only another is one item with it.
    items.find((item) => item.key.startsWith(`${key}/`))
  );
}

/**
 * Opens a group, or picks a file.
 * @param {Folding} folding
 * @param {Item} item
 */
export function itemHref(folding, { file, key }) {
  return graphHref(folding, file === null ? { in: key } : { file: allFiles[file].path });
}

/**
 * @param {Folding} folding
 * @param {Record<string, string>} settings
 */
export function graphHref({ keepsTop }, settings) {
  return href("graph", { by: keepsTop ? "layer" : "", ...settings });
}

/**
 * @param {Folding} folding
 * @param {Item} group
 */
export function viewOf(folding, group) {
  const shown = unfolded(folding, group);
  const links = linksBetween(folding, shown);
  const largest = Math.max(30, ...shown.map(({ size }) => size));
  const { least, most } = GROUP_RADII;
  const radii = shown.map(({ file, size }) =>
    file === null ? least + (most - least) * Math.sqrt(size / largest) : FILE_RADIUS,
  );
  const springs = links.filter(({ strong }) => strong);
  const { width, height, centres } = layOut(radii, springs);
  const circles = shown.map((item, at) => {
    const [[language]] = tally(filesOf(folding, item).map((file) => allFiles[file].language));
    return { item, language, radius: radii[at], ...centres[at] };
  });
  return { folding, group, width, height, circles, links };
}

/**
 * What the files of an item use or are used by in the whole tree, the most linked first. That is a
 * circle of the view, or else the widest file or folder that lies wholly outside it.
 * @param {View} view
 * @param {Item} item
 * @param {"uses" | "users"} direction
 */
export function partnersOf({ folding, group, circles }, item, direction) {
  const around = new Set(lineage(group));
  const partnerOf = (/** @type {Item} */ leaf) =>
    circles.find((circle) => holds(circle.item, leaf))?.item ??
    lineage(leaf).find((it) => !around.has(it) && !it.isRun) ??
    leaf;
  /** @type {Map<Item, number>} */
  const counts = new Map();
  for (const other of filesOf(folding, item).flatMap((file) => neighbours()[file][direction])) {
    if (holds(item, folding.leaves[other])) continue;
    const partner = partnerOf(folding.leaves[other]);
    counts.set(partner, (counts.get(partner) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/**
 * @param {Folding} folding
 * @param {Item} item
 */
function filesOf({ order }, { start, size }) {
  return order.slice(start, start + size);
}

/**
 * The links from the files of one circle to those of another, the heaviest first.
 * @param {Folding} folding
 * @param {Item[]} shown
 */
function linksBetween(folding, shown) {
  const circleOf = new Int32Array(allFiles.length).fill(-1);
  shown.forEach((item, at) => {
    for (const file of filesOf(folding, item)) circleOf[file] = at;
  });
  const links = shown.flatMap((item, from) => {
    const counts = shown.map(() => 0);
    for (const file of filesOf(folding, item)) {
      for (const used of neighbours()[file].uses) {
        if (circleOf[used] >= 0) counts[circleOf[used]] += 1;
      }
    }
    const all = counts.map((count, to) => ({ from, to, count, strong: true }));
    return all.filter(({ to, count }) => count && to !== from);
  });
  links.sort((a, b) => b.count - a.count);
  if (links.length <= shown.length * STRONG_LINKS) return links;
  const [outgoing, incoming] = [shown.map(() => 0), shown.map(() => 0)];
  for (const link of links) {
    link.strong = outgoing[link.from] < STRONG_LINKS;
    outgoing[link.from] += 1;
    // What is in no layer, such as tests, uses everything and would hide how the layers relate.
    if (shown[link.from].key === NO_LAYER) continue;
    link.strong ||= incoming[link.to] === 0;
    incoming[link.to] += 1;
  }
  return links;
}
