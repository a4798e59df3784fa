// The Graph tab: one folder or layer at a time, with what is inside it folded into circles.

import { href, remember } from "../shared/address.js";
import { el, fill, svg } from "../shared/dom.js";
import { setGraphState } from "../shared/shell.js";
import { emptyState, gone } from "../shared/widgets.js";
import { allFiles, hasLayers, LANGUAGE_NAMES, tree } from "./data.js";
import { drawView } from "./drawing.js";
import { finder } from "./finder.js";
import { lineage } from "./folding.js";
import { describeFile, describeGroup, describeView } from "./inspector.js";
import { addressedItems, itemHref, viewOf } from "./views.js";
import { zoomable } from "./zoom.js";

/** @import { Folding, Item } from "./folding.js" */
/** @import { View } from "./views.js" */

export function graphTab() {
  if (!allFiles.length) {
    setGraphState("empty");
    return emptyState(
      "No source files",
      "Assay reads PHP, JavaScript, TypeScript, Vue, Python, Go and Java, and skips what .gitignore lists. Check the folder that was scanned.",
    );
  }
  setGraphState("layout");
  const { folding, group, start, lacking } = addressedItems();
  const view = viewOf(folding, group);
  const panel = el("aside", { class: "inspector", "aria-label": "Details", tabindex: 0 });
  let picked = start;

  const show = () => {
    pick(picked);
    if (!picked) fill(panel, describeView(view));
    else if (picked.file === null) fill(panel, describeGroup(view, picked));
    else fill(panel, describeFile(view, picked.file));
  };
  // On a narrow screen the panel is below the drawing.
  const revealPanel = () => picked && panel.scrollIntoView({ block: "nearest" });
  /** @param {Item} [item] Without one, nothing is picked. */
  const activate = (item) => {
    if (item === picked && item?.file === null) {
      location.hash = itemHref(folding, item);
      return;
    }
    remember({ in: group.key, pick: item?.key, file: "" });
    picked = item;
    show();
    revealPanel();
  };

  const { scene, pick } = drawView(view, activate);
  const label = "Links between files. Arrow keys pan; plus and minus zoom.";
  const frame = svg("svg", { role: "group", "aria-label": label, tabindex: 0 }, scene);
  const { controls, fit } = zoomable(frame, scene, view);
  frame.addEventListener("keydown", ({ key }) => key === "Escape" && activate());
  frame.addEventListener("dblclick", ({ target }) => target === frame && activate());
  show();
  requestAnimationFrame(() => {
    fit();
    revealPanel();
    performance.mark("assay:graph-ready");
    setGraphState("ready");
  });

  const toolbar = [breadcrumbs(view), foldingSwitch(folding), graphFinder(folding)];
  const instead = `This is ${group.key || "the whole tree"}.`;
  return [
    ...lacking.map(([noun, name]) => gone(noun, name, instead)),
    el(
      "div",
      { class: "card graph" },
      el("div", { class: "toolbar" }, toolbar),
      el("div", { class: "canvas" }, frame, legend(view), controls),
      panel,
    ),
  ];
}

/** @param {View} view */
function breadcrumbs({ folding, group }) {
  const trail = lineage(group).map((item) => {
    const attributes = { href: itemHref(folding, item), "aria-current": item === group };
    return el("li", {}, el("a", attributes, item.name || tree.name));
  });
  return el("nav", { class: "crumbs", "aria-label": "Folder" }, el("ol", {}, trail));
}

/** @param {Folding} folding */
function foldingSwitch({ keepsTop }) {
  if (!hasLayers) return null;
  const choices = Object.entries({ Folders: "", Layers: "layer" }).map(([title, by]) =>
    el("a", { href: href("graph", { by }), "aria-current": !!by === keepsTop }, title),
  );
  return el("nav", { class: "switch", "aria-label": "Fold by" }, choices);
}

/** @param {Folding} folding */
function graphFinder(folding) {
  return finder("Find a file or folder", () =>
    folding.items
      .filter(({ name, isRun }) => name && !isRun)
      .map((item) => ({
        name: item.name,
        detail: item.file === null ? item.key : allFiles[item.file].path,
        link: () => itemHref(folding, item),
      })),
  );
}

/** @param {View} view */
function legend({ circles }) {
  const languages = new Set(circles.map(({ language }) => language));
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
