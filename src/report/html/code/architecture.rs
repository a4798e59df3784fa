//! What the page shows of the architecture rules.

use serde::Serialize;
use smol_str::SmolStr;

use super::{LocalPaths, columns::Repeated};
use crate::{
    arch,
    facts::{End, Finding, FindingKind, Rule, Severity, Smell},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Architecture<'a> {
    counts: &'a arch::Counts,
    layers: &'a [arch::LayerProfile],
    layer_edges: &'a [arch::LayerEdge],
    findings: Findings<'a>,
    /// The gravest first.
    smells: Vec<Smell>,
    /// Why the rules could not be judged.
    problems: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Findings<'a> {
    kind: Repeated<FindingKind>,
    rule: Repeated<Option<Rule>>,
    severity: Repeated<Severity>,
    file: Repeated<Option<&'a SmolStr>>,
    line: Vec<Option<u32>>,
    from: Repeated<Option<&'a SmolStr>>,
    to: Repeated<Option<&'a SmolStr>>,
    edge_type: Repeated<Option<&'a SmolStr>>,
    target: Repeated<Option<&'a SmolStr>>,
    /// Only where it says more than the other columns do.
    message: Repeated<Option<String>>,
}

impl<'a> Architecture<'a> {
    pub fn new(outcome: &'a arch::Outcome, local: &LocalPaths) -> Self {
        let smells = (outcome.smells.iter().flatten())
            .map(|it| Smell { description: local.hide(&it.description), ..it.clone() });
        let mut smells: Vec<_> = smells.collect();
        smells.sort_by_key(|smell| smell.severity);
        Self {
            counts: &outcome.counts,
            layers: &outcome.layers,
            layer_edges: &outcome.layer_edges,
            findings: Findings::new(&outcome.findings, local),
            smells,
            problems: outcome.problems().map(|problem| local.hide(&problem)).collect(),
        }
    }
}

impl<'a> Findings<'a> {
    fn new(findings: &'a [Finding], local: &LocalPaths) -> Self {
        let all = || findings.iter();
        let sources = || all().map(|it| it.source.as_ref());
        let targets = || all().map(|it| it.target.as_ref());
        let file = |end: &'a End| end.line_file.as_ref().unwrap_or(&end.file);
        let message = |finding: &Finding| match finding.kind {
            _ if finding.target.is_some() && finding.rule != Some(Rule::FileCycle) => None,
            // These speak of rule files, which may be anywhere.
            FindingKind::Error | FindingKind::Warning => Some(local.hide(&finding.message)),
            _ => Some(finding.message.clone()),
        };
        Self {
            kind: all().map(|it| it.kind).collect(),
            rule: all().map(|it| it.rule).collect(),
            severity: all().map(|it| it.severity).collect(),
            file: sources().map(|end| end.map(file)).collect(),
            line: sources().map(|end| end?.line).collect(),
            from: sources().map(|end| end?.layer.as_ref()).collect(),
            to: targets().map(|end| end?.layer.as_ref()).collect(),
            edge_type: all().map(|it| it.edge_type.as_ref()).collect(),
            target: targets().map(|end| Some(&end?.element)).collect(),
            message: all().map(message).collect(),
        }
    }
}
