//! Gathers controllers into apps, and gives each route its whole path.

use std::{collections::BTreeMap, sync::LazyLock};

use itertools::Itertools;
use regex::Regex;

use super::{
    controllers::{Controller, Found},
    mappings::Mapping,
    settings::{CONTEXT_PATH, Settings, braced},
    unread::Prefix,
};
use crate::{
    extract::{
        frameworks::Tree,
        manifests::JAVA_BUILD_FILES,
        packages::MavenModules,
        routes::{
            ANY_METHOD, Accepts, Backend, Join, Location, Order, Part, Pattern, Policy, Route,
            RouterGraph, StaticRoot, UNKNOWN_PART,
        },
        workspace::{FileId, Workspace, paths},
    },
    facts::Diagnostic,
};

const STATIC_FOLDERS: [&str; 4] = ["META-INF/resources", "resources", "static", "public"];
/// How many routes the paths of a class and one of its methods may multiply to.
const MAX_COMBINATIONS: usize = 10_000;

/// What a dependency serves under its default settings.
const PACKAGE_ROUTES: [(&str, &str); 6] = [
    ("spring-boot-starter-actuator", "/actuator/**"),
    ("spring-boot-starter-security", "/login"),
    ("spring-boot-starter-security", "/logout"),
    ("spring-boot-starter-oauth2-client", "/oauth2/authorization/{registration}"),
    ("springdoc-openapi", "/v3/api-docs/**"),
    ("springdoc-openapi", "/swagger-ui/**"),
];

/// A module with a main class is an app, and serves the controllers of the modules that it needs.
/// A module that no app needs stands alone.
pub(super) fn backends(
    tree: &Tree,
    modules: &MavenModules,
    found: &Found,
    prefixes: &[Prefix],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Backend> {
    let workspace = tree.workspace;
    let folder = |file| module_folder(workspace, file);
    let needs = |app, file| folder(app) == folder(file) || modules.relation(app, file).1;
    let mains = found.mains.iter().copied().unique_by(|&it| folder(it)).collect_vec();
    let mut apps = BTreeMap::<&str, (FileId, Vec<&Controller>)>::new();
    for controller in &found.controllers {
        let mut servers =
            mains.iter().copied().filter(|&it| needs(it, controller.file)).collect_vec();
        if servers.is_empty() {
            servers.push(controller.file);
        }
        for app in servers {
            apps.entry(folder(app)).or_insert((app, Vec::new())).1.push(controller);
        }
    }
    let backend = |(own, (main, controllers)): (&str, (FileId, Vec<&Controller>))| {
        let others = controllers.iter().map(|it| folder(it.file)).filter(|it| *it != own);
        let folders = others.unique().chain([own]).collect_vec();
        let app = App {
            workspace,
            settings: Settings::read(workspace, &folders, tree.env, diagnostics),
            prefixes: prefixes.iter().filter(|it| needs(main, it.file)).collect(),
            build: build_text(workspace, &folders),
        };
        app.backend(&folders, &controllers, diagnostics)
    };
    apps.into_iter().map(backend).collect()
}

struct App<'a> {
    workspace: &'a Workspace,
    settings: Settings<'a>,
    prefixes: Vec<&'a Prefix>,
    /// The text of its build files.
    build: String,
}

impl App<'_> {
    fn backend(
        &self,
        folders: &[&str],
        controllers: &[&Controller],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Backend {
        let policy = Policy { order: Order::MostSpecific, implies_head: true, ..Policy::default() };
        let setting =
            |keys: &[&str]| keys.iter().find_map(|key| self.settings.get(key)).unwrap_or_default();
        let context = setting(&[CONTEXT_PATH, "server.context-path", "spring.webflux.base-path"]);
        let base = [context, setting(&["spring.mvc.servlet.path"])]
            .iter()
            .fold(String::new(), |all, it| joined(&all, it));
        let base = base.trim_end_matches('/');

        let mut graph = RouterGraph::default();
        let router = graph.router(Join::Concatenated);
        let takes_slash = is_before_spring_6(&self.build);
        for mut route in controllers.iter().flat_map(|it| self.routes(it, base, diagnostics)) {
            if takes_slash && !route.pattern.as_str().ends_with('/') {
                route.pattern =
                    Pattern::new([route.pattern.parts(), &[Part::OptionalSlash]].concat());
            }
            graph.route(router, route);
        }
        graph.serve(router);
        let mut routes = graph.flatten(policy, diagnostics);
        routes.extend(PACKAGE_ROUTES.iter().filter(|it| self.build.contains(it.0)).map(
            |&(package, path)| Route {
                methods: vec![ANY_METHOD.into()],
                pattern: pattern(&joined(base, path)),
                package: Some(package.into()),
                ..Route::default()
            },
        ));

        let folder = folders.iter().copied().reduce(|one, other| {
            let mut around = [one].into_iter().chain(paths::ancestors(one));
            around.find(|it| paths::below(it, other).is_some()).unwrap_or_default()
        });
        let mut backend = Backend::new("spring", folder.unwrap_or_default(), policy, routes);
        let roots = folders.iter().cartesian_product(STATIC_FOLDERS);
        let roots = roots.filter_map(|(module, name)| {
            paths::join(module, &format!("src/main/resources/{name}"))
        });
        let roots = roots.filter(|it| self.workspace.is_folder(it));
        backend.static_roots =
            roots.map(|it| StaticRoot { prefix: base.into(), folder: it.into() }).collect();
        backend
    }

    fn routes(
        &self,
        controller: &Controller,
        base: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Route> {
        let own_path = self.workspace.path(controller.file);
        let prefix =
            self.prefixes.iter().find_map(|it| it.of(controller, own_path)).unwrap_or_default();
        let base = joined(base, &self.settings.filled(prefix));
        let paths = |mapping: Option<&Mapping>| match mapping.map_or(&[][..], |it| &it.paths) {
            [] => vec![String::new()],
            written => written.iter().map(|it| self.settings.filled(it)).collect(),
        };
        let outer = paths(controller.mapping.as_ref());
        let mut routes = Vec::new();
        for (mapping, handler) in &controller.actions {
            let mut methods = controller
                .mapping
                .iter()
                .chain([mapping])
                .flat_map(|it| it.methods.clone())
                .unique()
                .collect_vec();
            if methods.is_empty() {
                methods.push(ANY_METHOD.into());
            }
            let location =
                Location { file: self.workspace.path(mapping.file).clone(), line: mapping.line };
            let inner = paths(Some(mapping));
            if outer.len() * inner.len() > MAX_COMBINATIONS {
                diagnostics.push(
                    location.note(format!(
                        "this has over {MAX_COMBINATIONS} paths, which are not read"
                    )),
                );
                continue;
            }
            for (outer, inner) in outer.iter().cartesian_product(&inner) {
                // A method's path takes the place of the `*` that its class's ends in.
                let outer = outer.strip_suffix("/*").filter(|_| !inner.is_empty()).unwrap_or(outer);
                let path = joined(outer, inner);
                routes.push(Route {
                    methods: methods.clone(),
                    pattern: pattern(&joined(&base, if path.is_empty() { "/" } else { &path })),
                    handler: handler.clone(),
                    status: controller.status,
                    location: location.clone(),
                    ..Route::default()
                });
            }
        }
        routes
    }
}

/// With one slash before `path`, unless it is empty.
fn joined(prefix: &str, path: &str) -> String {
    if path.is_empty() {
        return prefix.into();
    }
    format!("{}/{}", prefix.trim_end_matches('/'), path.strip_prefix('/').unwrap_or(path))
}

/// Reads `{name}`, `{name:regex}`, `{*rest}`, `*` and `**`.
fn pattern(mut rest: &str) -> Pattern {
    let mut parts = Vec::new();
    while let Some(start) = rest.find(['{', '*']) {
        parts.push(Part::Text(rest[..start].into()));
        rest = &rest[start..];
        let stars = rest.len() - rest.trim_start_matches('*').len();
        let length = if stars > 0 { Some(stars) } else { braced(rest) };
        let Some(length) = length else { break };
        let inside = rest[..length].get(1..length - 1).unwrap_or_default();
        let (name, accepts) = match (stars, inside.strip_prefix('*'), inside.split_once(':')) {
            (1, ..) => ("wildcard", Accepts::Segment),
            (2.., ..) => ("wildcard", Accepts::Anything),
            (_, Some(name), _) => (name, Accepts::Anything),
            (_, _, Some((name, regex))) => (name, Accepts::Regex(regex.into())),
            _ => (inside, Accepts::Segment),
        };
        // `/a/**` takes `/a` too.
        if accepts == Accepts::Anything
            && let Some(slash) = Pattern::pop_separator(&mut parts, &['/'])
        {
            parts.extend([Part::Optional(2), slash]);
        }
        parts.push(if rest.starts_with(UNKNOWN_PART) {
            Part::Unknown
        } else {
            Part::parameter(name, accepts)
        });
        rest = &rest[length..];
    }
    parts.push(Part::Text(rest.into()));
    parts.retain(|part| part.text() != Some(""));
    Pattern::new(parts)
}

/// The closest folder with a build file, else the one that holds `src/`.
fn module_folder(workspace: &Workspace, file: FileId) -> &str {
    let path = workspace.path(file);
    let is_module = |folder: &&str| {
        JAVA_BUILD_FILES.iter().any(|name| workspace.find_in(folder, name).is_some())
    };
    let around_sources = || path.rfind("/src/main/").map_or("", |end| &path[..end]);
    paths::ancestors(path).find(is_module).unwrap_or_else(around_sources)
}

fn build_text(workspace: &Workspace, modules: &[&str]) -> String {
    let folders =
        modules.iter().flat_map(|&it| [it].into_iter().chain(paths::ancestors(it))).unique();
    let names = JAVA_BUILD_FILES
        .into_iter()
        .chain(["gradle.properties", "gradle/libs.versions.toml"])
        .collect_vec();
    let files = folders
        .cartesian_product(names)
        .filter_map(|(folder, name)| workspace.find_in(folder, name));
    files.filter_map(|file| workspace.read(file).ok()).join("\n")
}

/// Until then, `/a` also took `/a/`.
fn is_before_spring_6(build: &str) -> bool {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"spring(?:framework)?[-._]?boot(?:-starter-parent|-dependencies|-gradle-plugin|[-._]?version)?";
        let between = r#"(?:</artifactId>|<version>|version|[\s"'():=>])+"#;
        Regex::new(&format!(r"(?i-u){name}{between}(?<major>\d+)\.\d")).expect("it is valid")
    });
    VERSION.captures(build).is_some_and(|it| matches!(&it["major"], "1" | "2"))
}
