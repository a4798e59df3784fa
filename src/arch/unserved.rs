//! The calls that nothing serves, as findings, so that they have the baseline and reporters of a check.

use std::collections::BTreeSet;

use smol_str::{SmolStr, format_smolstr};

use super::{
    Known, Outcome,
    baseline::{Identity, Ledger, Violation},
    evaluation, findings,
};
use crate::{
    extract::{
        Project,
        pairing::{self, Group, Row},
    },
    facts::{Call, Diagnostic, End, Finding, FindingKind, Rule, Severity},
    text::Secrets,
};

const DEFAULT_BASELINE: &str = ".assay/calls.baseline.json";

/// The outcome lists skipped findings too. With it come the calls that those stand for.
pub fn check_calls<'r>(
    project: &Project,
    rows: &'r [Row],
    obstacles: Vec<Diagnostic>,
    known: &Known,
) -> anyhow::Result<(Outcome, BTreeSet<&'r Call>)> {
    let workspace = &project.workspace;
    let mut ledger = match Ledger::open(workspace, known, None, DEFAULT_BASELINE.into()) {
        Ok(ledger) => ledger,
        Err(errors) => {
            return Ok((
                evaluation::faulty(&errors[0].file.clone(), errors, false),
                BTreeSet::new(),
            ));
        }
    };
    let secrets = Secrets::new(&project.options.env);
    let unserved = || rows.iter().filter(|row| row.outcome.group() == Group::Unserved);
    let mut violations: Vec<_> = unserved().map(|row| violation(row, &secrets)).collect();
    let is_file = |name: &str| workspace.find(name).is_some();
    let (stale, baseline_update) = ledger.settle(&mut violations, obstacles.is_empty(), is_file)?;

    let judged = unserved().zip(&violations);
    let accepted = judged
        .filter(|(_, it)| it.finding.kind == FindingKind::Skipped)
        .map(|(row, _)| &row.call)
        .collect();
    let end = |name: &SmolStr| {
        let file = if is_file(name) { name.clone() } else { SmolStr::default() };
        End { element: name.clone(), file, ..End::default() }
    };
    let hide = |it: Diagnostic| Diagnostic { message: secrets.hide(&it.message), ..it };
    let obstacles = obstacles.into_iter().map(hide).collect();
    let mut outcome = Outcome { obstacles, baseline_update, ..Outcome::new(&ledger.file.name) };
    outcome.findings.extend(violations.into_iter().map(|it| it.finding));
    outcome.findings.extend(findings::stale_baseline(&stale, &ledger.file.name, end));
    outcome.findings.iter().for_each(|finding| outcome.counts.add(finding.kind));
    findings::sort(&mut outcome.findings);
    Ok((outcome, accepted))
}

/// Baselines are committed and reports uploaded, so neither may hold a value from the environment.
fn violation(Row { call, outcome, .. }: &Row, secrets: &Secrets) -> Violation {
    let url = match outcome {
        pairing::Outcome::NoSuchName { name, .. } => format!("route({name})"),
        _ => call.url.as_deref().unwrap_or("?").to_owned(),
    };
    let request = format_smolstr!("{} {}", call.method, secrets.hide(&url));
    let message = format!("nothing serves {request}: {}", secrets.hide(&outcome.to_string()));
    let file = call.file.clone();
    let finding = Finding {
        source: Some(End { element: file.clone(), file, line: Some(call.line), ..End::default() }),
        target: Some(End { element: request, ..End::default() }),
        edge_type: Some("http".into()),
        ..Finding::new(FindingKind::Violation, Some(Rule::UnservedCall), Severity::Error, message)
    };
    Violation::new(Identity::shown_by(&finding), finding, 1)
}
