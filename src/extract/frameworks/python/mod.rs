//! The frameworks of Python, found by running the app's start-up against models of them.
//!
//! The models are written in Python, and report to [`host`]. They share one run, since an app of
//! one framework can mount that of another.

mod django;
mod events;
mod fastapi;
mod flask;
mod handlers;
mod host;
mod patterns;
mod settle;
mod sites;
mod startup;

use self::{host::Server, sites::Candidates};
use super::{Framework, Tree};
use crate::extract::{
    analyses::Analyses,
    graph::PythonModules,
    interpret::{
        Evaluator, Root, Scripts, Value,
        python::{Prelude, PreludeFile},
    },
    lang::python::lowering::lower,
    packages::Packages,
    routes::RouteTable,
    workspace::Language,
};

pub(super) const FRAMEWORK: Framework = Framework {
    title: "Django, FastAPI, Flask",
    languages: &[Language::Python],
    is_candidate: sites::is_candidate,
    extract,
};

const VIEWS: &[PreludeFile] =
    &[PreludeFile { modules: &["_assay.views"], text: include_str!("views.py") }];

type Engine<'p> = Evaluator<'p, Server>;

fn extract(&Tree { workspace, env, candidates, .. }: &Tree) -> RouteTable {
    let files = candidates();
    if !files.iter().any(|&file| sites::imports_framework(workspace, file)) {
        return RouteTable::default();
    }
    let prelude = Prelude::new(
        workspace,
        [VIEWS, django::PRELUDE, fastapi::PRELUDE, flask::PRELUDE].into_iter().flatten(),
    );
    let analyses = &Analyses::lowered(workspace, Language::Python, lower, prelude.sources());
    let packages = Packages::new(workspace, &[]);
    let modules = &PythonModules::new(workspace, &packages);
    analyses.load_files(&files);

    let mut py = Evaluator::new(Scripts { workspace, analyses, modules, env }, Server::default());
    py.dialect.prelude = prelude;
    py.dialect.eager.extend(&files);
    let candidates = Candidates::new(&py, files);

    django::start(&mut py, &candidates);

    startup::start(&mut py, &candidates);
    django::finish(&mut py, &candidates);
    candidates.note_unreached(&mut py);

    settle::table(&mut py).noting(analyses.diagnostics())
}

/// What a model has for `module.name`.
fn model_of(py: &mut Engine, module: &str, name: &str) -> Value {
    let module = py.external(Root::Package(module.into()));
    py.member(&module, name)
}
