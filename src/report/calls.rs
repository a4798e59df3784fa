//! Calls with their routes, as tables and as JSON.

use std::{cmp::Reverse, collections::BTreeSet, fmt};

use itertools::Itertools;
use serde::Serialize;
use smol_str::SmolStr;

use crate::{
    arch::Outcome,
    extract::pairing::{CallTable, Group, Row},
    facts::{self, Call, Diagnostic, Finding, FindingKind, Route, Rule},
    text::{cell, counted, printable, table},
};

/// How many of the variables that would settle a base are named after the counts.
const MAX_CURES: usize = 3;

#[derive(Serialize)]
pub struct Report<'c> {
    version: u32,
    /// False when unserved calls were asked for, and the run does not pass.
    ok: bool,
    /// How many calls are known, with no guess, to be served or not.
    verified: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Vec<Item<'c>>>,
    /// What is neither served nor among `calls`.
    apart: Vec<Item<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unused: Option<Vec<Route>>,
    /// The unserved calls that a baseline accepts, which are not among `calls`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accepted: Vec<Item<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<&'c [Finding]>,
    diagnostics: &'c [Diagnostic],
    #[serde(skip)]
    rows: &'c [Row],
    #[serde(skip)]
    only_unserved: bool,
    /// The words before the number of accepted calls.
    #[serde(skip)]
    pub accepted_by: &'static str,
}

#[derive(Serialize)]
struct Item<'c> {
    #[serde(flatten)]
    call: &'c Call,
    status: Group,
    reason: &'static str,
    message: String,
    nearest: Option<&'c SmolStr>,
    /// `evaluated` or `guessed`.
    basis: &'static str,
    /// What was taken for granted.
    guess: Option<String>,
}

impl<'c> Report<'c> {
    pub fn new(table: &'c CallTable, only_unserved: bool, unused: Option<Vec<Route>>) -> Self {
        let (mut calls, mut apart) = (Vec::new(), Vec::new());
        let lists_calls = only_unserved || unused.is_none();
        for Row { call, outcome, guess, .. } in table.rows.iter().filter(|_| lists_calls) {
            let status = outcome.group();
            let (reason, message, nearest) =
                (outcome.into(), outcome.to_string(), outcome.nearest());
            let basis = if guess.is_some() { "guessed" } else { "evaluated" };
            let guess = guess.map(|guess| guess.to_string());
            let item = Item { call, status, reason, message, nearest, basis, guess };
            if status == Group::Unserved || (!only_unserved && outcome.is_call()) {
                calls.push(item);
            } else if status != Group::Served {
                apart.push(item);
            }
        }
        Self {
            version: facts::VERSION,
            ok: true,
            verified: table.verified(),
            only_unserved,
            accepted: Vec::new(),
            accepted_by: "The baseline accepts",
            findings: None,
            calls: lists_calls.then_some(calls),
            apart,
            unused,
            diagnostics: &table.diagnostics,
            rows: &table.rows,
        }
    }

    /// Takes over the verdict on the unserved calls.
    pub fn apply_baseline(&mut self, outcome: &'c Outcome, accepted: &BTreeSet<&Call>) {
        let calls = self.calls.get_or_insert_default();
        self.accepted = calls.extract_if(.., |item| accepted.contains(item.call)).collect();
        self.findings = Some(&outcome.findings);
        self.ok = !outcome.is_unjudged() && outcome.counts.violations + outcome.counts.errors == 0;
    }

    /// What the baseline adds: the accepted calls if they are listed, and its stale entries.
    fn write_baseline(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for finding in self.findings.unwrap_or_default() {
            let message = printable(&finding.message);
            match (finding.kind, &finding.source) {
                (FindingKind::Skipped, Some(source)) => {
                    let (file, line) = (printable(&source.file), source.line.unwrap_or(1));
                    writeln!(f, "accepted: {file}:{line}: {message}")?;
                }
                _ if finding.rule == Some(Rule::StaleBaseline) => writeln!(f, "error: {message}")?,
                _ => {}
            }
        }
        match self.accepted.len() {
            0 => Ok(()),
            count => writeln!(f, "{} {}.", self.accepted_by, counted(count, "unserved call")),
        }
    }

    fn write_group(&self, f: &mut fmt::Formatter<'_>, group: Group, title: &str) -> fmt::Result {
        let mut rows = match group {
            Group::Served => table(["site", "method", "url", "route", "handler"]),
            _ => table(["site", "method", "url", "reason"]),
        };
        for item in self.calls.iter().flatten().chain(&self.apart).filter(|it| it.status == group) {
            let Call { file, line, method, url, route, handler } = item.call;
            let mut cells = vec![
                cell(format!("{file}:{line}")),
                cell(method),
                cell(url.as_deref().unwrap_or("?")),
            ];
            match route {
                Some(route) => {
                    let mark = if item.guess.is_some() { " (guessed)" } else { "" };
                    cells.extend([cell(format!("{route}{mark}")), cell(short(handler.as_deref()))]);
                }
                None => cells.push(cell(&item.message)),
            }
            rows.add_row(cells);
        }
        if rows.is_empty() { Ok(()) } else { writeln!(f, "{title}\n{}\n", rows.trim_fmt()) }
    }
}

/// A handler without its namespace.
fn short(handler: Option<&str>) -> &str {
    handler.and_then(|handler| handler.rsplit('\\').next()).unwrap_or("-")
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.only_unserved {
            self.write_group(f, Group::Served, "Served")?;
            self.write_group(f, Group::Elsewhere, "Served elsewhere")?;
            self.write_group(f, Group::Unknown, "Unknown")?;
        }
        self.write_group(f, Group::Unserved, "Unserved")?;
        if let Some(unused) = &self.unused {
            let mut rows = table(["method", "uri", "handler", "place"]);
            for route @ Route { method, handler, file, line, .. } in unused {
                let place = format!("{}:{}", file.as_deref().unwrap_or("?"), line.unwrap_or(1));
                rows.add_row([
                    cell(method),
                    cell(route.path()),
                    cell(short(handler.as_deref())),
                    cell(place),
                ]);
            }
            if !unused.is_empty() {
                writeln!(f, "Unused\n{}\n", rows.trim_fmt())?;
            }
            let unused = counted(unused.len(), "route");
            writeln!(
                f,
                "{unused} that no call reaches. Links, forms and unknown calls are not counted."
            )?;
        }
        self.write_baseline(f)?;
        let count = |group| self.rows.iter().filter(|row| row.outcome.group() == group).count();
        writeln!(
            f,
            "{}: {} served, {} served elsewhere, {} unknown, {} unserved; {} verified",
            counted(self.rows.len(), "call"),
            count(Group::Served),
            count(Group::Elsewhere),
            count(Group::Unknown),
            count(Group::Unserved),
            self.verified,
        )?;
        let waiting =
            self.rows.iter().filter_map(|row| row.waits_for.as_ref()).map(|it| it.cure()).counts();
        for (cure, count) in
            waiting.into_iter().k_smallest_by_key(MAX_CURES, |it| (Reverse(it.1), it.0.clone()))
        {
            writeln!(
                f,
                "The base of {} is not known: {}",
                counted(count, "call"),
                printable(&cure)
            )?;
        }
        Ok(())
    }
}
