// The Graph tab: one folder or layer at a time, with what is inside it folded into circles.

import { href, remember, setting } from "../shared/address.js";
import { el, fill, svg } from "../shared/dom.js";
import { setGraphState } from "../shared/shell.js";
import { emptyState } from "../shared/widgets.js";
import { LANGUAGE_NAMES, tree } from "./data.js";
import { drawView } from "./drawing.js";
import { finder } from "./finder.js";
import { describeFile, describeGroup, describeView } from "./inspector.js";
import { zoomable } from "./zoom.js";

/** @import { Folding, View } from "./types.d.ts" */

export function graphTab() {
  if (!tree.files.length) {
    setGraphState("empty");
    return emptyState(
      "No source files",
      "Assay reads PHP, JavaScript, TypeScript, Vue, Python, Go and Java, and skips what .gitignore lists. Check the folder that was scanned.",
    );
  }
  setGraphState("layout");
  const layers = setting("by") === "layer" ? tree.byLayer : null;
  const [folding, by] = layers ? [layers, "layer"] : [tree.byFolder, ""];
  const { view, start } = addressedView(folding);
  const panel = el("aside", { class: "inspector", "aria-label": "Details", tabindex: 0 });
  let picked = -1;

  /** @param {number} id An item of the view, or -1. */
  const show = (id) => {
    picked = id;
    pick(id);
    const file = folding.items[id]?.file;
    if (id < 0) fill(panel, describeView(folding, view));
    else if (file === null)
      fill(panel, describeGroup(folding, view, id, itemHref(folding, by, id)));
    else fill(panel, describeFile(file, by));
  };
  /** @param {number} id */
  const activate = (id) => {
    if (id === picked && folding.items[id]?.file === null) {
      location.hash = itemHref(folding, by, id);
      return;
    }
    remember({ in: folding.items[view.item].key, pick: folding.items[id]?.key, file: "" });
    show(id);
  };

  const { scene, pick } = drawView(folding, view, activate);
  const label = "Links between files. Arrow keys pan; plus and minus zoom.";
  const frame = svg("svg", { role: "group", "aria-label": label, tabindex: 0 }, scene);
  const { controls, fit } = zoomable(frame, scene, view);
  frame.addEventListener("keydown", ({ key }) => key === "Escape" && activate(-1));
  frame.addEventListener("dblclick", ({ target }) => target === frame && activate(-1));
  show(start);
  requestAnimationFrame(() => {
    fit();
    performance.mark("assay:graph-ready");
    setGraphState("ready");
  });

  const toolbar = [breadcrumbs(folding, by, view), foldingSwitch(by), graphFinder(folding, by)];
  return el(
    "div",
    { class: "card graph" },
    el("div", { class: "toolbar" }, toolbar),
    el("div", { class: "canvas" }, frame, legend(folding, view), controls),
    panel,
  );
}

/**
 * The view that the address names, and the item to pick in it. For a file, the widest that shows it.
 * @param {Folding} folding
 */
function addressedView({ items, views }) {
  const [path, opened, picked] = ["file", "in", "pick"].map(setting);
  const file = items.findIndex((item) => item.file !== null && tree.files[item.file].path === path);
  const holding = views.find(({ circles }) => circles.some(({ item }) => item === file));
  const view = holding ?? views.find(({ item }) => items[item].key === opened) ?? views[0];
  const circle = view.circles.find(({ item }) => item === file || items[item].key === picked);
  return { view, start: circle?.item ?? -1 };
}

/**
 * @param {Folding} folding
 * @param {string} by
 * @param {number} id
 */
function itemHref({ items }, by, id) {
  const { file, key } = items[id];
  return href("graph", file === null ? { by, in: key } : { by, file: tree.files[file].path });
}

/**
 * @param {Folding} folding
 * @param {string} by
 * @param {View} view
 */
function breadcrumbs(folding, by, view) {
  const trail = [];
  for (
    let /** @type {number | null} */ id = view.item;
    id !== null;
    id = folding.items[id].parent
  ) {
    const attributes = { href: itemHref(folding, by, id), "aria-current": id === view.item };
    trail.unshift(el("li", {}, el("a", attributes, folding.items[id].name || tree.name)));
  }
  return el("nav", { class: "crumbs", "aria-label": "Folder" }, el("ol", {}, trail));
}

/** @param {string} current */
function foldingSwitch(current) {
  if (!tree.byLayer) return null;
  const choices = Object.entries({ Folders: "", Layers: "layer" }).map(([title, by]) =>
    el("a", { href: href("graph", { by }), "aria-current": by === current }, title),
  );
  return el("nav", { class: "switch", "aria-label": "Fold by" }, choices);
}

/**
 * @param {Folding} folding
 * @param {string} by
 */
function graphFinder(folding, by) {
  return finder("Find a file or folder", () =>
    folding.items
      .map(({ name, key }, id) => ({ name, detail: key, link: () => itemHref(folding, by, id) }))
      .filter(({ name }) => name),
  );
}

/**
 * @param {Folding} folding
 * @param {View} view
 */
function legend({ items }, view) {
  const languages = new Set(view.circles.map(({ item }) => items[item].language));
  return el(
    "ul",
    { class: "legend" },
    [...languages]
      .sort()
      .map((language) => el("li", { class: language }, LANGUAGE_NAMES[language])),
    el("li", { class: "out" }, "uses"),
    el("li", { class: "in" }, "used by"),
  );
}
