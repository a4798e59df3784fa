// Folds files into groups, so that no view of the graph has more circles than can be read.

const MAX_CIRCLES = 32;
/** Beside folders, more files than this get a group of their own. */
const MAX_LOOSE_FILES = 2;
/** A group is shown unfolded, if there is room, when it holds this part of a view's files. */
const UNFOLDED_SHARE = 0.15;
/** How much of each end's name the name of a run keeps. */
const RUN_NAME_CHARACTERS = 10;

/**
 * @typedef {object} Branch
 * @property {string} name
 * @property {number} [file] Only a file has one.
 * @property {string} [run] Names some neighbours of a crowded folder in links. Only a run has one.
 * @property {Branch[]} members
 */
/**
 * @typedef {object} Item A file, a folder or a run, at its place in a folding.
 * @property {string} key Names it in links.
 * @property {string} name
 * @property {string} folder The folder that holds it.
 * @property {string} path The folder that holds its members.
 * @property {number | null} file
 * @property {boolean} isRun
 * @property {Item | null} parent
 * @property {Item[]} members
 * @property {number} start Where its files begin in the folding's `order`.
 * @property {number} size How many files it has.
 */
/**
 * @typedef {object} Folding
 * @property {Item} root
 * @property {boolean} keepsTop
 * @property {Item[]} items Each before its members.
 * @property {Item[]} leaves The item of each file.
 * @property {number[]} order The files as the items hold them.
 */
/** @typedef {Map<string, Entries | number>} Entries A folder's folders and files, by name. */

/**
 * @param {string[][]} paths The parts of each file's path.
 * @param {boolean} keepsTop The first view shows all first parts, and nothing below them.
 * @returns {Folding}
 */
export function fold(paths, keepsTop) {
  /** @type {Pick<Folding, "items" | "leaves" | "order">} */
  const { items, leaves, order } = { items: [], leaves: Array(paths.length), order: [] };

  /** @type {(branch: Branch, parent: Item | null) => Item} */
  const add = ({ name, file, run, members }, parent) => {
    const folder = parent?.path ?? "";
    const path = run ? folder : below(folder, name);
    /** @type {Item} */
    const item = {
      key: run ? below(parent?.key ?? "", `~${run}`) : path,
      name,
      folder,
      path,
      file: file ?? null,
      isRun: !!run,
      parent,
      members: [],
      start: order.length,
      size: 0,
    };
    items.push(item);
    if (file !== undefined) {
      leaves[file] = item;
      order.push(file);
    }
    item.members = members.map((member) => add(member, item));
    item.size = order.length - item.start;
    return item;
  };
  const top = nested(paths);
  const members = keepsTop ? byName(top).map(branchOf) : folded(top);
  return { root: add({ name: "", members }, null), keepsTop, items, leaves, order };
}

/**
 * What the view of a group shows: its members, with the largest of them replaced by their own while
 * there is room.
 * @param {Folding} folding
 * @param {Item} group
 */
export function unfolded({ root, keepsTop }, group) {
  const shown = [...group.members];
  if (keepsTop && group === root) return shown;
  const fits = (/** @type {Item} */ { file, size, members }) =>
    file === null &&
    (size >= group.size * UNFOLDED_SHARE || size === 1 || group.size <= MAX_CIRCLES) &&
    shown.length - 1 + members.length <= MAX_CIRCLES;
  while (shown.some(fits)) {
    const [largest] = shown.filter(fits).sort((a, b) => b.size - a.size);
    shown.splice(shown.indexOf(largest), 1, ...largest.members);
  }
  return shown;
}

/**
 * The groups from the root down to an item, and then the item.
 * @param {Item} item
 * @returns {Item[]}
 */
export function lineage(item) {
  return item.parent ? [...lineage(item.parent), item] : [item];
}

/**
 * @param {Item} group
 * @param {Item} leaf
 */
export function holds({ start, size }, leaf) {
  return start <= leaf.start && leaf.start < start + size;
}

/**
 * @param {string} folder
 * @param {string} name
 */
export function below(folder, name) {
  return folder ? `${folder}/${name}` : name;
}

/** @param {string[][]} paths */
function nested(paths) {
  /** @type {Entries} */
  const top = new Map();
  paths.forEach((parts, file) => {
    let entries = top;
    for (const part of parts.slice(0, -1)) {
      if (!entries.has(part)) entries.set(part, new Map());
      entries = /** @type {Entries} */ (entries.get(part));
    }
    entries.set(parts[parts.length - 1], file);
  });
  return top;
}

/** @param {Entries} entries */
function byName(entries) {
  return [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
}

/**
 * @param {[string, Entries | number]} entry
 * @returns {Branch}
 */
function branchOf([name, inside]) {
  if (typeof inside === "number") return { name, file: inside, members: [] };
  return { name, members: folded(inside) };
}

/**
 * A folder that holds only another folder is one branch with it.
 * @param {[string, Entries | number]} entry
 * @returns {[string, Entries | number]}
 */
function joined(entry) {
  const [name, inside] = entry;
  if (typeof inside === "number" || inside.size > 1) return entry;
  const [[inner, next]] = inside;
  return typeof next === "number" ? entry : joined([`${name}/${inner}`, next]);
}

/**
 * The members of a folder: at most `MAX_CIRCLES`, folders first.
 * @param {Entries} entries
 */
function folded(entries) {
  const all = byName(entries).map(joined).map(branchOf);
  const folders = all.filter(({ file }) => file === undefined);
  const files = all.filter(({ file }) => file !== undefined);
  if (!folders.length || files.length <= MAX_LOOSE_FILES) return inRuns([...folders, ...files]);
  return inRuns([...folders, { name: "other files", run: "files", members: inRuns(files) }]);
}

/**
 * @param {Branch[]} branches
 * @returns {Branch[]}
 */
function inRuns(branches) {
  if (branches.length <= MAX_CIRCLES) return branches;
  const length = Math.ceil(branches.length / Math.ceil(branches.length / MAX_CIRCLES));
  const runs = Array.from({ length: Math.ceil(branches.length / length) }, (_, at) => {
    const members = branches.slice(at * length, (at + 1) * length);
    const ends = [0, -1].map((end) => endName(members, end));
    const name = ends.map((it) => [...it].slice(0, RUN_NAME_CHARACTERS).join("")).join(" … ");
    // Named by its ends, so that a link to it never leads to other files in a later report.
    return { name, run: ends.join("~"), members };
  });
  return inRuns(runs);
}

/**
 * @param {Branch[]} branches
 * @param {number} end 0 for the first file or folder of them, and -1 for the last.
 * @returns {string}
 */
function endName(branches, end) {
  const { name, run, members } = /** @type {Branch} */ (branches.at(end));
  return run ? endName(members, end) : name;
}
