//! The calls that look like registrations, so that none goes unreported.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;

use super::{Engine, events::note};
use crate::extract::{
    interpret::Place,
    lang::{
        python::lowering::Intrinsic,
        script::{CallSite, Node, NodeId, Script},
    },
    manifests::is_test,
    workspace::{FileId, Language, Workspace, paths},
};

const APPS: [&str; 3] = ["FastAPI", "Flask", "Starlette"];
const DECORATORS: [&str; 11] = [
    "route",
    "api_route",
    "resource",
    "get",
    "post",
    "put",
    "patch",
    "delete",
    "head",
    "options",
    "trace",
];
const METHODS: [&str; 7] = [
    "add_url_rule",
    "add_api_route",
    "add_route",
    "add_resource",
    "add_namespace",
    "include_router",
    "register_blueprint",
];
const PATTERNS: [&str; 3] = ["path", "re_path", "url"];

fn ascii_regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}

static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
    let (apps, decorators, methods) = (APPS.join("|"), DECORATORS.join("|"), METHODS.join("|"));
    ascii_regex(&format!(
        r"urlpatterns|ROOT_URLCONF|DJANGO_SETTINGS_MODULE|urls import [(\w\s,]*\b(re_path|path|url)\b|({apps})[(),]|(Blueprint|Router|Api)\(|@[\w.]+\.({decorators})\(|\.({methods})\(|outer\.register\(|@(route|expose)\("
    ))
});

pub(super) fn is_candidate(workspace: &Workspace, file: FileId) -> bool {
    is_app_code(workspace, file) && workspace.read(file).is_ok_and(|text| SIGNS.is_match(&text))
}

pub(super) fn is_app_code(workspace: &Workspace, file: FileId) -> bool {
    let path = workspace.path(file);
    workspace.language(file) == Some(Language::Python)
        && path.ends_with(".py")
        && !is_test(path)
        && paths::file_name(path) != "tests.py"
        && paths::file_name(paths::parent(path)) != "migrations"
}

/// A framework's own source does not count.
pub(super) fn imports_framework(workspace: &Workspace, file: FileId) -> bool {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        ascii_regex(r"(?m)^[ \t]*(?:from|import) +(django|rest_framework|fastapi|starlette|flask)")
    });
    let is_outside = |name: &str| {
        ["", "src"].iter().all(|it| workspace.find_in(it, &format!("{name}/__init__.py")).is_none())
    };
    workspace.read(file).is_ok_and(|text| IMPORT.captures_iter(&text).any(|it| is_outside(&it[1])))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Makes an app.
    App,
    /// Adds to an app or a router.
    Registration,
    /// Makes one of Django's patterns.
    Pattern,
}

pub(super) struct Candidates {
    pub files: Vec<FileId>,
    pub sites: Vec<(Place, Kind)>,
}

impl Candidates {
    pub fn new(py: &Engine, files: Vec<FileId>) -> Self {
        let scripts = || py.scripts.among(&files);
        let subclasses = scripts().flat_map(|(_, script)| {
            let classes = script.calls().filter(|call| is_intrinsic(call, Intrinsic::Class));
            let of_apps = classes.filter(|call| {
                call.arguments
                    .iter()
                    .any(|&it| script.identifier(it).is_some_and(|it| APPS.contains(&it)))
            });
            of_apps.filter_map(|call| script.string(call.argument(0)))
        });
        let apps: FxHashSet<&str> = subclasses.chain(APPS).collect();
        let sites = scripts().flat_map(|(file, script)| {
            let has_patterns =
                script.mentions(&["django.urls", "django.conf.urls", "django.urls.conf"]);
            let apps = &apps;
            script.calls().filter_map(move |call| {
                let (node, kind) = classify(script, call, apps, has_patterns)?;
                Some((Place { file, node }, kind))
            })
        });
        Self { sites: sites.collect(), files }
    }

    pub fn mentioning(&self, py: &Engine, name: &str) -> Vec<FileId> {
        py.scripts
            .among(&self.files)
            .filter(|(_, script)| script.mentions(&[name]))
            .map(|it| it.0)
            .collect()
    }

    pub fn unreached(&self, py: &Engine, kind: Kind) -> Vec<Place> {
        self.sites
            .iter()
            .filter(|it| it.1 == kind && !py.domain.reached.contains(&it.0))
            .map(|it| it.0)
            .collect()
    }

    pub fn note_unreached(&self, py: &mut Engine) {
        for place in [Kind::Registration, Kind::Pattern]
            .map(|kind| self.unreached(py, kind))
            .into_iter()
            .concat()
        {
            note(
                py,
                place,
                "this registration was not reached, or is made on something that is not known",
            );
        }
    }
}

fn is_intrinsic(call: &CallSite, intrinsic: Intrinsic) -> bool {
    call.receiver.is_some_and(|it| !it.is_some()) && call.name.parse() == Ok(intrinsic)
}

pub(super) fn is_import(call: &CallSite) -> bool {
    [Intrinsic::Import, Intrinsic::ImportName, Intrinsic::ImportAll]
        .into_iter()
        .any(|it| is_intrinsic(call, it))
}

/// The name that is called, also where a function imports it.
pub(super) fn called_name<'s>(script: &'s Script, call: &CallSite<'s>) -> &'s str {
    let imported = script.call(call.callee).filter(|it| is_intrinsic(it, Intrinsic::Imported));
    imported.and_then(|it| script.identifier(it.argument(0))).unwrap_or(call.name)
}

fn classify(
    script: &Script,
    call: CallSite,
    apps: &FxHashSet<&str>,
    has_patterns: bool,
) -> Option<(NodeId, Kind)> {
    if is_intrinsic(&call, Intrinsic::Decorate) {
        let decorator = script.call(call.argument(0)).filter(|it| {
            matches!(it.name, "route" | "expose")
                || (it.receiver.is_some() && DECORATORS.contains(&it.name))
        })?;
        let is_word = script
            .string(decorator.argument(0))
            .is_some_and(|it| !it.is_empty() && !it.starts_with('/'));
        return ((!is_word || decorator.name == "route") && !decorator.arguments.is_empty())
            .then_some((decorator.node, Kind::Registration));
    }
    let name = called_name(script, &call);
    let is_router =
        |it| script.identifier(it).is_some_and(|it| it.to_lowercase().ends_with("router"));
    let kind = match call.receiver {
        _ if apps.contains(name) => Kind::App,
        Some(_) if METHODS.contains(&name) => Kind::Registration,
        Some(router) if name == "register" && is_router(router) && call.arguments.len() >= 2 => {
            Kind::Pattern
        }
        None if has_patterns
            && PATTERNS.contains(&name)
            && !matches!(script[call.callee], Node::Local(_)) =>
        {
            Kind::Pattern
        }
        _ => return None,
    };
    Some((call.node, kind))
}
