// Makes every page under test with the real binary.

import assert from "node:assert/strict";
import { join } from "node:path";
import { RING_TREE, SHOP_TREE, TOOL_CALLS } from "./code-trees.js";
import { ASSAY_BINARY, ASSAY_UI_TREES, makePage, writeTree } from "./making.js";
import { repository } from "./paths.js";
import { makeScorePages } from "./score-pages.js";
import { MARKUP_TREE } from "./trees.js";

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
    ring: writeTree("ring", RING_TREE),
  };
  for (const [name, tree] of Object.entries(trees)) {
    makePage(name, tree, ["extract", tree, "--no-cache"]);
  }
  const log = TOOL_CALLS.map((call) => `${JSON.stringify(call)}\n`).join("");
  const shop = writeTree("shop", { ...SHOP_TREE, "calls.jsonl": log });
  makePage("shop", shop, ["extract", shop, "--no-cache", "--tool-log", "calls.jsonl"]);
  makePage("markup-scores", markup, ["eval", "--root", markup], 1);
  makeScorePages(LIBRARY);
}
