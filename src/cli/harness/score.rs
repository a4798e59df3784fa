//! `assay score`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use itertools::Itertools;

use super::{
    options::{RunArgs, print_warnings, scorer},
    reporting::ReportArgs,
};
use crate::{
    cli::{Verdict, tree::EnvArgs},
    floors::{Bound, Kind, Scope, Spec, Suite},
    report::eval::{self as report, Style},
    score::{self, SCORERS, Scorer},
};

/// Score one tree against its labels, with no floors file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay score routes my-app --labels routes.json --min-recall 0.99
  assay score edges my-app --min-recall pinia=1 --max-fp 0 --extractor 'node edges.js {}'")]
pub(in crate::cli) struct Args {
    #[arg(value_parser = scorer, help = SCORERS.iter().map(|scorer| scorer.name).join(", "))]
    scorer: &'static Scorer,
    /// The folder to scan
    dir: PathBuf,
    /// The labels [default: those that the folder holds]
    #[arg(long, value_name = "PATH")]
    labels: Option<PathBuf>,
    /// The tree that holds the routes, when it is another one
    #[arg(long, value_name = "DIR")]
    backend: Option<PathBuf>,
    #[command(flatten)]
    env: EnvArgs,
    /// Compare route parameters by name and optional mark
    #[arg(long)]
    strict_params: bool,
    /// The least recall, in total or for one pattern (repeatable)
    #[arg(long, value_name = "[PATTERN=]RATIO")]
    min_recall: Vec<String>,
    /// The least precision, in total or for one pattern (repeatable)
    #[arg(long, value_name = "[PATTERN=]RATIO")]
    min_precision: Vec<String>,
    /// The most wrong facts, in total or for one pattern (repeatable)
    #[arg(long, value_name = "[PATTERN=]COUNT")]
    max_fp: Vec<String>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.report.check()?;
    let scorer = args.scorer;
    let suite = Suite::load(Spec {
        name: scorer.name.to_owned(),
        scorer,
        bounds: args.bounds()?,
        labels: args.labels.unwrap_or_else(|| args.dir.join(scorer.default_labels)),
        fixture: args.dir,
        backend: args.backend,
        env: args.env.read()?,
        options: score::Options { strict_params: args.strict_params },
    })?;
    print_warnings(&suite);
    suite.check_patterns()?;
    let mut suites = vec![suite];
    args.run.filter.apply(&mut suites)?;
    let (runner, suites) = (args.run.runner(), suites.iter().collect_vec());
    let mut results = runner.run(&suites);
    if args.run.perturb {
        runner.perturb(&suites, &mut results);
    }
    let style = Style { every_table: true, ..args.report.style() };
    args.report.results(&results, &report::results(&results, style), Path::new("."))
}

impl Args {
    fn bounds(&self) -> anyhow::Result<Vec<Bound>> {
        let headline = &self.scorer.headline;
        let flags = [
            ("--min-recall", &self.min_recall, headline.recall, Kind::Min),
            ("--min-precision", &self.min_precision, headline.precision, Kind::Min),
            ("--max-fp", &self.max_fp, score::WRONG_FACTS, Kind::Max),
        ];
        let mut bounds = Vec::new();
        for (flag, arguments, metric, kind) in flags {
            let metric =
                self.scorer.metric(metric).with_context(|| format!("{flag} has no metric"))?;
            let mut floors: Vec<(Scope, f64)> =
                arguments.iter().map(|it| floor(it)).try_collect().context(flag)?;
            if let Some(scope) = floors.iter().map(|(scope, _)| scope).duplicates().next() {
                bail!("{flag} is given twice for `{scope}`");
            }
            let given = |wanted: Scope| floors.iter().find(|it| it.0 == wanted).map(|it| it.1);
            if let (Some(total), None) = (given(Scope::Total), given(Scope::Every))
                && headline.bounds_patterns
                && metric.is_ratio()
            {
                floors.push((Scope::Every, total));
            }
            for (scope, floor) in floors {
                bounds.push(
                    Bound::new(scope, metric, kind, floor).map_err(|it| anyhow!("{flag}: {it}"))?,
                );
            }
        }
        Ok(bounds)
    }
}

fn floor(argument: &str) -> anyhow::Result<(Scope, f64)> {
    let (scope, number) = match argument.rsplit_once('=') {
        Some((pattern, number)) => (Scope::of_pattern(pattern.trim()), number),
        None => (Scope::Total, argument),
    };
    Ok((scope, number.trim().parse().ok().with_context(|| format!("`{number}` is not a number"))?))
}
