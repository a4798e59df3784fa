//! The report of `assay compare`.

use super::{Page, Style, results::add_scan_errors, words};
use crate::eval::{SuiteResult, compare::Comparison};

pub fn comparison(comparison: &Comparison, style: Style) -> Page {
    let mut page = Page::default();
    for suite in comparison.suites() {
        let runs = comparison.runs(suite);
        let Some((_, first)) = runs.first() else { continue };
        page.heading(format!("{suite} ({})", first.scorer));
        if first.unreviewed {
            page.text(words::UNREVIEWED);
        }
        let mut rows = Vec::new();
        for (tool, run) in &runs {
            let attempted = run.is_attempted();
            for (pattern, figures) in
                run.rows().filter(|(pattern, _)| attempted || pattern.is_none())
            {
                let names = vec![pattern.unwrap_or("TOTAL").to_owned(), tool.to_string()];
                let cost = if pattern.is_none() { cost(run) } else { vec![String::new(); 2] };
                rows.push((pattern, [names, run.cells(figures, style), cost].concat()));
            }
        }
        rows.sort_by_key(|(pattern, _)| *pattern);
        let header = first.header(&["pattern", "tool"], &["time", "memory"]);
        page.table(header, rows.into_iter().map(|(_, row)| row));
        for only in comparison.only.iter().filter(|only| only.suite == suite) {
            let title = format!("Only {} gets these right", only.tool);
            page.lines(&title, only.labels.iter().map(words::fault));
        }
    }
    for (tool, results) in &comparison.tools {
        add_scan_errors(&mut page, &format!("Failed scans of {tool}"), results);
    }
    page
}

fn cost(run: &SuiteResult) -> Vec<String> {
    let memory = run
        .peak_bytes
        .map_or("n/a".to_owned(), |bytes| format!("{} MB", bytes.div_ceil(1_000_000)));
    vec![format!("{:.2} s", run.seconds), memory]
}
