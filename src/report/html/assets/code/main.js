// The page of `assay extract --html`.

import { counted } from "../shared/format.js";
import { setGraphState, showPage } from "../shared/shell.js";
import { architectureTab } from "./architecture.js";
import { contextTab } from "./context.js";
import { allFiles, symbolCount, tree } from "./data.js";
import { diagnosticsTab } from "./diagnostics.js";
import { graphTab } from "./graph.js";
import { callsTab, routesTab } from "./http.js";
import { metricsTab } from "./metrics.js";
import { symbolsTab } from "./symbols.js";
import { toolCallsTab } from "./tools.js";

showPage({
  title: tree.name,
  subtitle: counted(allFiles.length, "source file"),
  tabs: [
    { id: "graph", title: "Graph", render: graphTab },
    { id: "routes", title: "Routes", count: tree.routes.length, render: routesTab },
    { id: "calls", title: "Calls", count: tree.calls.length, render: callsTab },
    { id: "symbols", title: "Symbols", count: symbolCount, render: symbolsTab },
    {
      id: "architecture",
      title: "Architecture",
      count: tree.architecture?.counts.violations,
      render: architectureTab,
    },
    { id: "context", title: "Context", render: contextTab },
    { id: "metrics", title: "Metrics", render: metricsTab },
    {
      id: "diagnostics",
      title: "Diagnostics",
      count: tree.diagnostics.length,
      render: diagnosticsTab,
    },
    ...(tree.toolCalls
      ? [{ id: "tools", title: "Tool calls", count: tree.toolCalls.length, render: toolCallsTab }]
      : []),
  ],
});
// A link to another tab must not leave `data-graph` at `loading`.
if (document.body.dataset.graph === "loading") setGraphState(allFiles.length ? "ready" : "empty");
