// Writes trees, and runs git and the real binary on them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pageFile } from "./paths.js";

export const { ASSAY_BINARY, ASSAY_UI_TREES } = process.env;

const GIT_SETTINGS = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];

/** @type {(folder: string, ...words: string[]) => void} */
export function git(folder, ...words) {
  run(folder, "git", [...GIT_SETTINGS.flatMap((it) => ["-c", it]), ...words]);
}

/**
 * @param {string} name
 * @param {Record<string, string>} files
 */
export function writeTree(name, files) {
  const folder = join(ASSAY_UI_TREES, name);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** @type {(name: string, folder: string, words: string[], exitCode?: number) => void} */
export function makePage(name, folder, words, exitCode) {
  run(folder, ASSAY_BINARY, [...words, "--html", pageFile(name)], exitCode);
}

/** @type {(cwd: string, program: string, words: string[], exitCode?: number) => void} */
function run(cwd, program, words, exitCode = 0) {
  const env = { ...process.env, GITHUB_STEP_SUMMARY: "" };
  const { status, stdout, stderr } = spawnSync(program, words, { cwd, env, encoding: "utf8" });
  assert.equal(status, exitCode, `${program} ${words.join(" ")}\n${stdout}${stderr}`);
}
