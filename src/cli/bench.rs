//! `assay bench`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::builder::RangedU64ValueParser;

use super::{Verdict, output};
use crate::{
    bench::{Subject, scale, speed, tokens},
    extract::Options,
    files,
    mcp::Toolbox,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Time a cold index, re-runs and queries, and count tokens against grep
    #[command(
        after_help = "Examples:\n  assay bench speed --scale 100\n  assay bench speed --path . --probe Loan::renew"
    )]
    Speed {
        #[command(flatten)]
        subject: SubjectArgs,
        /// The symbol to ask about [default: the most called]
        #[arg(long, value_name = "NAME")]
        probe: Option<String>,
        /// Also write what is printed to a file; a .json file always gets JSON
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Count the tokens and cost of six scripted tasks, without and with Assay; no model is run
    #[command(after_help = "Example:\n  assay bench tokens --path . --model gpt-4.1")]
    Tokens {
        #[command(flatten)]
        subject: SubjectArgs,
        /// The model whose prices and tokenizer apply
        #[arg(long, default_value = tokens::DEFAULT_MODEL)]
        model: String,
        /// Other prices, in dollars per million tokens: {"MODEL": {"input": 3, "output": 15}}
        #[arg(long, value_name = "FILE")]
        prices: Option<PathBuf>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Run the pipeline in stages on a repository, and write a report as JSON and Markdown
    #[command(
        after_help = "Example:\n  assay bench scale ../shop --label shop --output results/shop.json"
    )]
    Scale(ScaleArgs),
}

#[derive(clap::Args)]
pub(super) struct SubjectArgs {
    /// The tree to measure on; it is not changed [default: a generated one]
    #[arg(long, value_name = "DIR", conflicts_with = "scale")]
    path: Option<PathBuf>,
    /// The number of files of the generated TypeScript repository
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = RangedU64ValueParser::<usize>::new().range(2..=1_000_000))]
    scale: usize,
}

#[derive(clap::Args)]
pub(super) struct ScaleArgs {
    /// The repository to measure on
    dir: PathBuf,
    /// What the report calls the repository
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label: String,
    /// The JSON report, outside the repository; the Markdown one goes beside it
    #[arg(long, value_name = "FILE.json")]
    output: PathBuf,
    /// The number of threads, from 1 to 32
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = RangedU64ValueParser::<usize>::new().range(1..=32))]
    concurrency: usize,
    /// Keep each stage's output in the folder FILE.artifacts
    #[arg(long)]
    keep_artifacts: bool,
    /// Print the report as JSON, in place of Markdown
    #[arg(long)]
    json: bool,
}

pub(super) fn run(command: Command) -> anyhow::Result<Verdict> {
    match command {
        Command::Speed { subject, probe, out, json } => {
            let report = speed::run(&std::env::current_exe()?, &subject.open()?, probe.as_deref())?;
            if let Some(out) = out {
                let as_json = json || is_json_file(&out);
                files::write_atomically(
                    &out,
                    if as_json { files::pretty_json(&report) } else { report.to_string() },
                )?;
            }
            output::json_or_text(json, &report)?;
        }
        Command::Tokens { subject, model, prices, json } => {
            let price = tokens::price(&model, prices.as_deref())?;
            let _deferral = files::interrupt::defer();
            let (subject, cache) = (subject.open()?, tempfile::tempdir()?);
            let options = Options { cache: Some(cache.path().to_owned()), ..Options::default() };
            let tools = Toolbox::new(&subject.root, options)?;
            output::json_or_text(json, &tokens::run(&subject, &tools, &model, price)?)?;
        }
        Command::Scale(args) => return run_scale(args),
    }
    Ok(Verdict::Holds)
}

impl SubjectArgs {
    fn open(&self) -> anyhow::Result<Subject> {
        self.path.as_deref().map_or_else(|| Subject::generated(self.scale), Subject::at)
    }
}

fn run_scale(args: ScaleArgs) -> anyhow::Result<Verdict> {
    let root = Subject::at(&args.dir)?.root;
    ensure!(root.is_dir(), "cannot scan {}: it is not a folder", args.dir.display());
    ensure!(
        is_json_file(&args.output),
        "--output must end in .json, since the Markdown report goes beside it"
    );
    let (markdown, artifacts) =
        (args.output.with_extension("md"), args.output.with_extension("artifacts"));
    let artifacts = args.keep_artifacts.then_some(artifacts.as_path());
    for path in [Some(args.output.as_path()), Some(&markdown), artifacts].into_iter().flatten() {
        let is_inside = files::real_path(path)?.starts_with(&root);
        ensure!(
            !is_inside,
            "{} is inside the measured repository; choose an --output outside it",
            path.display()
        );
    }

    let report = scale::run(&root, &args.label, args.concurrency, artifacts);
    files::write_atomically(&args.output, files::pretty_json(&report))?;
    files::write_atomically(&markdown, report.to_string())?;
    output::json_or_text(args.json, &report)?;
    Ok(if report.status == scale::Status::Failed { Verdict::Broken } else { Verdict::Holds })
}

fn is_json_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}
