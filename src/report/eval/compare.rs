//! The report of `assay compare`.

use itertools::Itertools;

use super::{Page, Style, results::add_scan_errors, words};
use crate::eval::{Fault, SuiteResult, compare::Comparison};

/// Of the labels that only one tool gets right, so many are shown.
const MAX_LABELS: usize = 20;

pub fn comparison(comparison: &Comparison, style: Style) -> Page {
    let mut page = Page::default();
    for suite in comparison.suites() {
        add_suite(&mut page, comparison, suite, style);
    }
    for (tool, results) in &comparison.tools {
        add_scan_errors(&mut page, &format!("Failed scans of {tool}"), results);
    }
    if comparison.suites().count() > 1 && comparison.tools.len() > 1 {
        page.text(format!("Over all suites: {}.", ranking(&comparison.best)));
    }
    page
}

fn add_suite(page: &mut Page, comparison: &Comparison, suite: &str, style: Style) {
    let runs = comparison.runs(suite);
    let Some((_, first)) = runs.first() else { return };
    page.heading(format!("{suite} ({})", first.scorer));
    let ratios = words::ratios_of(&runs.iter().map(|(_, run)| *run).collect_vec());
    let mut rows = Vec::new();
    for (tool, run) in &runs {
        let attempted = run.is_attempted();
        for (pattern, figures) in run.rows().filter(|(pattern, _)| attempted || pattern.is_none()) {
            let names = vec![pattern.unwrap_or("TOTAL").to_owned(), tool.to_string()];
            let cost = if pattern.is_none() { cost(run) } else { vec![String::new(); 2] };
            rows.push((pattern, [names, run.cells(&ratios, figures, style), cost].concat()));
        }
    }
    rows.sort_by_key(|(pattern, _)| *pattern);
    let header = words::header(&["pattern", "tool"], &ratios, &["time", "memory"]);
    page.table(header, rows.into_iter().map(|(_, row)| row));
    let remarks = runs.iter().flat_map(|(tool, run)| {
        let unscored = (!run.unscored.is_empty())
            .then(|| format!("Facts not scored: {}.", words::unscored(run)));
        words::remarks(run).chain(unscored).map(move |remark| format!("{tool}: {remark}"))
    });
    page.lines("Notes", remarks);
    for only in comparison.only.iter().filter(|only| only.suite == suite) {
        let (title, count) = (format!("Only {} gets these right", only.tool), only.labels.len());
        let more = (count > MAX_LABELS)
            .then(|| format!("… {} more; --json lists them", count - MAX_LABELS));
        let shown = only.labels.iter().take(MAX_LABELS).map(label);
        page.counted_lines(&title, count as u64, shown.chain(more));
    }
    if comparison.tools.len() > 1 {
        page.text(format!("In {suite}: {}.", ranking(&comparison.best_in(&[suite]))));
    }
}

fn ranking(best: &[String]) -> String {
    match best {
        [] => "no tool leads on every ratio".to_owned(),
        [tool] => format!("{tool} is best; no other tool beats it on any ratio"),
        tools => format!("{} tie on every ratio", tools.join(" and ")),
    }
}

/// The fault is another tool's, so its problem is left out.
fn label(fault: &Fault) -> String {
    let lead = if fault.problem.starts_with("missed") { "" } else { "leaves out " };
    words::label_after(lead, fault)
}

fn cost(run: &SuiteResult) -> Vec<String> {
    let memory = run
        .peak_bytes
        .map_or("n/a".to_owned(), |bytes| format!("{} MB", bytes.div_ceil(1_000_000)));
    vec![format!("{:.2} s", run.seconds), memory]
}
