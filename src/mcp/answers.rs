//! What each tool says: the text of its command, with what that prints to standard error.

use std::{cmp::Reverse, path::Path};

use anyhow::{bail, ensure};
use itertools::Itertools;

use super::page::Draft;
use crate::{
    arch::{self, Known, Outcome, Request, Strictness},
    extract::Project,
    facts::{Diagnostic, FindingKind},
    query::{CallSurvey, Question, RouteFilter, Service},
    report::{self, arch::Format},
    text::{counted, uncoloured},
};

pub(super) fn query(service: &Service, question: &Question) -> anyhow::Result<Draft> {
    let reply = service.ask(question)?;
    Ok(Draft::new(
        reply.answer.to_string().replace("raise --limit\n", "raise `limit`\n"),
        reply.note(),
    ))
}

pub(super) fn routes(project: &Project, filter: &RouteFilter) -> Draft {
    let mut table = project.routes();
    let total = table.routes().count();
    filter.apply(&mut table);
    let notes = report::routes::package_note(&table).into_iter().chain(notes(&table.diagnostics));
    let notes = notes.collect_vec();
    if table.backends.is_empty() {
        return Draft { notes, ..Draft::error(report::routes::no_backend()) };
    }
    Draft::new(unpadded(&report::routes::render(&table, total)), notes)
}

pub(super) fn calls(
    project: &Project,
    path: &str,
    unserved: bool,
    unused: bool,
) -> anyhow::Result<Draft> {
    ensure!(
        path.is_empty() || !(unserved || unused),
        "`path` does not go with `unserved` or `unused`"
    );
    let mut survey = CallSurvey::new(project, Path::new("the served folder"))?;
    let mut warnings = Vec::new();
    match &survey.lack_of_routes {
        Some(problem) if unserved || unused => bail!("{problem}"),
        problem => warnings.extend(problem.iter().map(|it| format!("warning: {it}"))),
    }
    if !path.is_empty() {
        let all = counted(survey.calls.rows.len(), "call");
        warnings.push(format!("note: the counts are of those that `path` matches, out of {all}"));
        survey.calls.rows.retain(|row| {
            row.call.file.contains(path)
                || row.call.url.as_ref().is_some_and(|it| it.contains(path))
        });
    }
    let CallSurvey { routes, calls, .. } = &survey;
    let mut report =
        report::calls::Report::new(calls, unserved, unused.then(|| calls.unused(routes)));
    if !unserved {
        warnings.extend(calls.unread().map(|unread| format!("warning: {unread}")));
        return Ok(Draft::new(unpadded(&report.to_string()), warnings));
    }
    let (mut outcome, accepted) =
        arch::check_calls(project, &calls.rows, survey.obstacles(), &Known::default())?;
    outcome.findings.retain(|finding| finding.kind != FindingKind::Skipped);
    report.apply_baseline(&outcome, &accepted);
    Ok(verdict(&outcome, unpadded(&report.to_string())))
}

pub(super) fn check(project: &Project, view: &str, smells: bool) -> anyhow::Result<Draft> {
    let view = (!view.is_empty()).then(|| arch::view_name(view)).transpose();
    let request = Request { view: view.map_err(anyhow::Error::msg)?, smells, ..Request::default() };
    let outcome = arch::check(project, &request)?;
    let root = project.workspace.root().unwrap_or(Path::new(""));
    let report = report::arch::Report {
        outcome: &outcome,
        strictness: Strictness::default(),
        root,
        origin: root,
    };
    let table = report.render(Format::Table)?;
    Ok(verdict(&outcome, uncoloured(&table)))
}

/// A gate that could not judge says why, and gives no count that could be taken for a pass.
fn verdict(outcome: &Outcome, report: String) -> Draft {
    if !outcome.is_unjudged() {
        return Draft::new(report, None);
    }
    let problems = outcome.problems().map(|problem| format!("error: {problem}\n")).join("");
    let found = if outcome.counts.violations > 0 { report.as_str() } else { "" };
    let text = format!("{problems}{found}Not judged: there may be violations that are not listed.");
    Draft { text, is_error: true, ..Draft::default() }
}

/// Unparsed files come first.
fn notes(diagnostics: &[Diagnostic]) -> impl Iterator<Item = String> {
    let ordered = diagnostics.iter().sorted_by_key(|it| (Reverse(it.kind), *it));
    report::diagnostics::lines(ordered).map(|line| format!("note: {line}"))
}

/// A model pays for the spaces that line up a table's columns.
fn unpadded(table: &str) -> String {
    let cells = |line: &str| line.split("  ").map(str::trim).filter(|it| !it.is_empty()).join("  ");
    table.lines().map(cells).join("\n")
}
