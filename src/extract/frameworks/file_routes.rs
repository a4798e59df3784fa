//! The server routes of Nuxt, Next and SvelteKit, whose paths are those of their files.

use itertools::Itertools;

use super::{Framework, Tree};
use crate::extract::{
    lang::{self, Source, Wanted, summary::ObjectId},
    manifests::{PackageJson, is_test_by_name},
    modules::{ConfigValue, Modules},
    routes::{
        ANY_METHOD, Accepts, Backend, Handler, Join, Location, Order, Part, Pattern, Policy,
        Repeats, Route, RouteTable, TrailingSlash,
    },
    workspace::{FileId, Language, Workspace, paths},
};

pub(super) const NUXT: Framework = framework("Nuxt", nuxt);
pub(super) const NEXT: Framework = framework("Next", next);
pub(super) const SVELTEKIT: Framework = framework("SvelteKit", sveltekit);

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

const fn framework(title: &'static str, extract: fn(&Tree) -> RouteTable) -> Framework {
    Framework {
        title,
        languages: &[Language::JavaScript, Language::TypeScript],
        is_candidate: |_, _| false,
        extract,
    }
}

fn nuxt(&Tree { workspace, .. }: &Tree) -> RouteTable {
    let mut table = RouteTable::default();
    let is_nuxt = |path: &str| {
        paths::ancestors(path).any(|folder| has_tool(workspace, folder, "nuxt", "nuxt"))
    };
    let folders =
        paths_holding(workspace, &["server/api/", "server/routes/"]).filter(|it| is_script(it));
    let has_handlers = folders.dedup_by(|a, b| paths::parent(a) == paths::parent(b)).any(is_nuxt);
    let mut configs = workspace
        .lookup()
        .files_holding("nuxt.config.")
        .filter(|&it| paths::file_name(workspace.path(it)).starts_with("nuxt.config."));
    if !has_handlers
        && !configs.any(|it| workspace.read(it).is_ok_and(|text| text.contains("serverDir")))
    {
        return table;
    }
    for app in Modules::new(workspace).nuxt_apps() {
        let mut routes = Vec::new();
        for layer in &app.layers {
            let home = if app.major >= 4 { &layer.root } else { &layer.src_dir };
            let configured =
                layer.config.get("serverDir").as_str().and_then(|it| paths::join(&layer.root, it));
            let server = configured.or_else(|| paths::join(home, "server")).unwrap_or_default();
            for (folder, prefix) in [("api", "api/"), ("routes", "")] {
                for (file, written) in scripts_under(workspace, &server, folder) {
                    let written = written.trim_end_matches(".prod").trim_end_matches(".dev");
                    let verb = written
                        .rsplit_once('.')
                        .filter(|it| METHODS.contains(&&*it.1.to_uppercase()));
                    let (written, method) = verb.unwrap_or((written, ANY_METHOD));
                    let path = format!("{prefix}{written}");
                    routes.push(route(
                        workspace,
                        file,
                        &method.to_uppercase(),
                        pattern(without_index(&path), true),
                        None,
                    ));
                }
            }
        }
        table.backends.extend(backend("nuxt", &app.layers[0].root, TrailingSlash::Ignored, routes));
    }
    table
}

fn next(&Tree { workspace, .. }: &Tree) -> RouteTable {
    let mut table = RouteTable::default();
    for root in apps(workspace, &["/route.", "pages/api/"], "next", "next") {
        let base = base_path(workspace, root);
        let under_base = |pattern: Pattern| pattern.under(&base, Join::Mounted);
        let mut routes = Vec::new();
        for (file, written) in
            ["app", "src/app"].into_iter().flat_map(|it| scripts_under(workspace, root, it))
        {
            let folder = paths::parent(written);
            if paths::file_name(written) == "route"
                && !folder.split('/').any(|it| it.starts_with('_'))
            {
                routes.extend(exported(
                    workspace,
                    file,
                    &under_base(pattern(folder, false)),
                    &mut table,
                ));
            }
        }
        for (file, written) in ["pages/api", "src/pages/api"]
            .into_iter()
            .flat_map(|it| scripts_under(workspace, root, it))
        {
            let pattern = under_base(pattern(without_index(&format!("api/{written}")), false));
            routes.push(route(workspace, file, ANY_METHOD, pattern, None));
        }
        table.backends.extend(backend("next", root, TrailingSlash::Redirected, routes));
    }
    table
}

fn sveltekit(&Tree { workspace, .. }: &Tree) -> RouteTable {
    let mut table = RouteTable::default();
    for root in apps(workspace, &["/+server."], "@sveltejs/kit", "svelte") {
        let mut routes = Vec::new();
        for (file, written) in scripts_under(workspace, root, "src/routes") {
            if paths::file_name(written) == "+server" {
                routes.extend(exported(
                    workspace,
                    file,
                    &pattern(paths::parent(written), true),
                    &mut table,
                ));
            }
        }
        table.backends.extend(backend("sveltekit", root, TrailingSlash::Redirected, routes));
    }
    table
}

/// An app with no server route is no backend.
fn backend(
    framework: &str,
    folder: &str,
    trailing_slash: TrailingSlash,
    routes: Vec<Route>,
) -> Option<Backend> {
    let policy = Policy {
        order: Order::MostSpecific,
        repeats: Repeats::FirstWins,
        trailing_slash,
        implies_head: true,
        ..Policy::default()
    };
    let mut backend = Backend::new(framework, folder, policy, routes);
    (backend.is_of_frontend, backend.has_open_catch_alls) = (true, true);
    let has_routes = backend.routes().next().is_some();
    has_routes.then_some(backend)
}

/// The folders of the apps that use a tool, and have a file with one of the `marks` in its path.
fn apps<'w>(
    workspace: &'w Workspace,
    marks: &'w [&'w str],
    package: &str,
    config: &str,
) -> Vec<&'w str> {
    let folders = paths_holding(workspace, marks).sorted().flat_map(paths::ancestors).unique();
    folders.filter(|folder| has_tool(workspace, folder, package, config)).collect()
}

fn paths_holding<'w>(
    workspace: &'w Workspace,
    marks: &'w [&'w str],
) -> impl Iterator<Item = &'w str> {
    let files = marks.iter().flat_map(|mark| workspace.lookup().files_holding(mark));
    files.map(|file| workspace.path(file).as_str())
}

fn has_tool(workspace: &Workspace, folder: &str, package: &str, config: &str) -> bool {
    let manifest = || PackageJson::read(workspace, workspace.find_in(folder, "package.json")?).ok();
    config_file(workspace, folder, config).is_some()
        || manifest().is_some_and(|it| it.installed(package).is_some())
}

fn config_file(workspace: &Workspace, folder: &str, tool: &str) -> Option<FileId> {
    ["ts", "js", "mjs", "mts", "cjs"]
        .iter()
        .find_map(|it| workspace.find_in(folder, &format!("{tool}.config.{it}")))
}

/// What a Next app puts before every path.
fn base_path(workspace: &Workspace, root: &str) -> Pattern {
    let has_option =
        |&file: &FileId| workspace.read(file).is_ok_and(|text| text.contains("basePath"));
    let config = config_file(workspace, root, "next").filter(has_option);
    match config
        .map(|file| Modules::new(workspace).config(file))
        .unwrap_or_default()
        .get("basePath")
    {
        ConfigValue::String(base) => Pattern::parse(base),
        // Such a setting is empty unless an install gives it.
        _ => Pattern::default(),
    }
}

fn is_script(path: &str) -> bool {
    matches!(Language::of(path), Some(Language::JavaScript | Language::TypeScript))
        && !path.ends_with(".d.ts")
        && !is_test_by_name(path)
}

/// Each with its path from that folder on, without its extension.
fn scripts_under<'w>(
    workspace: &'w Workspace,
    root: &str,
    folder: &str,
) -> impl Iterator<Item = (FileId, &'w str)> + use<'w> {
    let folder = paths::join(root, folder).unwrap_or_default();
    workspace.files_under(&folder).filter_map(move |file| {
        let path = paths::below(&folder, workspace.path(file)).filter(|path| is_script(path))?;
        Some((file, path.rsplit_once('.')?.0))
    })
}

fn without_index(path: &str) -> &str {
    if paths::file_name(path) == "index" { paths::parent(path) } else { path }
}

/// Reads `[id]`, `[[id]]`, `[id=matcher]`, `[...rest]` and `[[...rest]]`. A `(group)` or a `@slot`
/// is no part of the path.
fn pattern(written: &str, may_rest_be_empty: bool) -> Pattern {
    let is_hidden = |it: &str| {
        it.is_empty() || it.starts_with('@') || (it.starts_with('(') && it.ends_with(')'))
    };
    let mut parts = Vec::new();
    for segment in written.split('/').filter(|it| !is_hidden(it)) {
        let is_optional = segment.starts_with("[[");
        if is_optional
            || (may_rest_be_empty && segment.starts_with("[...") && segment.ends_with(']'))
        {
            parts.push(Part::Optional(2));
        }
        parts.push(Part::Text("/".into()));
        let pieces = segment.replace("[[", "[").replace("]]", "]");
        // Text and parameters take turns.
        for (index, piece) in pieces.split(['[', ']']).enumerate().filter(|it| !it.1.is_empty()) {
            let (name, accepts) = match (piece.strip_prefix("..."), piece.split_once('=')) {
                _ if index % 2 == 0 => {
                    parts.push(Part::Text(piece.into()));
                    continue;
                }
                (Some(""), _) => ("wildcard", Accepts::Path),
                (Some(name), _) => (name.split('=').next().unwrap_or(name), Accepts::Path),
                (None, Some((name, _))) => (name, Accepts::Unknown),
                (None, None) => (piece, Accepts::Segment),
            };
            parts.push(Part::Parameter { name: name.into(), is_optional, accepts });
        }
    }
    Pattern::new(parts).with_leading_slash()
}

/// A route for each verb that a file exports a function for.
fn exported(
    workspace: &Workspace,
    file: FileId,
    pattern: &Pattern,
    table: &mut RouteTable,
) -> Vec<Route> {
    let path = workspace.path(file);
    let text = workspace.read(file).unwrap_or_else(|fault| {
        table.diagnostics.push(fault);
        String::new()
    });
    let source = Source::new(path, workspace.language(file).unwrap_or(Language::TypeScript), &text);
    let lang::Analysis { summary, diagnostics, .. } = lang::analyse(&source, Wanted::DECLARATIONS);
    table.diagnostics.extend(diagnostics);
    let handlers = summary
        .exported_names()
        .filter(|name| METHODS.contains(name) || *name == "fallback")
        .unique();
    let routes = handlers.map(|name| {
        let mut declared = summary
            .declarations
            .iter()
            .filter(|it| it.parent.is_none() && summary.name(it.name) == name);
        let method = if name == "fallback" { ANY_METHOD } else { name };
        route(workspace, file, method, pattern.clone(), declared.next().map(|it| (name, it.line)))
    });
    let mut routes = routes.collect_vec();
    if summary.bound(ObjectId::EXPORTS, None).next().is_some() {
        let any = route(workspace, file, ANY_METHOD, pattern.clone(), None);
        table.diagnostics.push(
            any.location.note("the methods of this route are not known, so it is listed as ANY"),
        );
        routes.push(any);
    }
    routes
}

/// `function` is the handler's name and line. Without one, the file stands for it.
fn route(
    workspace: &Workspace,
    file: FileId,
    method: &str,
    pattern: Pattern,
    function: Option<(&str, u32)>,
) -> Route {
    let location =
        Location { file: workspace.path(file).clone(), line: function.map_or(1, |it| it.1) };
    let handler =
        Handler { name: function.map(|it| it.0.into()), location: Some(location.clone()) };
    Route { methods: vec![method.into()], pattern, handler, location, ..Route::default() }
}
