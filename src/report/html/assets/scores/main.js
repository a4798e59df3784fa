// The pages of `assay eval --html` and `assay compare --html`.

import { setGraphState, showPage } from "../shared/shell.js";
import { comparing, scores, suiteRuns } from "./data.js";
import { faultsTab, onlyTab } from "./faults.js";
import { historyTab } from "./history.js";
import { suitesTab } from "./suites.js";
import { verdict } from "./verdict.js";

const onlyCount = scores.only.reduce((sum, { labels }) => sum + labels.length, 0);

showPage({
  title: scores.name,
  subtitle: comparing ? "Extractors compared" : `Scores of the extractor ${scores.extractor}`,
  banner: verdict(),
  tabs: [
    { id: "suites", title: "Suites", count: suiteRuns.size, render: suitesTab },
    { id: "faults", title: "Faults", count: scores.faults.length, render: faultsTab },
    comparing
      ? { id: "only", title: "Only one tool", count: onlyCount, render: onlyTab }
      : { id: "history", title: "History", render: historyTab },
  ],
});
setGraphState("empty");
