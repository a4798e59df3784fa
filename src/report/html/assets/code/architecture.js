// The Architecture tab: the layers, what they depend on, and where that breaks the rules.

import { href, setting } from "../shared/address.js";
import { el } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { table } from "../shared/table.js";
import {
  aside,
  badge,
  code,
  emptyState,
  gone,
  notice,
  place,
  scroller,
  section,
  tiles,
} from "../shared/widgets.js";
import { rowsOf } from "./columns.js";
import { allFiles, fileLink, tree } from "./data.js";

/** @import { Column } from "../shared/table.js" */
/** @import { Tone } from "../shared/widgets.js" */
/** @import { Architecture, Finding, Layer, LayerEdge, Smell } from "./types.d.ts" */

const SMELL_SEVERITIES = ["critical", "warning", "info"];

/** @type {Record<string, Tone>} */
const SEVERITY_TONES = { error: "bad", critical: "bad", warn: "warn", warning: "warn" };

export function architectureTab() {
  if (!tree.architecture) {
    return emptyState(
      "No architecture rules yet",
      "Name your layers and what each may use in .assay/architecture.jsonc, and this tab shows their profile, their dependency matrix and every broken rule. This proposes a file that fits the tree as it is:",
      "assay check --init",
    );
  }
  const { counts, layers, findings, smells, problems } = tree.architecture;
  const warning = notice("The rules could not be judged in full", problems, "bad");
  if (!layers.length) return warning ?? emptyState("No layers", "The rule file declares none.");

  const figures = tiles([
    { label: "violations", value: counts.violations, tone: "bad" },
    { label: "in the baseline", value: counts.skipped, tone: "warn" },
    { label: "uncovered", value: counts.uncovered },
    { label: "allowed", value: counts.allowed },
    { label: "smells", value: smells.length, tone: "warn" },
  ]);
  const profileHint =
    "In: files of other layers that use it. Out: its files that use other layers.";
  const matrixHint =
    "Each row uses the columns. An outlined cell breaks a rule; select it to see where.";
  const overview = el(
    "div",
    { class: "beside" },
    section("Layers", profileHint, layerTable(layers)),
    section("Dependency matrix", matrixHint, matrix(tree.architecture)),
  );
  const lacking = [setting("findings.from"), setting("findings.to")]
    .filter((name) => name && !layers.some((layer) => layer.name === name))
    .map((name) => gone("layer", name));
  return [
    warning,
    figures,
    overview,
    section("Findings", null, lacking, findingTable(rowsOf(findings))),
    section("Smells", null, smellTable(smells)),
  ];
}

/** @param {Layer[]} layers */
function layerTable(layers) {
  /** @type {(title: string, key: "instability" | "abstractness") => Column<Layer>} */
  const ratio = (title, key) => {
    return { title, numeric: true, value: (it) => it[key], cell: (it) => it[key].toFixed(2) };
  };
  const inGraph = new Set(allFiles.map((file) => file.layers.join(" + ")));
  /** @param {Layer} layer */
  const name = ({ name }) =>
    inGraph.has(name) ? el("a", { href: href("graph", { by: "layer", in: name }) }, name) : name;
  return table({
    noun: "layer",
    prefix: "layers.",
    rows: layers,
    columns: [
      {
        title: "Layer",
        value: (it) => it.name,
        cell: (it) => [name(it), it.overlay && [" ", badge("overlay")], aside(it.description)],
      },
      { title: "Files", numeric: true, value: (it) => it.files },
      { title: "In", numeric: true, value: (it) => it.afferent },
      { title: "Out", numeric: true, value: (it) => it.efferent },
      ratio("Instability", "instability"),
      ratio("Abstractness", "abstractness"),
    ],
  });
}

/** @param {Architecture} architecture */
function matrix({ layers, layerEdges }) {
  /** @param {LayerEdge} edge */
  const total = (edge) => edge.allowed + edge.violations + edge.warnings + edge.skipped;
  const edges = new Map(layerEdges.map((edge) => [`${edge.from}\n${edge.to}`, edge]));
  const largest = Math.max(1, ...layerEdges.map(total));
  const names = layers.map(({ name }) => name);

  /** @type {(from: string, to: string) => Element} */
  const cell = (from, to) => {
    const edge = edges.get(`${from}\n${to}`);
    if (!edge) return el("td", { class: from === to && "own" });
    const { allowed, violations, warnings, skipped } = edge;
    const title = `${from} → ${to}: ${allowed} allowed, ${violations + warnings} against the rules, ${skipped} in the baseline`;
    const style = `--heat:${0.2 + 0.8 * Math.sqrt(total(edge) / largest)}`;
    if (!violations && !warnings && !skipped) {
      return el("td", { title, style }, number(total(edge)));
    }
    const link = href("architecture", { "findings.from": from, "findings.to": to });
    const count = el("a", { href: link, "aria-label": title }, number(total(edge)));
    return el("td", { class: `broken ${violations ? "bad" : "warn"}`, title, style }, count);
  };
  const head = names.map((name) => el("th", { scope: "col" }, el("span", {}, name)));
  const rows = names.map((from) =>
    el("tr", {}, el("th", { scope: "row" }, from), ...names.map((to) => cell(from, to))),
  );
  const grid = el(
    "table",
    { class: "matrix" },
    el("thead", {}, el("tr", {}, el("td"), head)),
    el("tbody", {}, rows),
  );
  return el("div", { class: "card dependencies" }, scroller("Dependency matrix", grid));
}

/** @param {Finding[]} findings */
function findingTable(findings) {
  if (!findings.length) return emptyState("No findings", "Every dependency keeps to the rules.");
  /** @param {Finding} finding */
  const layerPair = ({ from, to }) => `${from ?? "no layer"} → ${to ?? "no layer"}`;
  return table({
    noun: "finding",
    prefix: "findings.",
    rows: findings,
    pageSize: 25,
    facets: {
      kind: ({ kind }) => kind,
      from: ({ from }) => from ?? "",
      to: ({ to }) => to ?? "",
    },
    columns: [
      {
        title: "Kind",
        width: "10rem",
        value: (it) => `${it.kind} ${it.rule ?? ""}`,
        cell: (it) => [badge(it.kind, SEVERITY_TONES[it.severity]), aside(it.rule)],
      },
      {
        title: "What",
        value: (it) => it.message ?? `${layerPair(it)}\n${it.edgeType}\n${it.target}`,
        cell: (it) =>
          it.message ?? [layerPair(it), aside([`${it.edgeType} of `, code(it.target ?? "")])],
      },
      {
        title: "Place",
        value: (it) => place(it.file, it.line),
        cell: (it) => fileLink(it.file, it.line),
      },
    ],
  });
}

/** @param {Smell[]} smells */
function smellTable(smells) {
  if (!smells.length) return emptyState("No smells", "The layers show no weakness in design.");
  /** @param {Smell} smell */
  const involved = ({ involvedFiles }) =>
    involvedFiles.map((file) => el("div", {}, fileLink(file)));
  return table({
    noun: "smell",
    prefix: "smells.",
    rows: smells,
    pageSize: 25,
    facets: { severity: ({ severity }) => severity, type: ({ type }) => type },
    columns: [
      {
        title: "Severity",
        width: "13rem",
        value: (it) => `${SMELL_SEVERITIES.indexOf(it.severity)} ${it.severity} ${it.type}`,
        cell: (it) => [
          badge(it.severity, SEVERITY_TONES[it.severity]),
          aside(el("span", { class: "whole" }, it.type)),
        ],
      },
      { title: "Description", value: (it) => it.description },
      { title: "Files", width: "38%", value: (it) => it.involvedFiles.join("\n"), cell: involved },
    ],
  });
}
