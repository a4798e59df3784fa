//! Findings as SARIF 2.1.0.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Level, Location, OBSTACLE_RULE, Report, message, rule_name};
use crate::facts::{Finding, Rule};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const UNSAFE_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) fn render(report: &Report) -> Value {
    let outcome = report.outcome;
    // GitHub opens an alert for every result, even a suppressed one.
    let findings = || outcome.findings.iter().filter(|it| report.level(it) != Level::Note);
    let rules = findings().map(|finding| (rule_name(finding), description(finding.rule)));
    let unchecked =
        outcome.obstacles.iter().map(|_| (OBSTACLE_RULE, "Code that could not be checked"));
    let rules = rules.chain(unchecked).sorted().dedup();
    let rules = rules.map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } }));
    let obstacles = outcome.obstacles.iter().map(|obstacle| {
        json!({
            "ruleId": OBSTACLE_RULE,
            "level": "error",
            "message": text(&obstacle.message),
            "locations": [location(report.place(&obstacle.file, obstacle.line))],
        })
    });
    let results = findings().map(|finding| result(report, finding)).chain(obstacles);
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "Assay", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect_vec() } },
            "invocations": [{ "executionSuccessful": !outcome.is_unjudged() }],
            "results": results.collect_vec(),
        }],
    })
}

fn result(report: &Report, finding: &Finding) -> Value {
    let mut result = json!({
        "ruleId": rule_name(finding),
        "level": <&str>::from(report.level(finding)),
        "message": text(&message(finding)),
        "locations": [location(report.place_of(finding))],
        "partialFingerprints": { "assay/v1": finding.fingerprint },
    });
    if let Some(target) = finding.target.as_ref().filter(|target| target.line.is_some()) {
        let mut related = location(report.place(&target.file, target.line));
        related["message"] = text(&target.element);
        result["relatedLocations"] = json!([related]);
    }
    result
}

fn location(Location { file, line }: Location) -> Value {
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(&file, UNSAFE_IN_PATH));
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": line.unwrap_or(1) } } })
}

/// In a message, braces mark arguments and `[text](target)` is a link.
fn text(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn description(rule: Option<Rule>) -> &'static str {
    match rule {
        None => "A dependency that the rules allow",
        Some(Rule::Config) => "A fault in the configuration or baseline",
        Some(Rule::DisallowedLayer) => "A dependency on a layer that is not granted",
        Some(Rule::EmptyLayer) => "A layer with no member",
        Some(Rule::FileCycle) => "An import that is part of a cycle of files",
        Some(Rule::InternalElement) => "A dependency on an internal element of another layer",
        Some(Rule::MultiLayer) => "An element in several layers",
        Some(Rule::PlusCycle) => "A loop of + allowances",
        Some(Rule::PrivateLayer) => "A dependency on a private element of another layer",
        Some(Rule::StaleBaseline) => "A baseline entry that no violation matches",
        Some(Rule::Uncovered) => "A dependency on an element that has no layer",
        Some(Rule::UnlayeredFile) => "A source file that is in no layer",
        Some(Rule::UnresolvedImport) => "An import that leads to no file or package",
        Some(Rule::UnservedCall) => "An HTTP call that no route serves",
    }
}
