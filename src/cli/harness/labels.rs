//! `assay labels`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use itertools::Itertools;
use serde_json::json;

use super::options::{refuse_to_replace, scorer};
use crate::{
    cli::{Verdict, output},
    facts, files, intake,
    labels::{self, LabelFile},
    score::{Scorer, Standing, Store},
    text::{counted, printable},
};

/// Make label files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  php artisan route:list --json --except-vendor > routes.json
  assay labels import --artisan routes.json --output expected/routes.json
  assay labels import --openapi openapi.yaml --partial --output expected/api.json";

#[derive(clap::Subcommand)]
enum Command {
    Import(Import),
}

/// Make true labels from a router's list, an API description, a compiler's index or a trusted tool
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
struct Import {
    #[command(flatten)]
    source: Source,
    /// The prefix of every URI, in the place of the description's own
    #[arg(long, value_name = "PATH", conflicts_with_all = ["artisan", "scip", "facts"])]
    base_path: Option<String>,
    /// The folder that the tool scanned, if its paths are absolute [default: .]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["artisan", "openapi", "scip"])]
    tree: Option<PathBuf>,
    /// Write the labels of this scorer only
    #[arg(long, value_name = "NAME", value_parser = scorer, conflicts_with_all = ["artisan", "openapi"])]
    scorer: Option<&'static Scorer>,
    /// The source lists only some of what is there: score recall, and call nothing wrong
    #[arg(long)]
    partial: bool,
    /// The label file to write
    #[arg(long, value_name = "FILE", default_value = "labels.json")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Source {
    /// Routes, from the output of `php artisan route:list --json`
    #[arg(long, value_name = "FILE")]
    artisan: Option<PathBuf>,
    /// Routes, from an OpenAPI 2 or 3 description in JSON or YAML
    #[arg(long, value_name = "FILE")]
    openapi: Option<PathBuf>,
    /// Dependencies and references, from a SCIP index
    #[arg(long, value_name = "FILE")]
    scip: Option<PathBuf>,
    /// Whatever a tool that you trust printed: facts or SARIF
    #[arg(long, value_name = "FILE")]
    facts: Option<PathBuf>,
}

type Importer = fn(&Import, &Path) -> anyhow::Result<LabelFile>;

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let Command::Import(import) = args.command;
    refuse_to_replace(&import.output, import.force)?;
    let mut file = import.read()?;
    if import.partial {
        file = file.headed("partial", true);
    }
    let text = file.text();
    // Reading them back also shows that the scorers take them.
    let counts = file.scorers.iter().filter_map(|name| Scorer::named(name)).map(|scorer| {
        let labels = scorer.labels(&import.output, Store::of_files(&|_| Ok(text.clone())))?;
        let count = labels.entries().iter().filter(|it| it.standing == Standing::Required).count();
        anyhow::Ok(format!("{} for {}", counted(count, "label"), scorer.name))
    });
    let counts = counts.process_results(|mut counts| counts.join(", "))?;
    files::write_atomically(&import.output, &text)?;
    let path = import.output.to_string_lossy();
    if import.json {
        let scorers = &file.scorers;
        output::json(
            &json!({ "version": facts::VERSION, "ok": true, "written": [path], "scorers": scorers }),
        )?;
    } else {
        output::text(format_args!("Wrote {} ({counts})\n", printable(&path)))?;
    }
    file.notes.iter().for_each(output::note);
    Ok(Verdict::Holds)
}

impl Import {
    fn read(&self) -> anyhow::Result<LabelFile> {
        let Source { artisan, openapi, scip, facts } = &self.source;
        let importers: [(_, Importer); 4] = [
            (artisan, |_, path| labels::artisan::import(&files::read_text(path)?)),
            (openapi, |it, path| labels::openapi::import(path, it.base_path.as_deref())),
            (scip, |it, path| labels::scip::import(&bytes(path)?, it.scorer.map(|it| it.name))),
            (facts, Self::read_facts),
        ];
        let chosen =
            importers.into_iter().find_map(|(path, import)| Some((path.as_ref()?, import)));
        let (path, import) = chosen.context("name a file to import")?;
        import(self, path).with_context(|| path.display().to_string())
    }

    fn read_facts(&self, path: &Path) -> anyhow::Result<LabelFile> {
        let tree = files::real_path(self.tree.as_deref().unwrap_or(Path::new(".")))?;
        let mut facts = intake::read(&bytes(path)?, &tree)?.facts;
        let mut outside = None;
        facts.visit_places(|file, _| {
            outside = outside.take().or(file.starts_with("../").then(|| file.clone()))
        });
        ensure!(
            outside.is_none() || self.tree.is_some(),
            "{} is outside the current folder; name the folder that was scanned with --tree",
            outside.unwrap_or_default()
        );
        labels::facts::import(&facts, self.scorer.map(|it| it.name))
    }
}

fn bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    files::read_bytes(path, files::MAX_DOCUMENT_BYTES).context("cannot read it")
}
