//! Starts an app as Node would, then runs what that left out, and reports what is still not reached.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    fastify, host, nest,
    router::{Flavour, Handle},
    server::Engine,
    sites,
};
use crate::extract::{
    frameworks::routers::location,
    interpret::Place,
    lang::script::{CallSite, FunctionId, Script},
    manifests::PackageJson,
    routes::RouteTable,
    workspace::{FileId, paths},
};

/// The scripts of a manifest that start its server.
const START_SCRIPTS: [&str; 4] = ["start", "dev", "serve", "server"];
const USUAL_ENTRIES: [&str; 4] = ["index", "server", "main", "app"];

pub(super) fn run(mut js: Engine, packages: &[PackageJson], candidates: &[FileId]) -> RouteTable {
    let js = &mut js;
    js.domain.folders = packages.iter().map(|package| package.folder.clone()).collect();
    let with_sites = js.scripts.among(candidates).map(|(file, script)| (file, sites::of(script)));
    js.domain.sites = with_sites.filter(|(_, sites)| !sites.is_empty()).collect();
    let files = js.domain.sites.keys().copied().sorted().collect_vec();

    let entries = packages.iter().map(|package| entries(js, package)).collect_vec();
    js.domain.entries = entries.iter().flatten().copied().collect();
    for (package, entries) in packages.iter().zip(&entries) {
        entries.iter().for_each(|&entry| _ = js.load(entry));
        if let Some(&entry) = entries.first().filter(|_| fastify::is_run_by_cli(package)) {
            js.apart(|js| fastify::start_by_cli(js, entry));
        }
    }
    files.iter().for_each(|&file| _ = js.load(file));
    // Apps come first, since what they call may reach the rest.
    for is_wanted in [makes_app, sites::makes_router, sites::registers] {
        files.iter().for_each(|&file| wake(js, file, is_wanted));
    }
    nest::add_controllers(js, candidates);
    choose_apps(js);

    let mut table = std::mem::take(&mut js.domain.routers).into_table();
    table.diagnostics.extend(
        files.iter().flat_map(|&file| unreached(js, file, may_add_routes)).map(|site| {
            location(js, site)
                .note("this looks like the registration of a route, but its router is not known")
        }),
    );
    table.diagnostics.append(&mut js.domain.notes);
    let is_of_routes = |path: &str| {
        js.scripts.workspace.find(path).is_some_and(|it| candidates.binary_search(&it).is_ok())
    };
    table.diagnostics.extend(js.diagnostics.iter().filter(|it| is_of_routes(&it.file)).cloned());
    table
}

/// The files that a package's manifest starts, or else those that usually are.
fn entries(js: &Engine, package: &PackageJson) -> Vec<FileId> {
    let workspace = js.scripts.workspace;
    let source = |path: &str| {
        let path = host::source_path(workspace, &package.folder, path)?;
        let relative = paths::below(&package.folder, &path)?;
        let file = js.scripts.modules.resolve(package.file, &format!("./{relative}")).file();
        file.filter(|&file| js.scripts.get(file).is_some())
    };
    let scripts = package
        .map("/scripts")
        .filter(|(name, _)| START_SCRIPTS.contains(&name.split(':').next().unwrap_or_default()));
    let words = scripts.filter_map(|(_, it)| it.as_str()).flat_map(|it| it.split([' ', '"', '\'']));
    let named = words.filter(|word| word.contains(['/', '.']) && !word.starts_with('-'));
    let named = named
        .chain(package.list("/main"))
        .chain(package.map("/bin").filter_map(|(_, it)| it.as_str()));
    let found = named.filter_map(source).unique().collect_vec();
    let usual = USUAL_ENTRIES.iter().flat_map(|name| [name.to_string(), format!("src/{name}")]);
    if found.is_empty() { usual.filter_map(|it| source(&it)).take(1).collect() } else { found }
}

type SiteTest = fn(&Script, &CallSite) -> bool;

fn makes_app(script: &Script, call: &CallSite) -> bool {
    sites::makes_router(script, call) && !call.name.ends_with("Router")
}

/// `use` with one argument is most often given middleware.
fn may_add_routes(script: &Script, call: &CallSite) -> bool {
    sites::registers(script, call) && (call.name != "use" || call.arguments.len() > 1)
}

fn unreached(js: &Engine, file: FileId, is_wanted: SiteTest) -> Vec<Place> {
    let Some(script) = js.scripts.get(file) else { return Vec::new() };
    let calls = js.domain.sites[&file].iter().filter_map(|&node| script.call(node));
    let wanted =
        calls.filter(|call| is_wanted(script, call)).map(|call| Place { file, node: call.node });
    wanted.filter(|site| !js.domain.reached.contains(site)).collect()
}

/// Runs the functions that nothing has called around each site that has not run, from the outside in,
/// with unknown arguments.
fn wake(js: &mut Engine, file: FileId, is_wanted: SiteTest) {
    let Some(script) = js.scripts.get(file) else { return };
    for site in unreached(js, file, is_wanted) {
        let around =
            script.functions_around(site.node).filter(|&it| it != FunctionId::MODULE).collect_vec();
        for &function in around.iter().rev() {
            if !js.domain.reached.contains(&site) && js.domain.entered.insert((file, function)) {
                js.run_function(file, function, true);
            }
        }
    }
}

/// A router that nothing mounts is an app if a server was given it. Any `Hono` may be one, so
/// where no server is seen, all of them are.
fn choose_apps(js: &mut Engine) {
    for entry in js.domain.entries.clone() {
        let exported = js.default_export(entry);
        Handle::of(js, &exported).inspect(|app| app.hand_over(js));
    }
    let roots = js.domain.routers.roots();
    let (states, routers) = (&js.domain.states, &mut js.domain.routers);
    let is_hono = |root: usize| states[root].flavour == Flavour::Hono;
    let seen = roots.iter().filter(|it| is_hono(it.0) && states[it.0].is_handed_over);
    let seen: FxHashSet<_> = seen.map(|&root| routers[root].folder.clone()).collect();
    for root in roots {
        let is_only_choice = is_hono(root.0) && !seen.contains(&routers[root].folder);
        routers[root].is_app |= states[root.0].is_handed_over || is_only_choice;
    }
}
