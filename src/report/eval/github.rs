//! Results as workflow commands, which GitHub shows beside the code.

use std::path::Path;

use itertools::Itertools;
use relative_path::PathExt;

use super::words;
use crate::{eval::Results, files, report::github::command};

/// Files are named from `root`, which should be the top of the checkout.
pub fn annotations(results: &Results, root: &Path) -> String {
    let mut lines = Vec::new();
    for error in &results.scan_errors {
        lines.push(command(
            "error",
            &[("title", format!("{}: failed scan", error.suite))],
            &error.message,
        ));
    }
    for failure in &results.failures {
        lines.push(command("error", &[("title", "Assay".to_owned())], failure));
    }
    for (name, suite) in &results.scorers {
        let title = ("title", name.clone());
        if suite.unreviewed {
            lines.push(command("warning", std::slice::from_ref(&title), words::UNREVIEWED));
        }
        let absolute = |path: &Path| files::real_path(path).ok();
        let fixture = (absolute(Path::new(&suite.fixture)).zip(absolute(root)))
            .and_then(|(fixture, root)| fixture.relative_to(root).ok())
            .unwrap_or_default();
        for fault in suite.faults() {
            let file = fault.sighting.file.as_ref().map(|it| fixture.join_normalized(it.as_str()));
            let line = fault.sighting.line.map(|line| ("line", line.to_string()));
            let properties =
                [file.map(|file| ("file", file.into_string())), line, Some(title.clone())];
            let properties = properties.into_iter().flatten().collect_vec();
            lines.push(command("warning", &properties, &words::fault(&fault)));
        }
    }
    lines.concat()
}
