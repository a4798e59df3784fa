// The pages of `eval` and `compare`: good runs, broken runs, and awkward git histories.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ASSAY_UI_TREES, git, makePage, writeTree } from "./making.js";
import { RECALL_FLOORS, RIVAL_FACTS, ROUTE_LABELS } from "./trees.js";

/** More than History reads. */
const MANY_COMMITS = 102;
/** More than the list of suites shows at once. */
const MANY_SUITES = 24;

const TOOLS = {
  "rival.cjs": `console.log(${JSON.stringify(JSON.stringify(RIVAL_FACTS))});`,
  "mute.cjs": "console.log(JSON.stringify({ dependencies: [] }));",
  "crash.cjs": "process.exit(3);",
};

/** @param {string} library The tree that is scored. */
export function makeScorePages(library) {
  const labels = JSON.stringify({ labels: ROUTE_LABELS });
  const start = (name) => {
    const folder = writeTree(name, { ...TOOLS, "app/labels.json": labels });
    cpSync(library, join(folder, "app"), { recursive: true });
    git(folder, "init", "--initial-branch=main");
    return folder;
  };
  runPages(start("scored"));
  failingPage(start("failing"));
  historyPages(start("branched"));
}

function runPages(folder) {
  for (const uriRecall of RECALL_FLOORS) {
    commitFloors("scored", `Ask for a recall of ${uriRecall}`, {
      routes: { fixture: "app", min: { uriRecall } },
      "routes-precision": { scorer: "routes", fixture: "app", min: { precision: 0.8 } },
    });
  }
  const tool = (name) => ["--extractor", `${name}=node ${name}.cjs {}`];
  const against = (name) => ["compare", "--extractor", "assay", ...tool(name)];
  makePage("scores", folder, ["eval"], 1);
  makePage("crashed", folder, ["eval", ...tool("crash")], 2);
  makePage("compare", folder, against("rival"));
  makePage("unsupported", folder, against("mute"));
}

/** Many suites that pass, and after them some that fail, each in its own way. */
function failingPage(folder) {
  const routes = (uriRecall) => ({ scorer: "routes", fixture: "app", min: { uriRecall } });
  const sound = Array.from({ length: MANY_SUITES }, (_, at) => [`sound-${at}`, routes(0.5)]);
  const floors = {
    ...Object.fromEntries(sound),
    weakened: routes(0.8),
    short: routes(0.8),
    imports: { scorer: "deps", fixture: "web", labels: "imports.json", max: { wrongFacts: 9 } },
  };
  const imports = (...targets) =>
    JSON.stringify({
      language: "js",
      edges: { "shelf.js": targets, "stock.js": [], "till.js": [] },
    });
  const earlier = { ...floors, dropped: routes(0.5) };
  writeTree("failing", {
    "web/shelf.js": `${"// Nothing yet.\n".repeat(7)}const stock = load("./stock");\n`,
    "web/stock.js": "export const stock = [];\n",
    "web/till.js": "export const till = 0;\n",
    "imports.json": imports("stock.js"),
    "floors.json": JSON.stringify(earlier),
  });
  // This writes the record, so that the faults so far are known.
  makePage("failing", folder, ["eval", "--ratchet"]);
  commitFloors("failing", "Set the floors", earlier);
  writeTree("failing", {
    "imports.json": imports("stock.js", "till.js"),
    "floors.json": JSON.stringify({
      ...floors,
      weakened: routes(0.5),
      short: {
        ...routes(1),
        min: { uriRecall: 1, handlerRecall: 1, attributeRecall: 1, precision: 1 },
        patterns: { "in-group": { min: { uriRecall: 1 } } },
      },
    }),
  });
  makePage("failing", folder, ["eval", "--against", "HEAD"], 1);
}

/** Two branches raise a floor each. Then the file is broken, mended, moved, and raised many times. */
function historyPages(folder) {
  const floors = (uriRecall, precision = 0.6) => ({
    routes: { fixture: "app", min: { uriRecall, precision } },
  });
  commitFloors("branched", "Set the floors", floors(0.1, 0.5));
  git(folder, "switch", "--create", "side");
  commitFloors("branched", "Raise recall", floors(0.2, 0.5));
  git(folder, "switch", "main");
  commitFloors("branched", "Raise precision", floors(0.1));
  git(folder, "merge", "--no-commit", "--strategy=ours", "side");
  commitFloors("branched", "Merge", floors(0.2));
  commitFloors("branched", "Break the file", []);
  commitFloors("branched", "Mend the file", floors(0.3));
  const shallow = join(ASSAY_UI_TREES, "shallow");
  git(folder, "clone", "--depth=1", pathToFileURL(folder).href, shallow);
  makePage("shallow", shallow, ["eval"]);

  git(folder, "mv", "floors.json", "gate.json");
  git(folder, "commit", "--message=Move the file");
  makePage("branched", folder, ["eval", "--floors", "gate.json"]);

  for (let step = 1; step <= MANY_COMMITS; step++) {
    writeTree("branched", { "gate.json": JSON.stringify(floors((300 + step) / 1000)) });
    git(folder, "commit", "--all", "--message=Raise recall again");
  }
  makePage("long", folder, ["eval", "--floors", "gate.json"]);
}

/** @type {(tree: string, subject: string, floors: object) => void} */
function commitFloors(tree, subject, floors) {
  const folder = writeTree(tree, { "floors.json": JSON.stringify(floors) });
  git(folder, "add", "--all");
  git(folder, "commit", "--message", subject);
}
