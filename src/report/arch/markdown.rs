//! Findings as a comment on a pull request.

use super::{Report, message, rule_name, table};
use crate::{
    report::{diagnostics, markdown},
    text,
};

pub(super) fn render(report: &Report) -> String {
    let outcome = report.outcome;
    let findings = outcome.findings.iter().map(|finding| {
        let level: &str = report.level(finding).into();
        let place = report.place_of(finding).to_string();
        [level.to_owned(), place, rule_name(finding).to_owned(), message(finding)]
    });
    let doubts = diagnostics::lines(&outcome.diagnostics);
    [
        format!("**{}**\n", text::markdown(&table::counts(report))),
        markdown::list("Not checked", outcome.problems()),
        markdown::table(["Level", "Place", "Rule", "Finding"], findings),
        markdown::list("Not fully understood", doubts),
    ]
    .concat()
}
