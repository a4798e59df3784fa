//! `assay init`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use relative_path::PathExt;
use serde_json::json;

use super::options::{ExtractorArgs, RootArg, refuse_to_replace};
use crate::{
    cli::{Verdict, output},
    facts, files,
    floors::Record,
    text::{counted, printable},
};

/// Write a first floors file and its record, and draft labels from what the extractor finds
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  assay init .\n  assay init samples/shop --extractor 'python3 routes.py {}'"
)]
pub(in crate::cli) struct Args {
    /// The folder to scan
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The tree that holds the routes, when it is another one
    #[arg(long, value_name = "DIR")]
    backend: Option<PathBuf>,
    #[command(flatten)]
    root: RootArg,
    #[command(flatten)]
    extractor: ExtractorArgs,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let root = args.root.folder();
    let floors_path = root.join("floors.json");
    refuse_to_replace(&floors_path, args.force)?;
    let record_path = Record::path_beside(&floors_path);
    refuse_to_replace(&record_path, args.force)?;
    let runner = args.extractor.runner();
    let drafts = runner.draft(&args.dir, args.backend.as_deref())?;
    ensure!(!drafts.is_empty(), "the extractor found nothing to label in {}", args.dir.display());

    let mut floors =
        json!({ "$comment": "Floors only rise: `assay eval --ratchet` records each gain." });
    let mut written = Vec::new();
    let mut summary = String::new();
    let record = Record::new(&runner.tool.name, drafts.iter().flat_map(|draft| draft.rows.clone()));
    for draft in drafts {
        let labels = format!("expected/{}.json", draft.name);
        let suite = &mut floors[&draft.name];
        *suite = json!({ "scorer": draft.scorer.name, "fixture": from_root(&root, &args.dir)?, "labels": labels });
        if draft.name == "http"
            && let Some(backend) = &args.backend
        {
            suite["backend"] = json!(from_root(&root, backend)?);
        }
        suite["min"] = draft.min.into();
        let path = root.join(labels);
        refuse_to_replace(&path, args.force)?;
        let count = counted(draft.label_count, "unreviewed label");
        summary += &format!("Wrote {} ({count})\n", printable(&path.to_string_lossy()));
        written.push((path, draft.labels));
    }
    for (path, text) in [(floors_path, files::pretty_json(&floors)), (record_path, record.text())] {
        summary += &format!("Wrote {}\n", printable(&path.to_string_lossy()));
        written.push((path, text));
    }
    write_all(&written)?;

    if args.json {
        let paths: Vec<_> = written.iter().map(|(path, _)| path.to_string_lossy()).collect();
        output::json(&json!({ "version": facts::VERSION, "ok": true, "written": paths }))?;
    } else {
        output::text(summary + NEXT_STEPS)?;
    }
    Ok(Verdict::Holds)
}

const NEXT_STEPS: &str = "
The labels only repeat what the extractor said. Check them against the code, add what it missed,
and remove \"unreviewed\" from each file. `assay eval` checks the floors.
";

/// An interrupt does not come between the files, since some of them would block the next `init`.
fn write_all(written: &[(PathBuf, String)]) -> anyhow::Result<()> {
    let _deferral = files::interrupt::defer();
    written.iter().try_for_each(|(path, text)| files::write_atomically(path, text))
}

fn from_root(root: &Path, folder: &Path) -> anyhow::Result<String> {
    let relative = files::real_path(folder)?.relative_to(files::real_path(root)?)?;
    Ok(if relative.as_str().is_empty() { ".".to_owned() } else { relative.into_string() })
}
