//! `assay extract`.

use std::path::{Path, PathBuf};

use strum::VariantArray;

use super::{Verdict, output, tree::TreeArgs};
use crate::{
    extract::{Project, arch},
    facts::List,
    files,
    report::html,
};

/// Extract the facts of one tree
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay extract .
  assay extract . --html report.html
  assay extract web --backend api --json > facts.json")]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// Print the facts as JSON, in place of a summary
    #[arg(long)]
    json: bool,
    /// Write a page to explore the facts in, in place of a summary
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let project = args.tree.open()?;
    if let Some(path) = &args.html {
        files::write_atomically(path, page(&project, &args.tree.dir)?)?;
        output::note(format_args!("Wrote {}", path.display()));
    }
    if args.json || args.html.is_none() {
        output::json_or_text(args.json, &project.facts(List::VARIANTS)?)?;
    }
    Ok(Verdict::Holds)
}

fn page(project: &Project, root: &Path) -> anyhow::Result<String> {
    let request = arch::Request { files: true, ..arch::Request::thorough() };
    let checked = arch::is_configured(project, &request).then(|| arch::check(project, &request));
    Ok(html::extract_page(root, &project.extraction()?, checked.transpose()?.as_ref()))
}
