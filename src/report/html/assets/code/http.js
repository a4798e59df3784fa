// The Routes and Calls tabs, which link to each other.

import { href } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { tally } from "../shared/format.js";
import { table } from "../shared/table.js";
import { aside, badge, code, emptyState, place, tiles } from "../shared/widgets.js";
import { fileLink, tree } from "./data.js";

/** @import { Route } from "./types.d.ts" */

/** In the order that they are listed. */
const CALL_STATES = /** @type {const} */ ({
  unserved: { label: "served by no route", tone: "bad" },
  unknown: { label: "not worked out", tone: "warn" },
  elsewhere: { label: "served elsewhere", tone: "plain" },
  served: { label: "served by a route", tone: "good" },
});

export function routesTab() {
  if (!tree.routes.length) {
    return emptyState(
      "No routes",
      "Assay reads the routes of Laravel apps. If the backend is in another folder, name it:",
      "assay extract web --backend api --html report.html",
    );
  }
  const callCounts = new Map(tally(tree.calls.map(({ route }) => route ?? "")));
  const callsTo = (/** @type {Route} */ route) =>
    (["live", "conditional"].includes(route.status) && callCounts.get(routeKey(route))) || 0;
  return table({
    noun: "route",
    rows: tree.routes.toSorted((a, b) => (a.uri < b.uri ? -1 : Number(a.uri > b.uri))),
    facets: {
      method: ({ method }) => method,
      status: ({ status }) => status,
      use: (route) => (callsTo(route) ? "called" : "not called"),
    },
    pins: { route: routeKey },
    columns: [
      { title: "Method", width: "6rem", value: (it) => it.method, cell: methodCell },
      {
        title: "URI",
        value: (it) => `${routePath(it)} ${it.name ?? ""} ${it.domain ?? ""}`,
        cell: (it) => [
          code((it.domain ?? "") + routePath(it)),
          it.status !== "live" && badge(it.status, it.status === "conditional" ? "warn" : "bad"),
          it.dynamic && badge("partly unknown", "warn"),
          aside(it.name),
        ],
      },
      {
        title: "Handler",
        value: (it) => `${shortHandler(it.handler)} ${it.middleware.join(" ")}`,
        cell: (it) => [
          it.handler
            ? el("span", { title: it.handler }, code(shortHandler(it.handler)))
            : el("em", {}, "no controller"),
          aside(it.middleware.map(shortHandler).join(", ")),
        ],
      },
      {
        title: "Declared in",
        value: (it) => place(it.file, it.line),
        cell: (it) => fileLink(it.file, it.line),
      },
      {
        title: "Calls",
        numeric: true,
        value: callsTo,
        cell: (it) =>
          callsTo(it) > 0 &&
          el("a", { class: "pill", href: href("calls", { route: routeKey(it) }) }, callsTo(it)),
      },
    ],
  });
}

export function callsTab() {
  if (!tree.calls.length) {
    return emptyState(
      "No HTTP calls",
      "Assay follows axios, fetch, ky, ofetch, jQuery and XMLHttpRequest, through any wrapper. None of them is called in this tree.",
    );
  }
  const groups = Object.entries(CALL_STATES).map(([state, look]) => {
    const calls = tree.calls.filter((call) => call.state === state);
    return { ...look, calls, value: calls.length, link: href("calls", { state }) };
  });
  const rows = table({
    noun: "call",
    rows: groups.flatMap(({ calls }) => calls),
    facets: { state: ({ state }) => state, method: ({ method }) => method },
    pins: { route: ({ route }) => route ?? "" },
    columns: [
      { title: "Method", width: "6rem", value: (it) => it.method, cell: methodCell },
      { title: "URL", value: (it) => it.url ?? "", cell: (it) => it.url && code(it.url) },
      {
        title: "Served by",
        value: (it) => `${it.route ?? it.state} ${it.reason ?? shortHandler(it.handler)}`,
        cell: (it) => [
          it.route
            ? el("a", { href: href("routes", { route: it.route }) }, code(it.route))
            : badge(it.state, CALL_STATES[it.state].tone),
          aside(it.reason ?? shortHandler(it.handler)),
        ],
      },
      {
        title: "Called from",
        value: (it) => place(it.file, it.line),
        cell: (it) => fileLink(it.file, it.line),
      },
    ],
  });
  return [tiles(groups), rows];
}

/** @param {Route} route */
function routePath({ uri }) {
  return uri === "/" ? uri : `/${uri}`;
}

/**
 * A route as calls name it.
 * @param {Route} route
 */
function routeKey(route) {
  return `${route.method} ${routePath(route)}`;
}

/** @param {string | null} handler */
function shortHandler(handler) {
  return handler?.slice(handler.lastIndexOf("\\") + 1) ?? "";
}

/** @param {{ method: string }} request */
function methodCell({ method }) {
  return el("code", { class: "method", "data-method": method }, method);
}
