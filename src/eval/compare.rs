//! Several extractors on the same suites.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use smol_str::SmolStr;

use super::{Fault, Results, SuiteResult};
use crate::facts;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Comparison {
    pub version: u32,
    /// No scan failed. Floors do not decide a comparison.
    pub ok: bool,
    /// The results of each tool, by its name.
    #[schemars(with = "BTreeMap<String, Results>")]
    pub tools: IndexMap<String, Results>,
    /// The tools that no other beats on any ratio of any suite. Empty where the ratios disagree.
    pub best: Vec<String>,
    /// The labels that exactly one tool gets right.
    pub only: Vec<Only>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Only {
    pub suite: String,
    pub tool: String,
    /// Each label, as another tool gets it wrong.
    pub labels: Vec<Fault>,
}

impl Comparison {
    pub fn new(tools: IndexMap<String, Results>) -> Self {
        let ok = tools.values().all(Results::is_judged);
        let mut comparison =
            Self { version: facts::VERSION, ok, tools, best: Vec::new(), only: Vec::new() };
        if ok {
            comparison.best = comparison.best_in(&comparison.suites().collect_vec());
        }
        comparison.only = comparison.suites().flat_map(|suite| comparison.only_in(suite)).collect();
        comparison
    }

    /// The suites that any tool could scan.
    pub fn suites(&self) -> impl Iterator<Item = &str> {
        self.tools.values().flat_map(|results| results.scorers.keys()).map(String::as_str).unique()
    }

    /// The tools that could scan a suite, with their results.
    pub fn runs(&self, suite: &str) -> Vec<(&str, &SuiteResult)> {
        let tools = self.tools.iter();
        tools
            .filter_map(|(tool, results)| Some((tool.as_str(), results.scorers.get(suite)?)))
            .collect()
    }

    /// The tools that have the highest value of every ratio of some suites. A ratio with no value
    /// counts as 0, so that to report nothing wins nothing.
    pub fn best_in(&self, suites: &[&str]) -> Vec<String> {
        let mut best: Vec<&String> = self.tools.keys().collect();
        let mut is_anything_right = false;
        for suite in suites {
            for ratio in self.runs(suite).iter().flat_map(|(_, run)| &run.ratios).unique() {
                let value = |results: &Results| {
                    results
                        .scorers
                        .get(*suite)
                        .and_then(|run| run.totals.value(ratio))
                        .unwrap_or(0.0)
                };
                let highest = self.tools.values().map(value).fold(0.0, f64::max);
                best.retain(|tool| value(&self.tools[*tool]) == highest);
                is_anything_right |= highest > 0.0;
            }
        }
        // A tool whose scan failed might have won.
        let is_complete =
            suites.iter().all(|it| self.tools.values().all(|tool| tool.is_scanned(it)));
        best.into_iter().filter(|_| is_complete && is_anything_right).cloned().collect()
    }

    fn only_in(&self, suite: &str) -> Vec<Only> {
        // A tool that cannot attempt a suite would hand every label to the other.
        let runs = self
            .runs(suite)
            .into_iter()
            .filter(|(tool, run)| run.is_attempted() && self.tools[*tool].is_scanned(suite))
            .collect_vec();
        let faults = runs.iter().map(|(_, run)| run.faults()).collect_vec();
        let wrong: Vec<FxHashSet<&SmolStr>> = faults
            .iter()
            .map(|faults| faults.iter().filter_map(|it| it.id.as_ref()).collect())
            .collect();
        let only = runs.iter().enumerate().map(|(tool, (name, _))| {
            let is_only = |id: &SmolStr| {
                wrong.iter().enumerate().all(|(other, wrong)| wrong.contains(id) == (other != tool))
            };
            let labels =
                faults.iter().flatten().filter(|fault| fault.id.as_ref().is_some_and(is_only));
            let labels = labels.unique_by(|fault| &fault.id).cloned().collect();
            Only { suite: suite.to_owned(), tool: name.to_string(), labels }
        });
        only.filter(|only| !only.labels.is_empty()).collect()
    }
}
