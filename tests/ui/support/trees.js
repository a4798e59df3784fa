// The trees and labels behind the pages, other than the fixture and the generated projects.

/** Closes the page's data element, and runs if it is ever parsed as HTML. */
export const MARKUP = "</script><img src=x onerror=document.body.remove()><!--";

export const MARKUP_TREE = {
  [`web/${MARKUP}.js`]: `export function load() {\n  return fetch("/${MARKUP}/missing");\n}\n`,
  "kit/dates.js": 'import "../web/broken.js";\n',
  "web/broken.js": "export const = ;\n",
  "composer.json": JSON.stringify({ require: { "laravel/framework": "^10.0" } }),
  "routes/web.php": `<?php\nRoute::get('${MARKUP}', fn () => 1)->name('<b>name</b>');\n`,
  ".assay/architecture.jsonc": JSON.stringify({
    layers: [
      { name: "Web", description: MARKUP, selectors: [{ path: "web/**" }] },
      { name: "Kit", selectors: [{ path: "kit/**" }] },
    ],
    rules: { Kit: [{ to: "Web", severity: "warn" }] },
  }),
  "labels.json": JSON.stringify({
    labels: [{ ...label("GET", `other/${MARKUP}`, MARKUP), file: "routes/web.php", line: 2 }],
  }),
  "floors.json": JSON.stringify({
    [MARKUP]: { scorer: "routes", fixture: ".", min: { uriRecall: 1 } },
  }),
};

/** For the lending library: one label is missed, and one route has none. */
export const ROUTE_LABELS = [
  label("GET", "api/books", "plain"),
  label("GET", "api/books/{book}", "plain"),
  label("POST", "api/loans", "in-group"),
  label("GET", "api/members/{member}", "in-group"),
  label("DELETE", "api/members/{member}", "in-group"),
  { ...label("PATCH", "api/loans/{loan}", "in-group"), file: "routes/api.php", line: 13 },
];

/** The floor on recall at each commit. The last is more than the labels allow. */
export const RECALL_FLOORS = [0.5, 0.75, 0.9];

/** The facts of a rival extractor, which alone reports the missed label. */
export const RIVAL_FACTS = { routes: [{ method: "PATCH", uri: "api/loans/{loan}" }] };

/**
 * @param {string} method
 * @param {string} uri
 * @param {string} pattern
 */
function label(method, uri, pattern) {
  return { id: `${method} ${uri}`, pattern, method, uri, handler: null, expect: "live" };
}
