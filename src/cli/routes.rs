//! `assay routes`.

use anyhow::bail;
use itertools::Itertools;

use super::{Verdict, output, tree::TreeArgs};
use crate::{
    extract::{
        Project,
        frameworks::FRAMEWORKS,
        routes::{Backend, Route, RouteTable},
    },
    facts::{Facts, RouteStatus},
    files,
    query::RouteChanges,
    report::openapi,
    text::{cell, counted, table},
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
    let (mut table, mut earlier) = rayon::join(
        || project.routes(),
        || before.as_ref().map(Project::routes).unwrap_or_default(),
    );
    if table.backends.is_empty() && earlier.backends.is_empty() {
        table.diagnostics.iter().for_each(|diagnostic| output::note(format!("note: {diagnostic}")));
        let known = FRAMEWORKS.iter().map(|framework| framework.title).join(", ");
        bail!("no backend found; Assay reads the routes of: {known}");
    }
    let total = table.routes().count();
    let backends = table.backends.iter_mut().chain(&mut earlier.backends);
    backends.for_each(|backend| backend.retain(|route| args.keep(route)));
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
        table.diagnostics.iter().chain(&notes).for_each(|it| output::note(format!("note: {it}")));
    } else if args.json || args.format == Format::Json {
        let routes = Some(table.facts());
        output::json(&Facts { routes, diagnostics: table.diagnostics, ..Facts::default() })?;
    } else {
        output::text(render(&table, total))?;
        table.diagnostics.iter().for_each(|diagnostic| output::note(format!("note: {diagnostic}")));
        let routes = table.backends.iter().flat_map(Backend::package_routes);
        let packages = routes.filter_map(|route| route.package.as_ref()).unique();
        // The few routes of a framework itself are no news.
        let packages = packages.filter(|package| !package.ends_with("/framework")).join(", ");
        if !packages.is_empty() {
            output::note(format!(
                "note: these packages add routes that cannot be seen: {packages}"
            ));
        }
    }
    Ok(Verdict::Holds)
}

impl Args {
    /// Whether a route passes the filters. It is cut down to the method that was asked for.
    fn keep(&self, route: &mut Route) -> bool {
        if let Some(method) = &self.method {
            route.methods = route.method_for(&method.to_uppercase()).into_iter().cloned().collect();
        }
        let name = route.name.as_deref().unwrap_or_default();
        !route.methods.is_empty()
            && self.path.as_ref().is_none_or(|text| route.pattern.as_str().contains(text))
            && self.name.as_ref().is_none_or(|text| name.contains(text))
    }
}

/// `total` counts the routes before any filter.
fn render(table: &RouteTable, total: usize) -> String {
    if !table.has_routes() && total > 0 {
        return format!("The filters match none of {}.\n", counted(total, "route"));
    }
    let (served, others): (Vec<_>, Vec<_>) =
        table.routes().partition(|route| route.status.serves());
    let mut text = listing(&served);
    if !others.is_empty() {
        text += &format!("No request reaches these:\n{}", listing(&others));
    }
    let counts = table.routes().map(|route| route.status).counts();
    let not_live = counts.into_iter().sorted().filter(|(status, _)| *status != RouteStatus::Live);
    let details = not_live.map(|(status, count)| format!(", {count} {status}")).join("");
    text + &format!("{}{details}\n", counted(table.routes().count(), "route"))
}

fn listing(routes: &[&Route]) -> String {
    if routes.is_empty() {
        return String::new();
    }
    let mut listing = table(["Method", "URI", "Name", "Handler", "Defined at", "Status"]);
    for route in routes
        .iter()
        .sorted_by_key(|route| (route.uri(), route.host.as_ref().map(|it| it.as_str())))
    {
        let handler = route.handler.name.as_deref().unwrap_or("-");
        let status = (route.status != RouteStatus::Live).then(|| route.status.to_string());
        listing.add_row([
            cell(route.methods.join("|")),
            match &route.host {
                Some(host) => cell([host.as_str(), route.pattern.as_str()].concat()),
                None => cell(route.uri()),
            },
            cell(route.name.as_deref().unwrap_or_default()),
            cell(handler.strip_prefix("App\\Http\\Controllers\\").unwrap_or(handler)),
            cell(format!("{}:{}", route.location.file, route.location.line)),
            cell(
                status
                    .into_iter()
                    .chain(route.pattern.is_dynamic().then(|| "dynamic".into()))
                    .join(", "),
            ),
        ]);
    }
    listing.trim_fmt() + "\n\n"
}
