//! Findings as JUnit XML: a suite for each layer, a case for each finding.

use std::io;

use itertools::Itertools;

use super::{Level, OBSTACLE_RULE, Report, message, rule_name};
use crate::{
    facts::{Finding, FindingKind},
    report::junit::{Case, TestSuite, document},
};

/// The suite of what belongs to no single layer.
const GENERAL_SUITE: &str = "(configuration)";

pub(super) fn render(report: &Report) -> io::Result<String> {
    let outcome = report.outcome;
    let case = |finding: &Finding| {
        let name = format!("{}: {}", rule_name(finding), message(finding));
        let element = match (report.level(finding), finding.kind) {
            (Level::Error, _) if !outcome.config_errors.is_empty() => Some("error"),
            (Level::Error, _) => Some("failure"),
            (_, FindingKind::Skipped) => Some("skipped"),
            _ => None,
        };
        let detail = format!("{}: {}", report.place_of(finding), message(finding));
        Case { name, problem: element.map(|element| (element, detail)) }
    };
    let suite = |name: &str, cases| TestSuite {
        name: name.to_owned(),
        seconds: 0.0,
        cases,
        output: String::new(),
    };
    let mut groups = outcome.findings.iter().into_group_map_by(|finding| {
        finding.subject_layer().filter(|_| outcome.config_errors.is_empty())
    });
    let mut cases_of = |layer| groups.remove(&layer).into_iter().flatten().map(case).collect_vec();
    let layers = outcome.layers.iter().filter(|layer| !layer.overlay);
    let mut suites =
        layers.map(|layer| suite(&layer.name, cases_of(Some(&layer.name)))).collect_vec();
    let mut general = cases_of(None);
    general.extend(outcome.obstacles.iter().map(|obstacle| Case {
        name: format!("{OBSTACLE_RULE}: {}", obstacle.file),
        problem: Some(("error", obstacle.to_string())),
    }));
    // Some CI systems refuse a report that holds no case.
    if general.is_empty() {
        general.push(Case { name: "the configuration is valid".to_owned(), problem: None });
    }
    suites.push(suite(GENERAL_SUITE, general));
    document(&suites)
}
