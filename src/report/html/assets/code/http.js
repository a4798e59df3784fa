// The Routes and Calls tabs, which link to each other.

import { href, setting } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { lazy, tally } from "../shared/format.js";
import { table } from "../shared/table.js";
import { aside, badge, code, emptyState, gone, place, tiles } from "../shared/widgets.js";
import { fileHref, fileLink, tree } from "./data.js";

/** @import { Call, Route } from "./types.d.ts" */

/** In the order that they are listed. */
const CALL_STATES = /** @type {const} */ ({
  unserved: { label: "served by no route", tone: "bad" },
  unknown: { label: "not worked out", tone: "warn" },
  elsewhere: { label: "served elsewhere", tone: "plain" },
  served: { label: "served by a route", tone: "good" },
});

const HANDLER_FAULTS = /** @type {const} */ ({
  missing: { label: "no such method", tone: "bad" },
  unseen: { label: "declaration not found", tone: "plain" },
});

const routesByHandler = lazy(
  () => new Map(tree.routes.map((route) => [`${routeKey(route)} ${route.handler}`, route])),
);

export function routesTab() {
  if (!tree.routes.length) {
    return emptyState(
      "No routes",
      "No backend that Assay knows was found. If it is in another folder, name it:",
      "assay extract web --backend api --html report.html",
    );
  }
  const callCounts = new Map(tally(tree.calls.map(({ route }) => route ?? "")));
  const callsTo = (/** @type {Route} */ route) =>
    (["live", "conditional"].includes(route.status) && callCounts.get(routeKey(route))) || 0;
  const rows = table({
    noun: "route",
    rows: tree.routes.toSorted((a, b) => (a.uri < b.uri ? -1 : Number(a.uri > b.uri))),
    facets: {
      method: ({ method }) => method,
      status: ({ status }) => status,
      use: (route) => (callsTo(route) ? "called" : "not called"),
      handler: (route) => handlerFault(route)?.label ?? "found",
    },
    pins: { route: routeKey },
    columns: [
      { title: "Method", width: "6rem", value: (it) => it.method, cell: methodCell },
      {
        title: "URI",
        value: (it) => [routePath(it), it.uri, it.name, it.domain].join("\n"),
        cell: (it) => [
          code((it.domain ?? "") + routePath(it)),
          it.status !== "live" && badge(it.status, it.status === "conditional" ? "warn" : "bad"),
          it.dynamic && badge("partly unknown", "warn"),
          aside(it.name),
        ],
      },
      {
        title: "Handler",
        value: (it) => [shortHandler(it.handler), ...it.middleware].join("\n"),
        cell: (it) => [
          el("div", {}, handlerLink(it)),
          aside(it.middleware.map(shortHandler).join(", ")),
        ],
      },
      {
        title: "Declared in",
        value: (it) => place(it.file, it.line),
        cell: (it) =>
          it.isOfOtherTree ? code(place(it.file, it.line)) : fileLink(it.file, it.line),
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
  return [goneRoute(), rows];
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
          aside(it.reason ?? callHandler(it)),
        ],
      },
      {
        title: "Called from",
        value: (it) => place(it.file, it.line),
        cell: (it) => fileLink(it.file, it.line),
      },
    ],
  });
  return [goneRoute(), tiles(groups), rows];
}

function goneRoute() {
  const key = setting("route");
  if (!key || tree.routes.some((route) => routeKey(route) === key)) return null;
  return gone("route", key, el("a", { href: href("routes") }, "Show every route."));
}

/** @param {Route} route */
function handlerFault({ handlerFault: fault }) {
  return fault && HANDLER_FAULTS[fault];
}

/**
 * The name of a route's handler, linked to its file, and what is wrong with it.
 * @param {Route} route
 */
function handlerLink(route) {
  const { handler, handlerFile: file, handlerLine: line } = route;
  const name = handler ? code(shortHandler(handler)) : el("em", {}, file ? "inline" : "unnamed");
  const title = [handler, place(file, line)].filter(Boolean).join("\n");
  const link = !route.isOfOtherTree && fileHref(file);
  const fault = handlerFault(route);
  return [
    el(link ? "a" : "span", { class: !!link && "quiet", href: link, title }, name),
    fault && " ",
    fault && badge(fault.label, fault.tone),
  ];
}

/** @param {Call} call */
function callHandler({ route: key, handler }) {
  const route = routesByHandler().get(`${key} ${handler}`);
  return route ? handlerLink(route) : shortHandler(handler);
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
