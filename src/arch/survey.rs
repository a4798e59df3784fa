//! A tree's facts, with the findings and smells of its rules if it has a rule file.

use super::{Outcome, Request, check_graph, is_configured};
use crate::{
    extract::{Extraction, Judgements, Needs, Project},
    facts::{Facts, List},
};

/// The given lists of the facts, with the diagnostics of the stages behind them.
pub fn facts(project: &Project, lists: &[List]) -> anyhow::Result<Facts> {
    let (extraction, outcome) = survey(project, lists, Needs::NONE, &Request::thorough())?;
    Ok(extraction.facts(lists, outcome.map(Judgements::from)))
}

/// Runs the stages behind `lists` and `more`, and the rules if their results are among the lists.
pub fn survey(
    project: &Project,
    lists: &[List],
    more: Needs,
    request: &Request,
) -> anyhow::Result<(Extraction, Option<Outcome>)> {
    let wants_rules = lists.iter().any(|list| matches!(list, List::Findings | List::Smells));
    let has_rules = wants_rules && is_configured(project, request);
    let extraction = project.run(Needs::of(lists) | more | Needs::ALL.when(has_rules))?;
    let outcome =
        has_rules.then(|| check_graph(project, &extraction.graph, request)).transpose()?;
    Ok((extraction, outcome))
}

impl From<Outcome> for Judgements {
    fn from(outcome: Outcome) -> Self {
        Self { findings: outcome.findings, smells: outcome.smells.unwrap_or_default() }
    }
}
