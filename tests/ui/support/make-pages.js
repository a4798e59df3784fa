// Makes every page under test with the real binary.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pageFile, repository } from "./paths.js";
import { MARKUP_TREE, RECALL_FLOORS, RIVAL_FACTS, ROUTE_LABELS } from "./trees.js";

const { ASSAY_BINARY, ASSAY_UI_TREES } = process.env;
const LIBRARY = join(repository, "fixtures", "lending-library");

export default function makePages() {
  assert(ASSAY_BINARY && ASSAY_UI_TREES, "run these tests with `cargo xtask test-ui`");
  const markup = writeTree("markup", MARKUP_TREE);
  const trees = {
    library: LIBRARY,
    generated: join(ASSAY_UI_TREES, "generated"),
    large: join(ASSAY_UI_TREES, "large"),
    empty: writeTree("empty", { "notes.txt": "" }),
    markup,
  };
  for (const [name, tree] of Object.entries(trees)) {
    makePage(name, tree, ["extract", tree, "--no-cache"]);
  }
  makePage("markup-scores", markup, ["eval", "--root", markup], 1);

  const scored = scoredRepository();
  makePage("scores", scored, ["eval"], 1);
  const rival = "rival=node rival.cjs {}";
  makePage("compare", scored, ["compare", "--extractor", "assay", "--extractor", rival]);
}

/** The library with labels, and floors that rose commit by commit. */
function scoredRepository() {
  const folder = writeTree("scored", {
    "app/labels.json": JSON.stringify({ labels: ROUTE_LABELS }),
    "rival.cjs": `console.log(${JSON.stringify(JSON.stringify(RIVAL_FACTS))});`,
  });
  cpSync(LIBRARY, join(folder, "app"), { recursive: true });
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  const git = (...words) => run(folder, "git", [...settings.flatMap((it) => ["-c", it]), ...words]);
  git("init");
  for (const uriRecall of RECALL_FLOORS) {
    const floors = {
      routes: { fixture: "app", min: { uriRecall } },
      "routes-precision": { scorer: "routes", fixture: "app", min: { precision: 0.8 } },
    };
    writeTree("scored", { "floors.json": JSON.stringify(floors) });
    git("add", "floors.json");
    git("commit", "--message", `Ask for a recall of ${uriRecall}`);
  }
  return folder;
}

/**
 * @param {string} name
 * @param {Record<string, string>} files
 */
function writeTree(name, files) {
  const folder = join(ASSAY_UI_TREES, name);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** @type {(name: string, folder: string, words: string[], exitCode?: number) => void} */
function makePage(name, folder, words, exitCode) {
  run(folder, ASSAY_BINARY, [...words, "--html", pageFile(name)], exitCode);
}

/** @type {(cwd: string, program: string, words: string[], exitCode?: number) => void} */
function run(cwd, program, words, exitCode = 0) {
  const env = { ...process.env, GITHUB_STEP_SUMMARY: "" };
  const { status, stdout, stderr } = spawnSync(program, words, { cwd, env, encoding: "utf8" });
  assert.equal(status, exitCode, `${program} ${words.join(" ")}\n${stdout}${stderr}`);
}
