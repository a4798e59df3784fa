// Builds elements. Strings only ever become text nodes or attribute values, never markup.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/** Characters that would reorder the text around them. */
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(assign(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(assign(element, attributes), ...children);
}

/**
 * Replaces an element's children. A panel shows them from the top.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const nodes = children.flat(2).filter((child) => child != null && child !== false);
  // Only panels take the focus, and to scroll anything else would cost a layout.
  if (parent.hasAttribute("tabindex")) parent.scrollTop = 0;
  parent.replaceChildren(...nodes.map((node) => (node instanceof Node ? node : printable(node))));
  return parent;
}

/**
 * Sets attributes; null, undefined and false remove one.
 * @template {Element} Target
 * @param {Target} element
 * @param {Attributes} attributes
 */
export function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @param {Attributes} attributes
 * @param {Child} label
 * @param {() => void} act
 */
export function button(attributes, label, act) {
  const element = el("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", act);
  return element;
}

/** @param {string | number} text */
function printable(text) {
  return String(text).replace(DIRECTION_MARKS, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`);
}
