// The Tool calls tab: what an agent asked of `assay mcp`.

import { counted } from "../shared/format.js";
import { table } from "../shared/table.js";
import { badge, code, emptyState, section } from "../shared/widgets.js";
import { tree } from "./data.js";

/** @import { ToolCall } from "./types.d.ts" */

export function toolCallsTab() {
  const calls = tree.toolCalls ?? [];
  if (!calls.length) return emptyState("No tool calls", "The log is empty.");
  const result = (/** @type {ToolCall} */ call) => (call.isError ? "error" : "answered");
  const rows = table({
    noun: "call",
    rows: calls,
    facets: { tool: ({ tool }) => tool, result },
    columns: [
      {
        title: "Time (UTC)",
        width: "12rem",
        value: (it) => new Date(it.time).toJSON()?.slice(0, 19).replace("T", " ") ?? "",
      },
      { title: "Tool", width: "7rem", value: (it) => it.tool },
      {
        title: "Arguments",
        width: "40%",
        value: (it) => it.arguments,
        cell: (it) => code(it.arguments),
      },
      { title: "Result", value: result, cell: (it) => it.isError && badge("error", "bad") },
      { title: "ms", numeric: true, value: (it) => Math.round(it.ms) },
      { title: "Tokens", numeric: true, value: (it) => it.tokens },
    ],
  });
  const tokens = calls.reduce((sum, it) => sum + it.tokens, 0);
  const seconds = calls.reduce((sum, it) => sum + it.ms, 0) / 1000;
  const hint = `The answers took ${seconds.toFixed(1)} s and ${counted(tokens, "token")} (cl100k_base).`;
  return section("What the agent asked", hint, rows);
}
