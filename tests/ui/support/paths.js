// Where the tests read and write.

import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));

/** @param {string[]} parts */
export const output = (...parts) => join(repository, "target", "ui", ...parts);

/** @param {string} name */
export const pageFile = (name) => output("pages", `${name}.html`);

/** @param {string} view A page's name, and perhaps `#` and a view of it. */
export function pageUrl(view) {
  const [name, hash] = view.split("#");
  return pathToFileURL(pageFile(name)).href + (hash ? `#${hash}` : "");
}
