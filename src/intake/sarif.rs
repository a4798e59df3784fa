//! A SARIF 2.1.0 log as marks.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, ensure};
use serde::{Deserialize, de::IgnoredAny};
use smol_str::SmolStr;
use url::Url;

use crate::{
    facts::{Facts, Line, Mark},
    files,
};

/// The kind of a result that names no rule, such as a syntax error.
const NO_RULE: &str = "(no rule)";

#[derive(Deserialize)]
struct Log {
    version: Option<String>,
    runs: Vec<Run>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Run {
    tool: Tool,
    invocations: Option<Vec<Invocation>>,
    original_uri_base_ids: Option<BTreeMap<String, ArtifactLocation>>,
    artifacts: Option<Vec<Artifact>>,
    /// Absent when the tool did not get as far as looking.
    results: Option<Vec<Finding>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Tool {
    driver: Component,
    extensions: Option<Vec<Component>>,
}

#[derive(Deserialize, Default)]
struct Component {
    rules: Option<Vec<Reference>>,
}

/// A rule, or a reference to one or to its component. An index of -1 stands for none.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    id: Option<SmolStr>,
    index: Option<i64>,
    tool_component: Option<Box<Reference>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Invocation {
    execution_successful: Option<bool>,
}

#[derive(Deserialize)]
struct Artifact {
    location: Option<ArtifactLocation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactLocation {
    uri: Option<String>,
    uri_base_id: Option<String>,
    index: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Finding {
    rule_id: Option<SmolStr>,
    rule_index: Option<i64>,
    rule: Option<Reference>,
    kind: Option<SmolStr>,
    baseline_state: Option<SmolStr>,
    suppressions: Option<Vec<Suppression>>,
    locations: Option<Vec<Location>>,
}

#[derive(Deserialize)]
struct Suppression {
    status: Option<SmolStr>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: Option<PhysicalLocation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Option<ArtifactLocation>,
    region: Option<Region>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: Option<Line>,
}

pub(super) fn is_log(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Probe {
        runs: Option<IgnoredAny>,
    }
    let has_runs = |probe: Probe| probe.runs.is_some();
    text.contains("runs") && files::parse_jsonc(text).is_ok_and(has_runs)
}

/// A path is left absolute where the log gives it so.
pub(super) fn facts(text: &str, folder: &Path) -> anyhow::Result<Facts> {
    let log: Log = files::parse_jsonc(text)?;
    let version = log.version.as_deref().unwrap_or("2.1.0");
    ensure!(version.starts_with("2.1"), "it has version {version}");
    ensure!(!log.runs.is_empty(), "it has no run, so nothing was analysed");
    let mut marks = Vec::new();
    for run in &log.runs {
        let failed = |it: &Invocation| it.execution_successful == Some(false);
        ensure!(!run.invocations.iter().flatten().any(failed), "it says that the tool failed");
        let results = run.results.as_ref().context("a run has no `results`, so the tool failed")?;
        marks.extend(results.iter().filter(|it| it.is_reported()).map(|it| run.mark(it, folder)));
    }
    Ok(Facts { marks: Some(marks), ..Facts::default() })
}

impl Finding {
    /// Whether the tool shows it to its user as something found.
    fn is_reported(&self) -> bool {
        let holds = |it: &Suppression| it.status.as_ref().is_none_or(|it| it == "accepted");
        !matches!(self.kind.as_deref(), Some("pass" | "notApplicable"))
            && self.baseline_state.as_deref() != Some("absent")
            && !self.suppressions.iter().flatten().any(holds)
    }
}

impl Run {
    /// A result about a whole file is on its first line, and one with no place has no file.
    fn mark(&self, finding: &Finding, folder: &Path) -> Mark {
        let place = finding.locations.iter().flatten().find_map(|it| it.physical_location.as_ref());
        let path = place.and_then(|it| self.path(it.artifact_location.as_ref()?));
        let line = place.and_then(|it| it.region.as_ref()?.start_line);
        Mark {
            kind: self.rule(finding).unwrap_or(NO_RULE).into(),
            file: path.map(|path| from_either_folder(path, folder)).unwrap_or_default().into(),
            line: line.map_or(1, |line| line.0),
            key: None,
        }
    }

    fn rule<'a>(&'a self, finding: &'a Finding) -> Option<&'a str> {
        let reference = finding.rule.as_ref();
        finding.rule_id.as_deref().or_else(|| reference?.id.as_deref()).or_else(|| {
            let component = match reference.and_then(|it| it.tool_component.as_ref()?.index) {
                None => &self.tool.driver,
                index => item(&self.tool.extensions, index)?,
            };
            item(&component.rules, reference.and_then(|it| it.index).or(finding.rule_index))?
                .id
                .as_deref()
        })
    }

    fn path(&self, location: &ArtifactLocation) -> Option<String> {
        let mut location = match location.uri {
            Some(_) => location,
            None => item(&self.artifacts, location.index)?.location.as_ref()?,
        };
        let mut uri = location.uri.clone()?;
        // No chain of bases is longer than their list, unless it is a circle.
        for _ in self.original_uri_base_ids.iter().flatten() {
            let id = location.uri_base_id.as_ref().filter(|_| Url::parse(&uri).is_err());
            let Some(base) = id.and_then(|id| self.original_uri_base_ids.as_ref()?.get(id)) else {
                break;
            };
            if let Some(start) = &base.uri {
                uri = format!("{}/{uri}", start.strip_suffix('/').unwrap_or(start));
            }
            location = base;
        }
        Some(match Url::parse(&uri).ok().and_then(|url| url.to_file_path().ok()) {
            Some(path) => path.to_string_lossy().into_owned(),
            None => percent_encoding::percent_decode_str(&uri).decode_utf8_lossy().into_owned(),
        })
    }
}

fn item<T>(list: &Option<Vec<T>>, index: Option<i64>) -> Option<&T> {
    list.as_ref()?.get(usize::try_from(index?).ok()?)
}

/// Some tools give a path from the scanned folder, and others from the one that they run in.
fn from_either_folder(path: String, folder: &Path) -> String {
    let from_current = files::real_path(Path::new(&path)).ok();
    let from_current = from_current.filter(|it| it.starts_with(folder) && it.exists());
    match from_current {
        Some(real) if !folder.join(&path).exists() => real.to_string_lossy().into_owned(),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use serde_json::{Value, json};

    use crate::intake::read;

    fn marks(run: Value) -> anyhow::Result<String> {
        let log = json!({ "version": "2.1.0", "runs": [run] }).to_string();
        let marks = read(log.as_bytes(), "/tree".as_ref())?.facts.marks.unwrap();
        Ok(marks.iter().map(|it| format!("{} {}:{}", it.kind, it.file, it.line)).join(", "))
    }

    fn at(artifact: Value) -> Value {
        json!([{ "physicalLocation": { "artifactLocation": artifact, "region": { "startLine": 4.0 } } }])
    }

    #[test]
    fn rules_and_files_are_found_however_they_are_named() {
        let run = json!({
            "tool": { "driver": { "rules": [{ "id": "R0" }] }, "extensions": [{ "rules": [{ "id": "X0" }] }] },
            "originalUriBaseIds": { "ROOT": { "uri": "file:///tree/" }, "SRC": { "uri": "src/", "uriBaseId": "ROOT" } },
            "artifacts": [{ "location": { "uri": "listed.py" } }],
            "results": [
                { "ruleId": "A", "locations": at(json!({ "uri": "file:///tree/d%C3%A9j%C3%A0%20vu.py", "uriBaseId": "SRC" })) },
                { "rule": { "id": "B" }, "locations": at(json!({ "uri": "b.py", "uriBaseId": "SRC" })) },
                { "ruleIndex": 0, "locations": at(json!({ "uri": "c%20d.py", "uriBaseId": "%SRCROOT%" })) },
                { "rule": { "index": 0, "toolComponent": { "index": 0 } }, "locations": at(json!({ "index": 0 })) },
                { "ruleId": null, "ruleIndex": -1, "locations": [{ "physicalLocation": { "artifactLocation": { "uri": "e.py" } } }] },
                { "ruleId": "F" },
            ]
        });
        let expected =
            "A déjà vu.py:4, B src/b.py:4, R0 c d.py:4, X0 listed.py:4, (no rule) e.py:1, F :1";
        assert_eq!(marks(run).unwrap(), expected);
    }

    #[test]
    fn what_the_tool_does_not_show_is_no_mark() {
        let run = json!({ "results": [
            { "ruleId": "passed", "kind": "pass" },
            { "ruleId": "gone", "baselineState": "absent" },
            { "ruleId": "silenced", "suppressions": [{ "kind": "inSource" }] },
            { "ruleId": "A", "kind": "review", "suppressions": [{ "status": "rejected" }] },
        ] });
        assert_eq!(marks(run).unwrap(), "A :1");
    }

    #[test]
    fn a_failed_run_is_not_an_empty_one() {
        assert_eq!(marks(json!({ "results": [] })).unwrap(), "");
        let failed = json!({ "results": [], "invocations": [{ "executionSuccessful": false }] });
        for run in [json!({}), failed] {
            assert!(format!("{:#}", marks(run).unwrap_err()).contains("the tool failed"));
        }
    }
}
