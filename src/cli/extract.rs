//! `assay extract`.

use std::{cell::LazyCell, path::PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use super::{Verdict, output, tree::TreeArgs};
use crate::{
    arch,
    extract::{Judgements, Needs, on_workers, workspace::UnreadLanguages},
    facts::List,
    files,
    report::{facts::Summary, html, tool_log},
    text::Secrets,
};

/// Extract the facts of one tree
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay extract .
  assay extract . --html report.html
  assay extract . --only dependencies --json
  assay extract web --backend api --json > facts.json")]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// Print the facts as JSON, in place of a summary
    #[arg(long)]
    json: bool,
    /// Give only these lists, and do only the work behind them
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        value_parser = list_parser(),
        conflicts_with = "html"
    )]
    only: Vec<List>,
    /// Write a page to explore the facts in, in place of a summary
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show a file of `assay mcp --log` as a tab of the page
    #[arg(long, value_name = "FILE", requires = "html")]
    tool_log: Option<PathBuf>,
}

fn list_parser() -> impl TypedValueParser<Value = List> {
    // Only other tools give marks.
    let lists = List::VARIANTS.iter().filter(|&&list| list != List::Marks);
    PossibleValuesParser::new(lists.map(<&str>::from)).try_map(|name| name.parse::<List>())
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let tool_calls = args.tool_log.as_deref().map(tool_log::read).transpose()?;
    let project = args.tree.open()?;
    let request = arch::Request { files: args.html.is_some(), ..arch::Request::thorough() };
    let lists = if args.only.is_empty() { List::VARIANTS } else { &args.only };
    let wants_rules = args.only.iter().any(|list| matches!(list, List::Findings | List::Smells));
    anyhow::ensure!(
        !wants_rules || arch::is_configured(&project, &request),
        "findings and smells need {}, which does not exist; `assay check --init` proposes one",
        request.config_path().display()
    );
    let more = Needs::UNRESOLVED.when(args.html.is_some());
    let (extraction, checked) = arch::survey(&project, lists, more, &request)?;
    let unread = LazyCell::new(|| UnreadLanguages::of(&project.workspace));
    if let Some(path) = &args.html {
        let page = html::extract_page(
            &args.tree.dir,
            &extraction,
            checked.as_ref(),
            &unread,
            tool_calls,
            &Secrets::new(&project.options.env),
        );
        files::write_atomically(path, page)?;
        output::note(format_args!("Wrote {}", path.display()));
    }
    let checked = checked.map(Judgements::from);
    if args.json {
        on_workers(|| output::written(|out| extraction.write_json(lists, checked, out)))?;
    } else if args.html.is_none() {
        output::text(Summary::new(&extraction, lists, checked))?;
    }
    if !args.json && !unread.is_empty() {
        output::note(format_args!("note: {}", *unread));
    }
    // The process ends here, which frees it sooner than dropping it would.
    std::mem::forget(extraction);
    Ok(Verdict::Holds)
}
