//! Routes as a table.

use anyhow::anyhow;
use itertools::Itertools;

use crate::{
    extract::{
        frameworks::FRAMEWORKS,
        routes::{Backend, Route, RouteTable},
    },
    facts::RouteStatus,
    text::{cell, counted, table},
};

/// `total` counts the routes before any filter.
pub fn render(table: &RouteTable, total: usize) -> String {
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

pub fn package_note(table: &RouteTable) -> Option<String> {
    let routes = table.backends.iter().flat_map(Backend::package_routes);
    let packages = routes.filter_map(|route| route.package.as_ref()).unique();
    // The few routes of a framework itself are no news.
    let packages =
        packages.filter(|&package| table.backends.iter().all(|it| it.framework != *package));
    let packages = packages.filter(|package| !package.ends_with("/framework")).join(", ");
    (!packages.is_empty())
        .then(|| format!("note: these packages add routes that cannot be seen: {packages}"))
}

pub fn no_backend() -> anyhow::Error {
    let known = FRAMEWORKS.iter().map(|framework| framework.title).join(", ");
    anyhow!("no backend found; Assay reads the routes of: {known}")
}
