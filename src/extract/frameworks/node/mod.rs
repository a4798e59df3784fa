//! The routes of Node's frameworks, found by evaluating the app from where it starts.
//!
//! One run serves them all, since apps mix them: NestJS runs on Express, and Koa mounts its like.

mod express;
mod fastify;
mod handlers;
mod hono;
mod host;
mod koa;
mod mounts;
mod nest;
mod paths;
mod router;
mod server;
mod sites;
mod startup;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::Regex;

use self::{host::Imports, server::Server};
use super::{Framework, Tree};
use crate::extract::{
    analyses::Analyses,
    interpret::{Evaluator, Scripts},
    lang::Wanted,
    manifests::{PackageJson, is_test, is_test_by_name},
    modules::Modules,
    routes::RouteTable,
    workspace::{FileId, Language, Workspace},
};
use crate::facts::DiagnosticKind;

pub(super) const FRAMEWORK: Framework = Framework {
    title: "Express, NestJS, Fastify, Koa, Hono",
    languages: &[Language::JavaScript, Language::TypeScript],
    is_candidate,
    extract,
};

const PACKAGES: [&str; 7] =
    ["express", "@nestjs/core", "fastify", "fastify-cli", "koa", "hono", "@hono/zod-openapi"];

fn extract(&Tree { workspace, env, candidates }: &Tree) -> RouteTable {
    let manifests =
        workspace.files_named("package.json").filter(|&it| !is_test(workspace.path(it)));
    let mut packages: Vec<_> =
        manifests.filter_map(|it| PackageJson::read(workspace, it).ok()).collect();
    // With no manifest, only the imports can tell. A PHP app's loose scripts are not searched.
    let is_bare = packages.is_empty() && workspace.files_named("composer.json").next().is_none();
    packages.retain(runs_a_server);
    let is_in_package =
        |file: &FileId| packages.iter().any(|it| host::holds(&it.folder, workspace.path(*file)));
    let candidates = if is_bare || !packages.is_empty() { candidates() } else { Vec::new() };
    let candidates: Vec<_> =
        candidates.into_iter().filter(|it| is_bare || is_in_package(it)).collect();
    let imports_framework =
        |&file: &FileId| workspace.read(file).is_ok_and(|it| IMPORT.is_match(&it));
    if !candidates.iter().any(imports_framework) && !packages.iter().any(fastify::is_run_by_cli) {
        return RouteTable::default();
    }
    let wanted = Wanted::SCRIPTS;
    // A folder called `tests` is read if the app loads it.
    let is_kept = |path: &str, language| is_server_script(language) && !is_test_by_name(path);
    let analyses = Analyses::on_demand(workspace, wanted, is_kept, None);
    let (modules, ()) =
        rayon::join(|| Modules::new(workspace), || analyses.load_files(&candidates));
    let imports = Imports { workspace, modules: &modules };
    let scripts = Scripts { workspace, analyses: &analyses, modules: &imports, env };
    let table = startup::run(Evaluator::new(scripts, Server::default()), &packages, &candidates);
    table.noting(analyses.diagnostics().filter(|it| it.kind == DiagnosticKind::Unparsed))
}

/// A framework that a frontend lists for its development server does not count.
fn runs_a_server(package: &PackageJson) -> bool {
    let is_started =
        package.json["main"].is_string() || package.json["scripts"]["start"].is_string();
    package
        .dependencies()
        .any(|(name, is_dev)| PACKAGES.contains(&&*name) && (is_started || !is_dev))
}

fn is_server_script(language: Language) -> bool {
    FRAMEWORK.languages.contains(&language)
}

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let packages = "express|fastify|koa|hono|@nestjs/core|@hono/zod-openapi";
    Regex::new(&format!(
        r#"(from|require\s*\()\s*['"](npm:|jsr:@hono/)?({packages})(/[a-z0-9_]+)?['"]"#
    ))
    .expect("the regex is valid")
});

/// Whether a file may make a router, or register something on one.
fn is_candidate(workspace: &Workspace, file: FileId) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let signs = [
            r"(Router|[eE]xpress|[fF]astify|Koa|Hono)(<[^(]*)?(\.default)?\(|NestFactory|@Controller(?-u:\b)",
            r#"['"](express|fastify|koa|hono)['"]\s*\)"#,
            r#"\.\s*(get|post|put|patch|delete|del|all|use|route)(<[^(]*)?\(\s*(['"`]/|\{\s*(method|url))"#,
            r"(?-u:\b)(app|router|server|fastify)\s*\.\s*(get|post|put|patch|delete|del|all|use|route|register)(?-u:\b)",
        ];
        Regex::new(&signs.join("|")).expect("the regex is valid")
    });
    workspace.language(file).is_some_and(is_server_script)
        && !is_test(workspace.path(file))
        && workspace.read(file).is_ok_and(|text| SIGNS.is_match(&text) || IMPORT.is_match(&text))
}
