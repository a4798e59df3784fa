// Pans and zooms a drawing, by pointer, wheel and keyboard.

import { button, el } from "../shared/dom.js";
import { icon } from "../shared/widgets.js";

/** Below the first, labels cannot be read; a drawing that would need less overflows instead. */
const FITTED_SCALES = [0.75, 1.15];
const SCALES = [0.2, 4];
const ZOOM_STEP = 1.3;
const PAN_STEP = 60;
/** A press that moves further than this many pixels is a drag, and no click. */
const DRAG_START = 4;
/** Nearer to the edge, a circle may lie under the buttons or lose its label. */
const EDGE_ROOM = 56;

/**
 * @param {number} value
 * @param {number[]} range
 */
const clamp = (value, [least, most]) => Math.min(most, Math.max(least, value));

/**
 * @param {SVGSVGElement} frame
 * @param {SVGGElement} scene Drawn from the origin to `width` and `height`.
 * @param {{ width: number, height: number }} size
 */
export function zoomable(frame, scene, { width, height }) {
  let [x, y, scale] = [0, 0, 1];

  /**
   * @param {number} right
   * @param {number} down
   */
  const pan = (right, down) => {
    [x, y] = [x + right, y + down];
    scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  };
  /**
   * @param {number} factor
   * @param {{ clientX: number, clientY: number }} [around] The point that stays; else the centre.
   */
  const zoom = (factor, around) => {
    const box = frame.getBoundingClientRect();
    const left = around ? around.clientX - box.left : box.width / 2;
    const top = around ? around.clientY - box.top : box.height / 2;
    const change = clamp(scale * factor, SCALES) / scale;
    scale *= change;
    pan((x - left) * (change - 1), (y - top) * (change - 1));
  };
  const fit = (scales = FITTED_SCALES) => {
    const box = frame.getBoundingClientRect();
    scale = clamp(Math.min(box.width / width, box.height / height), scales);
    [x, y] = [(box.width - width * scale) / 2, (box.height - height * scale) / 2];
    reveal(scene.querySelector(".picked"), EDGE_ROOM);
  };
  const fitWhole = () => fit([SCALES[0], FITTED_SCALES[1]]);
  /**
   * @param {Element | null} element Brought to the centre, if it is out of sight.
   * @param {number} room How far from the edge it must be.
   */
  const reveal = (element, room = 0) => {
    pan(0, 0);
    if (!element) return;
    const [box, own] = [frame.getBoundingClientRect(), element.getBoundingClientRect()];
    const right = box.left + box.width / 2 - (own.left + own.width / 2);
    const down = box.top + box.height / 2 - (own.top + own.height / 2);
    const [spareX, spareY] = [box.width / 2 - Math.abs(right), box.height / 2 - Math.abs(down)];
    // A drawing that fits whole stays where it is.
    const overflows = width * scale > box.width + 1 || height * scale > box.height + 1;
    if (Math.min(spareX, spareY) < (overflows ? room : 0)) pan(right, down);
  };

  /** @type {Record<string, () => void>} */
  const keys = {
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    0: fitWhole,
    ArrowLeft: () => pan(PAN_STEP, 0),
    ArrowRight: () => pan(-PAN_STEP, 0),
    ArrowUp: () => pan(0, PAN_STEP),
    ArrowDown: () => pan(0, -PAN_STEP),
  };
  frame.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  frame.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, [-100, 100]) / 400), event);
  });
  scene.addEventListener("focusin", ({ target }) => reveal(/** @type {Element} */ (target)));
  followPointers(frame, pan, zoom);
  new ResizeObserver(() => fit()).observe(frame);

  /** @type {(label: string, name: "plus" | "minus" | "fit", act: () => void) => Element} */
  const control = (label, name, act) =>
    button({ class: "square", "aria-label": label, title: label }, icon(name), act);
  const controls = el(
    "div",
    { class: "zoom" },
    control("Zoom in", "plus", keys["+"]),
    control("Zoom out", "minus", keys["-"]),
    control("Fit to the window", "fit", fitWhole),
  );
  return { controls, fit };
}

/**
 * One pointer drags; two pinch.
 * @param {SVGSVGElement} frame
 * @param {(right: number, down: number) => void} pan
 * @param {(factor: number, around: PointerEvent) => void} zoom
 */
function followPointers(frame, pan, zoom) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  frame.addEventListener("pointerdown", (event) => pressed.set(event.pointerId, event));
  frame.addEventListener("pointermove", (event) => {
    const { pointerId } = event;
    const last = pressed.get(pointerId);
    if (!last || (!frame.hasPointerCapture(pointerId) && distance(last, event) < DRAG_START))
      return;
    frame.setPointerCapture(pointerId);
    pressed.set(pointerId, event);
    const other = [...pressed.values()].find((pointer) => pointer !== event);
    if (other) zoom(distance(event, other) / (distance(last, other) || 1), other);
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
    frame.addEventListener(end, (event) => pressed.delete(event.pointerId));
  }
}
