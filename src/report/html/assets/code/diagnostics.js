// The Diagnostics tab: what Assay could not parse or work out.

import { table } from "../shared/table.js";
import { badge, emptyState, place, section } from "../shared/widgets.js";
import { fileLink, tree } from "./data.js";

export function diagnosticsTab() {
  if (!tree.diagnostics.length) {
    return emptyState("No diagnostics", "Every file was parsed, and no value was left unknown.");
  }
  const rows = table({
    noun: "diagnostic",
    rows: ["unparsed", "unknown"].flatMap((kind) =>
      tree.diagnostics.filter((it) => it.kind === kind),
    ),
    facets: { kind: ({ kind }) => kind },
    columns: [
      {
        title: "Kind",
        width: "7rem",
        value: (it) => it.kind,
        cell: (it) => badge(it.kind, it.kind === "unparsed" ? "bad" : "warn"),
      },
      { title: "Message", width: "52%", value: (it) => it.message },
      {
        title: "Place",
        value: (it) => place(it.file, it.line),
        cell: (it) => fileLink(it.file, it.line),
      },
    ],
  });
  const hint =
    "An unparsed file may hold facts that are missing here. An unknown is one value or target that Assay would not guess.";
  return section("What Assay could not see", hint, rows);
}
