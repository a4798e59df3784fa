//! The pages of `assay eval --html` and `assay compare --html`. `assets/scores/types.d.ts` describes their data.

mod faults;

use std::{collections::BTreeMap, path::Path};

use itertools::Itertools;
use serde::Serialize;
use smol_str::SmolStr;

use self::faults::ShownFault;
use super::{
    document,
    local_paths::{self, LocalPaths},
};
use crate::{
    eval::{
        Figures, Flip, Results, SuiteResult,
        compare::{Comparison, Only},
    },
    floors::{Check, Raise, Timeline, Weakening},
    report::eval as words,
    score::Scorer,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    name: String,
    /// Empty unless tools are compared.
    tools: Vec<&'a str>,
    /// Those of them that no other beats on any ratio.
    best: &'a [String],
    /// Empty when tools are compared.
    extractor: &'a str,
    /// What `--against` says that fails nothing.
    notes: &'a [String],
    runs: Vec<Run<'a>>,
    failures: Vec<Failure<'a>>,
    scan_errors: Vec<FailedScan<'a>>,
    /// Those that have a reason; the others are failures.
    weakenings: Vec<&'a Weakening>,
    faults: Vec<ShownFault<'a>>,
    only: &'a [Only],
    history: Timeline,
}

#[derive(Serialize)]
struct Failure<'a> {
    /// `None` unless it is about a suite that was run.
    suite: Option<&'a str>,
    /// The floor that did not hold, if that is the failure.
    check: Option<&'a Check>,
    text: String,
}

#[derive(Serialize)]
struct FailedScan<'a> {
    tool: &'a str,
    suite: &'a str,
    message: String,
}

/// One tool on one suite.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    suite: &'a str,
    tool: &'a str,
    scorer: &'a str,
    ratios: Vec<&'static str>,
    /// The metrics that stand for the number of labels, for recall and for precision.
    headline: [&'static str; 3],
    /// The tool supports enough for some metric to have a value.
    attempted: bool,
    /// The lists that the tool left out.
    unsupported: &'a [String],
    /// The labels cannot tell a wrong fact.
    partial: bool,
    /// No filter or failed scan left labels out.
    whole: bool,
    /// There is a record, so a fault is new or known.
    recorded: bool,
    /// What a reader must know to trust the figures.
    remarks: Vec<String>,
    /// The facts that were not scored, in words.
    unscored: String,
    totals: &'a Figures,
    patterns: &'a BTreeMap<SmolStr, Figures>,
    checks: &'a [Check],
    raises: &'a [Raise],
    flips: &'a Option<Vec<Flip>>,
    seconds: f64,
    peak_bytes: Option<u64>,
}

/// `root` gives the page its name.
pub fn eval_page(root: &Path, results: &Results, mut history: Timeline) -> String {
    let local = LocalPaths::new(root);
    history.gaps.iter_mut().for_each(|gap| *gap = local.hide_all(gap));
    let weakenings = results.against.iter().flat_map(|against| &against.weakenings);
    let data = Data {
        failures: failures(results, &local),
        weakenings: weakenings.filter(|weakening| weakening.reason.is_some()).collect(),
        history,
        extractor: results.extractor_name(),
        notes: results.against.as_ref().map_or(&[], |against| &against.notes),
        ..Data::new(root, &[("", results)])
    };
    document::render(&data.name, &document::SCORES, &data)
}

pub fn compare_page(root: &Path, comparison: &Comparison) -> String {
    let tools = comparison.tools.iter().map(|(name, it)| (name.as_str(), it)).collect_vec();
    let mut data = Data {
        tools: tools.iter().map(|&(name, _)| name).collect(),
        only: &comparison.only,
        best: &comparison.best,
        ..Data::new(root, &tools)
    };
    // Floors do not decide a comparison.
    data.runs.iter_mut().for_each(|run| (run.checks, run.raises) = (&[], &[]));
    document::render(&data.name, &document::SCORES, &data)
}

fn failures<'a>(results: &'a Results, local: &LocalPaths) -> Vec<Failure<'a>> {
    let failures = results.failures.iter().map(|failure| {
        let Some((suite, text)) = results.suite_of(failure) else {
            return Failure { suite: None, check: None, text: local.hide(failure) };
        };
        let mut checks = results.scorers.get(suite).into_iter().flat_map(|it| &it.checks);
        let check = checks.find(|check| !check.ok && check.to_string() == text);
        Failure { suite: Some(suite), check, text: local.hide(text) }
    });
    failures.collect()
}

impl<'a> Data<'a> {
    fn new(root: &Path, tools: &[(&'a str, &'a Results)]) -> Self {
        let runs = tools.iter().flat_map(|&(tool, results)| {
            results.scorers.iter().map(move |(suite, result)| (tool, suite.as_str(), result))
        });
        let local = &LocalPaths::new(root);
        let scan_errors = tools.iter().flat_map(|&(tool, results)| {
            results.scan_errors.iter().map(move |error| FailedScan {
                tool,
                suite: &error.suite,
                message: local.hide_all(&error.message),
            })
        });
        Self {
            name: local_paths::folder_name(root),
            tools: Vec::new(),
            best: &[],
            extractor: "",
            notes: &[],
            runs: runs
                .clone()
                .filter_map(|(tool, suite, it)| Run::new(tool, suite, it, local))
                .collect(),
            failures: Vec::new(),
            scan_errors: scan_errors.collect(),
            weakenings: Vec::new(),
            faults: runs
                .flat_map(|(tool, suite, it)| faults::with_source(tool, suite, it))
                .collect(),
            only: &[],
            history: Timeline::default(),
        }
    }
}

impl<'a> Run<'a> {
    fn new(
        tool: &'a str,
        suite: &'a str,
        result: &'a SuiteResult,
        local: &LocalPaths,
    ) -> Option<Self> {
        let Scorer { metrics, headline, .. } = Scorer::named(&result.scorer)?;
        Some(Self {
            suite,
            tool,
            scorer: &result.scorer,
            ratios: metrics.iter().filter(|it| it.is_ratio()).map(|it| it.name).collect(),
            headline: [headline.labels, headline.recall, headline.precision],
            attempted: result.is_attempted(),
            unsupported: &result.unsupported,
            partial: result.partial,
            whole: result.is_whole(),
            recorded: result.has_record(),
            remarks: words::remarks(result).map(|remark| local.hide_all(&remark)).collect(),
            unscored: words::unscored(result),
            totals: &result.totals,
            patterns: &result.patterns,
            checks: &result.checks,
            raises: &result.raises,
            flips: &result.flips,
            seconds: result.seconds,
            peak_bytes: result.peak_bytes,
        })
    }
}
