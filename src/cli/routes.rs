//! `assay routes`.

use anyhow::bail;

use super::{Verdict, output, tree::TreeArgs};
use crate::{
    extract::{Project, on_workers},
    facts::{Diagnostic, Facts},
    files,
    query::{RouteChanges, RouteFilter},
    report::{diagnostics, openapi, routes},
};

/// List the routes of a tree's backends, without running them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  assay routes ~/code/shop --path api/orders --method POST")]
pub(super) struct Args {
    #[command(flatten)]
    tree: TreeArgs,
    /// Only routes whose URI contains this text
    #[arg(long, value_name = "TEXT")]
    path: Option<String>,
    /// Only routes that take this method
    #[arg(long, value_name = "VERB")]
    method: Option<String>,
    /// Only routes whose name contains this text
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// List what has changed since the merge base with this git revision
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// Print the routes and diagnostics in the facts format
    #[arg(long)]
    json: bool,
    /// The format of the list
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
    /// The paths, methods and path parameters, as OpenAPI 3.1
    Openapi,
    /// With --against, for a comment on a pull request
    Markdown,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    match (&args.against, args.format) {
        (Some(_), Format::Openapi) => bail!("--against has no form in OpenAPI"),
        (None, Format::Markdown) => bail!("--format markdown needs --against"),
        _ => {}
    }
    let project = args.tree.open()?;
    let before = args.against.as_ref().map(|it| project.at_merge_base(it)).transpose()?;
    let (mut table, mut earlier) = on_workers(|| {
        rayon::join(
            || project.routes(),
            || before.as_ref().map(Project::routes).unwrap_or_default(),
        )
    });
    if table.backends.is_empty() && earlier.backends.is_empty() {
        // The command fails, so no JSON will list these.
        table.diagnostics.iter().for_each(|it| output::note(format!("note: {it}")));
        return Err(routes::no_backend());
    }
    let total = table.routes().count();
    let filter = RouteFilter { path: args.path, method: args.method, name: args.name };
    filter.apply(&mut table);
    filter.apply(&mut earlier);
    table.diagnostics.sort();
    if let Some(before) = &before {
        let changes = RouteChanges::new((before, &earlier), (&project, &table))?;
        match args.format {
            Format::Markdown => output::text(changes.markdown()),
            format => output::json_or_text(args.json || format == Format::Json, &changes),
        }?;
        return Ok(Verdict::Holds);
    }
    if args.format == Format::Openapi {
        let folder = files::real_path(&args.tree.dir)?;
        let (document, notes) =
            openapi::document(&folder.file_name().unwrap_or_default().to_string_lossy(), &table);
        output::json(&document)?;
        note_all(&table.diagnostics);
        // No other output holds these, so each keeps its line.
        notes.iter().for_each(|it| output::note(format!("note: {it}")));
    } else if args.json || args.format == Format::Json {
        let routes = Some(table.facts());
        output::json(&Facts { routes, diagnostics: table.diagnostics, ..Facts::default() })?;
    } else {
        output::text(routes::render(&table, total))?;
        note_all(&table.diagnostics);
        routes::package_note(&table).into_iter().for_each(output::note);
    }
    Ok(Verdict::Holds)
}

fn note_all(diagnostics: &[Diagnostic]) {
    diagnostics::lines(diagnostics).for_each(|line| output::note(format!("note: {line}")));
}
