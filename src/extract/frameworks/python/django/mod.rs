//! Django and Django REST framework: from the settings to the root of the URLs.

mod walk;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Engine, model_of,
    sites::{Candidates, Kind},
};
use crate::extract::{
    interpret::{
        Resolved, Value,
        python::{PreludeFile, classes, modules, present, settings},
    },
    manifests::is_test,
    routes::{Order, Policy, Repeats, TrailingSlash},
    workspace::{FileId, paths},
};
use crate::facts::Diagnostic;

pub(super) const POLICY: Policy = Policy {
    order: Order::FirstPath,
    repeats: Repeats::FirstWins,
    trailing_slash: TrailingSlash::AppendedForGet,
    implies_head: true,
    ignores_case: false,
    overrides_method: false,
};

pub(super) const PRELUDE: &[PreludeFile] = &[
    PreludeFile {
        modules: &["django.conf", "django.apps", "django.apps.config"],
        text: include_str!("conf.py"),
    },
    PreludeFile {
        modules: &["django.db.models", "django.db.models.base", "django.contrib.gis.db.models"],
        text: include_str!("models.py"),
    },
    PreludeFile {
        modules: &[
            "django.urls.*",
            "django.conf.urls",
            "django.conf.urls.i18n",
            "django.conf.urls.static",
            "django.contrib.staticfiles.urls",
            "django.utils.*",
        ],
        text: include_str!("urls.py"),
    },
    PreludeFile {
        modules: &[
            "django.views.*",
            "django.contrib.auth.views",
            "django.contrib.sitemaps.views",
            "django.contrib.staticfiles.views",
            "django_filters.views",
            "django_tables2.*",
        ],
        text: include_str!("views.py"),
    },
    PreludeFile {
        modules: &[
            "rest_framework.*",
            "rest_framework_nested.*",
            "rest_framework_simplejwt.views",
            "drf_spectacular.views",
        ],
        text: include_str!("rest_framework.py"),
    },
];

const SETTINGS_VARIABLE: &str = "DJANGO_SETTINGS_MODULE";

/// Serves the root of each project that a settings module names.
pub(super) fn start(py: &mut Engine, candidates: &Candidates) {
    // Django asks for its patterns by name.
    py.dialect.is_lazy = true;
    let mut served = FxHashSet::default();
    for file in named_settings(py, candidates) {
        start_project(py, file, &mut served);
    }
    for file in candidates.mentioning(py, "ROOT_URLCONF") {
        if !modules::is_loaded(py, file) || served.is_empty() {
            start_project(py, file, &mut served);
        }
    }
}

/// The modules that the scripts of the tree choose by default, `manage.py` first.
fn named_settings(py: &mut Engine, candidates: &Candidates) -> Vec<FileId> {
    let scripts = py.scripts;
    let mut files = candidates.mentioning(py, SETTINGS_VARIABLE);
    files.sort_by_key(|&file| paths::file_name(scripts.workspace.path(file)) != "manage.py");
    let named = scripts.among(&files).flat_map(|(file, script)| {
        let pairs = script.calls().flat_map(|call| call.arguments.iter().tuple_windows());
        let pairs = pairs.filter(|(key, _)| script.string(**key) == Some(SETTINGS_VARIABLE));
        pairs.filter_map(move |(_, value)| Some((file, script.string(*value)?)))
    });
    let chosen = named.filter_map(|(file, default)| {
        let name = scripts.env.get(SETTINGS_VARIABLE).map_or(default, String::as_str);
        scripts.modules.resolve(file, name).file()
    });
    chosen.unique().collect()
}

fn start_project(py: &mut Engine, settings_file: FileId, served: &mut FxHashSet<FileId>) {
    py.dialect.importer = Some(settings_file);
    modules::load(py, settings_file);
    let class = model_of(py, "django.conf", "Project");
    let project = py.apart(|py| py.call(&class, &[Value::Module(settings_file)]));
    let name = py.member(&project, "root_name");
    let name = settings::plain(py, &name);
    for name in present(&name).filter_map(Value::as_str) {
        let Resolved::File(root) = py.scripts.modules.resolve(settings_file, name) else {
            let path = py.scripts.workspace.path(settings_file).clone();
            py.diagnostics.push(Diagnostic::unknown(
                path,
                None,
                format!("ROOT_URLCONF names {name}, which is not in the tree"),
            ));
            continue;
        };
        if !is_test(py.scripts.workspace.path(root)) && served.insert(root) {
            let start = py.member(&project, "start");
            py.apart(|py| py.call(&start, &[]));
            py.apart(|py| walk::serve(py, &project, root));
        }
    }
}

/// Lists the patterns that no root leads to. In a tree with no project, they are those of an app
/// that a project may include.
pub(super) fn finish(py: &mut Engine, candidates: &Candidates) {
    py.dialect.is_lazy = true;
    for place in candidates.unreached(py, Kind::Pattern) {
        modules::load(py, place.file);
    }
    let is_unread = |it: &&Value| it.own("registry").is_some() && it.own("_is_read").is_none();
    for router in py.domain.made.iter().filter(is_unread).cloned().collect_vec() {
        py.apart(|py| classes::attribute(py, &router, "urls"));
    }
    py.apart(walk::leftovers);
}
