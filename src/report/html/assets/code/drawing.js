// Draws one view of the graph: a circle for each file or folder, an arrow for each link.

import { svg } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";

/** @import { Item } from "./folding.js" */
/** @import { Circle, View } from "./views.js" */

/** What fits between two neighbours. */
const LABEL_CHARACTERS = 22;
const ENDING_KEPT = 7;
const CHARACTER_WIDTH = 6;
/** How far an arrow bends, so that the two directions between a pair stay apart. */
const BEND = 0.12;

/**
 * @param {View} view
 * @param {(item: Item) => void} activate Called on a click, Enter or Space.
 */
export function drawView(view, activate) {
  const circles = view.circles.map((circle) => labelled(view, circle));
  const heaviest = Math.max(9, ...view.links.map(({ count }) => count));
  const arrows = view.links.map(({ from, to, count, strong }) => {
    const weight = Math.sqrt(count / heaviest);
    return arrow(circles[from], circles[to], weight, strong);
  });
  const nodes = circles.map(circleNode);
  const scene = svg("g", { class: "scene" }, svg("g", {}, arrows), nodes);
  let picked = -1;

  /** @param {number} at The circle whose links stand out; -1 for none. */
  const light = (at) => {
    const near = new Set([at]);
    view.links.forEach(({ from, to }, link) => {
      arrows[link].classList.toggle("out", from === at);
      arrows[link].classList.toggle("in", to === at);
      if (from === at || to === at) near.add(from).add(to);
    });
    nodes.forEach((node, other) => {
      node.classList.toggle("far", at >= 0 && !near.has(other));
    });
    scene.classList.toggle("lit", at >= 0);
  };

  nodes.forEach((node, at) => {
    const { item } = view.circles[at];
    node.addEventListener("pointerenter", () => light(at));
    node.addEventListener("pointerleave", () => light(picked));
    node.addEventListener("click", () => activate(item));
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      activate(item);
    });
  });

  /** @param {Item} [item] Without one, the pick is cleared. */
  const pick = (item) => {
    picked = view.circles.findIndex((circle) => circle.item === item);
    nodes.forEach((node, at) => {
      node.classList.toggle("picked", at === picked);
      node.setAttribute("aria-pressed", String(at === picked));
    });
    light(picked);
  };
  return { scene, pick };
}

/**
 * The folders between the one that a view shows and one of its items.
 * @param {Item} group
 * @param {Item} item
 */
export function pathWithin(group, item) {
  return item.folder.slice(group.path.length).replace(/^\//, "");
}

/**
 * A circle with its two lines of label, and the box that they take up below its centre.
 * @param {View} view
 * @param {Circle} circle
 */
function labelled(view, circle) {
  const { item } = circle;
  const within = pathWithin(view.group, item);
  const nearFolders = within.replace(/^.+?\/(?=.{1,16}$|[^/]+$)/, "…/");
  const [name, folder] = [item.name, within.length > 18 ? nearFolders : within].map(shortened);
  return {
    ...circle,
    name,
    folder,
    full: within ? `${within}/${item.name}` : item.name,
    halfWidth: (Math.max(name.length, folder.length) * CHARACTER_WIDTH) / 2,
    bottom: circle.radius + (folder ? 32 : 19),
  };
}

/** @typedef {ReturnType<typeof labelled>} Labelled */

/** @param {Labelled} circle */
function circleNode({ item, language, x, y, radius, name, folder, full }) {
  const isGroup = item.file === null;
  const label = isGroup ? `${full}, ${counted(item.size, "file")}` : full;
  return svg(
    "g",
    {
      class: `node ${language} ${isGroup ? "group" : "file"}`,
      transform: `translate(${x} ${y})`,
      role: "button",
      tabindex: 0,
      "aria-label": label,
    },
    svg("title", {}, label),
    svg("circle", { class: "halo", r: radius + 4 }),
    svg("circle", { class: "disc", r: radius }),
    isGroup && svg("text", { class: "size", y: 4 }, number(item.size)),
    svg("text", { class: "name", y: radius + 16 }, name),
    folder && svg("text", { class: "within", y: radius + 29 }, folder),
  );
}

/** @param {string} text */
function shortened(text) {
  const letters = [...text];
  const excess = letters.length - LABEL_CHARACTERS;
  if (excess > 0) letters.splice(LABEL_CHARACTERS - ENDING_KEPT - 1, excess + 1, "…");
  return letters.join("");
}

/**
 * How far from its centre a ray leaves a circle, or its label when it passes through that.
 * @param {Labelled} circle
 * @param {number} cos
 * @param {number} sin
 */
function reach({ radius, halfWidth, bottom }, cos, sin) {
  if (sin <= 0) return radius;
  const [entry, exit] = [(radius + 6) / sin, Math.min(halfWidth / Math.abs(cos), bottom / sin)];
  return entry < Math.min(exit, radius + 24) ? exit : radius;
}

/**
 * @param {Labelled} from
 * @param {Labelled} to
 * @param {number} weight From 0 to 1.
 * @param {boolean} strong
 */
function arrow(from, to, weight, strong) {
  const bendX = (from.x + to.x) / 2 + (to.y - from.y) * BEND;
  const bendY = (from.y + to.y) / 2 - (to.x - from.x) * BEND;
  const width = 0.6 + 2.2 * weight;
  const head = 4 + 1.6 * width;
  /** @type {(circle: Labelled, beyond: number, across?: number) => string} */
  const beside = (circle, beyond, across = 0) => {
    const span = Math.hypot(bendX - circle.x, bendY - circle.y) || 1;
    const [cos, sin] = [(bendX - circle.x) / span, (bendY - circle.y) / span];
    // An end must stay short of the bend, or the curve would double back.
    const along = Math.min(reach(circle, cos, sin), span - head - 4) + beyond;
    return `${circle.x + cos * along - sin * across} ${circle.y + sin * along + cos * across}`;
  };
  const barbs = [1, -1].map((side) => beside(to, 3 + head, (side * head) / 2.4));
  return svg(
    "g",
    { class: strong ? "arrow" : "arrow weak" },
    svg("path", {
      d: `M${beside(from, 2)}Q${bendX} ${bendY} ${beside(to, 2 + head)}`,
      "stroke-width": width,
    }),
    svg("polygon", { points: [beside(to, 3), ...barbs].join(" ") }),
  );
}
