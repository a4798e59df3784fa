//! Findings as GitHub annotations.

use super::{Level, Location, OBSTACLE_RULE, Report, message, rule_name, table};
use crate::{
    report::github::{command, inert, limited},
    text::uncoloured,
};

pub(super) fn render(report: &Report) -> String {
    let findings = |level: Level, word| {
        let findings = report.outcome.findings.iter().filter(move |it| report.level(it) == level);
        findings.map(move |it| annotation(word, report.place_of(it), rule_name(it), &message(it)))
    };
    let obstacles = report.outcome.obstacles.iter().map(|obstacle| {
        let place = report.place(&obstacle.file, obstacle.line);
        annotation("error", place, OBSTACLE_RULE, &obstacle.message)
    });
    let annotations = [
        limited("error", obstacles.chain(findings(Level::Error, "error"))),
        limited("warning", findings(Level::Warning, "warning")),
        limited("notice", findings(Level::Note, "notice")),
    ]
    .concat();
    let total = report.outcome.findings.len() + report.outcome.obstacles.len();
    let log = match annotations.lines().count() < total {
        true => inert(&uncoloured(&table::render(report))),
        false => table::counts(report) + "\n",
    };
    annotations + &log
}

fn annotation(level: &str, Location { file, line }: Location, rule: &str, message: &str) -> String {
    let mut properties = vec![("file", file)];
    properties.extend(line.map(|line| ("line", line.to_string())));
    properties.push(("title", rule.to_owned()));
    command(level, &properties, message)
}
