//! The routes of `net/http`, chi, gin, echo and gorilla/mux, found by evaluating each program from `main`.
//!
//! One run serves them all, since any of them can be the handler of another.

mod calls;
mod chi;
mod detours;
mod echo;
mod flavour;
mod gin;
mod gorilla;
mod handlers;
mod injection;
mod layout;
mod net_http;
mod paths;
mod router;
mod settle;
mod sites;
mod startup;

use itertools::Itertools;

use self::{calls::Server, layout::Layout};
use super::{Framework, Tree};
use crate::extract::{
    analyses::Analyses,
    interpret::{Evaluator, Scripts},
    lang::go::lowering::lower,
    routes::RouteTable,
    workspace::Language,
};

pub(super) const FRAMEWORK: Framework = Framework {
    title: "net/http, chi, gin, echo, gorilla/mux",
    languages: &[Language::Go],
    is_candidate: sites::is_candidate,
    extract,
};

type Engine<'p> = Evaluator<'p, Server>;

fn extract(&Tree { workspace, env, candidates, .. }: &Tree) -> RouteTable {
    let candidates = candidates();
    if !candidates.iter().any(|&file| sites::names_router(workspace, file)) {
        return RouteTable::default();
    }
    let analyses = &Analyses::lowered(workspace, Language::Go, lower, Vec::new());
    analyses.load_files(&candidates);
    let files = workspace
        .lookup()
        .files_in(Language::Go)
        .filter(|&file| sites::is_app_code(workspace, file))
        .collect_vec();
    let modules = &Layout::new(workspace, &files);
    startup::run(Scripts { workspace, analyses, modules, env }, &candidates)
        .noting(analyses.diagnostics())
}
