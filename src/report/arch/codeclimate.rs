//! Findings as Code Climate issues, which GitLab reads too.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{Level, Location, OBSTACLE_RULE, Report, message, rule_name};
use crate::{arch::Impact, facts::FindingKind};

pub(super) fn render(report: &Report) -> Value {
    let map = report.outcome.codeclimate;
    // A reader keeps one issue per fingerprint, yet a source in two layers gives two findings.
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let mut issue = |rule: &str, description: &str, impact: Impact, fingerprint: String, place| {
        let Location { file, line } = place;
        let repeats = *seen.entry(fingerprint.clone()).and_modify(|count| *count += 1).or_default();
        let line = line.unwrap_or(1);
        json!({
            "type": "issue",
            "check_name": rule,
            "description": description,
            "categories": ["Complexity"],
            "severity": impact,
            "fingerprint": if repeats == 0 { fingerprint } else { format!("{fingerprint}-{repeats}") },
            "location": { "path": file, "lines": { "begin": line, "end": line } },
        })
    };
    let mut issues = Vec::new();
    for finding in &report.outcome.findings {
        let impact = match (report.level(finding), finding.kind) {
            (Level::Error, _) => map.error,
            (_, FindingKind::Skipped) => map.skipped,
            (_, FindingKind::Uncovered) => map.uncovered,
            (_, FindingKind::Allowed) => Impact::Info,
            _ => map.warn,
        };
        let (fingerprint, place) = (finding.fingerprint.to_string(), report.place_of(finding));
        issues.push(issue(rule_name(finding), &message(finding), impact, fingerprint, place));
    }
    for obstacle in &report.outcome.obstacles {
        let fingerprint = format!("{OBSTACLE_RULE}:{}", obstacle.file);
        let place = report.place(&obstacle.file, obstacle.line);
        issues.push(issue(OBSTACLE_RULE, &obstacle.message, map.error, fingerprint, place));
    }
    Value::Array(issues)
}
