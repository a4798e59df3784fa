//! Findings as GitHub annotations.

use super::{Level, Location, OBSTACLE_RULE, Report, message, rule_name, table};
use crate::report::github::command;

pub(super) fn render(report: &Report) -> String {
    let findings = report.outcome.findings.iter().map(|finding| {
        let level = match report.level(finding) {
            Level::Note => "notice",
            level => level.into(),
        };
        annotation(level, report.place_of(finding), rule_name(finding), &message(finding))
    });
    let obstacles = report.outcome.obstacles.iter().map(|obstacle| {
        let place = report.place(&obstacle.file, obstacle.line);
        annotation("error", place, OBSTACLE_RULE, &obstacle.message)
    });
    findings.chain(obstacles).chain([table::counts(report) + "\n"]).collect()
}

fn annotation(level: &str, Location { file, line }: Location, rule: &str, message: &str) -> String {
    let mut properties = vec![("file", file)];
    properties.extend(line.map(|line| ("line", line.to_string())));
    properties.push(("title", rule.to_owned()));
    command(level, &properties, message)
}
