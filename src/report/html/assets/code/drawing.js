// Draws one view of the graph: a circle for each file or folder, an arrow for each link.

import { svg } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";

/** @import { Circle, Folding, View } from "./types.d.ts" */

/** What fits between two neighbours. */
const LABEL_CHARACTERS = 22;
/** How far an arrow bends, so that the two directions between a pair stay apart. */
const BEND = 0.12;

/**
 * @param {Folding} folding
 * @param {View} view
 * @param {(item: number) => void} activate Called on a click, Enter or Space.
 */
export function drawView(folding, view, activate) {
  const heaviest = Math.max(4, ...view.links.map(({ count }) => count));
  const arrows = view.links.map(({ from, to, count, strong }) => {
    const weight = Math.sqrt(count / heaviest);
    return arrow(view.circles[from], view.circles[to], weight, strong);
  });
  const nodes = view.circles.map((circle) => circleNode(folding, view, circle));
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

  /** @param {number} item Anything that is not in the view clears the pick. */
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
 * @param {Folding} folding
 * @param {View} view
 * @param {number} id
 */
export function pathWithin({ items }, view, id) {
  return items[id].folder.slice(items[view.item].path.length).replace(/^\//, "");
}

/**
 * @param {Folding} folding
 * @param {View} view
 * @param {Circle} circle
 */
function circleNode(folding, view, { item: id, x, y, radius }) {
  const { name, language, file, files } = folding.items[id];
  const within = pathWithin(folding, view, id);
  const isGroup = file === null;
  const full = within ? `${within}/${name}` : name;
  const label = isGroup ? `${full}, ${counted(files, "file")}` : full;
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
    svg("circle", { class: "halo", r: radius + 5 }),
    svg("circle", { class: "disc", r: radius }),
    isGroup && svg("text", { class: "size", y: 4 }, number(files)),
    svg("text", { class: "name", y: radius + 16 }, shortened(name, 0.5)),
    within && svg("text", { class: "within", y: radius + 29 }, shortened(within, 0)),
  );
}

/**
 * @param {string} text
 * @param {number} cut Where a long text loses its excess: 0 is its start, 1 its end.
 */
function shortened(text, cut) {
  const letters = [...text];
  const excess = letters.length - LABEL_CHARACTERS;
  if (excess > 0) letters.splice(Math.floor(LABEL_CHARACTERS * cut), excess + 1, "…");
  return letters.join("");
}

/**
 * @param {Circle} from
 * @param {Circle} to
 * @param {number} weight From 0 to 1.
 * @param {boolean} strong
 */
function arrow(from, to, weight, strong) {
  const bendX = (from.x + to.x) / 2 + (to.y - from.y) * BEND;
  const bendY = (from.y + to.y) / 2 - (to.x - from.x) * BEND;
  /** @type {(circle: Circle, beyond: number, across?: number) => string} */
  const beside = ({ x, y, radius }, beyond, across = 0) => {
    const angle = Math.atan2(bendY - y, bendX - x);
    const [cos, sin, along] = [Math.cos(angle), Math.sin(angle), radius + beyond];
    return `${x + cos * along - sin * across} ${y + sin * along + cos * across}`;
  };
  const width = 0.6 + 2.2 * weight;
  const head = 5 + 1.6 * width;
  return svg(
    "g",
    { class: strong ? "arrow" : "arrow weak" },
    svg("path", {
      d: `M${beside(from, 2)}Q${bendX} ${bendY} ${beside(to, 2 + head)}`,
      "stroke-width": width,
    }),
    svg("polygon", {
      points: `${beside(to, 3)} ${beside(to, 3 + head, head / 2.4)} ${beside(to, 3 + head, -head / 2.4)}`,
    }),
  );
}
