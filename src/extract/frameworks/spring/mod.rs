//! Spring MVC and WebFlux: the routes that annotations declare.

mod apps;
mod controllers;
mod mappings;
mod settings;
mod unread;

use memchr::memmem;

use super::{Framework, Tree};
use crate::extract::{
    graph::with_annotated_classes,
    manifests::is_test,
    routes::RouteTable,
    workspace::{FileId, Language, Workspace},
};

pub(super) const FRAMEWORK: Framework =
    Framework { title: "Spring", languages: &[Language::Java], is_candidate, extract };

/// What a file holds if it uses Spring's own ways to declare or start routes.
const SIGNS: [&str; 7] = [
    "Mapping",
    "Controller",
    "Exchange",
    "SpringBoot",
    "RouterFunction",
    "addPathPrefix",
    "RestResource",
];

fn is_candidate(workspace: &Workspace, file: FileId) -> bool {
    let has = |text: &str, sign: &str| memmem::find(text.as_bytes(), sign.as_bytes()).is_some();
    is_shipped_java(workspace, file)
        && workspace.read(file).is_ok_and(|text| {
            has(&text, "@") && (SIGNS.iter().any(|it| has(&text, it)) || may_inherit(&text))
        })
}

fn is_shipped_java(workspace: &Workspace, file: FileId) -> bool {
    workspace.language(file) == Some(Language::Java) && !is_test(workspace.path(file))
}

/// A bean can be a controller through its supertypes alone.
fn may_inherit(text: &str) -> bool {
    (text.contains("@Service") || text.contains("@Component"))
        && (text.contains("implements") || text.contains("extends"))
}

fn extract(tree: &Tree) -> RouteTable {
    let workspace = tree.workspace;
    if workspace.lookup().files_in(Language::Java).next().is_none() {
        return RouteTable::default();
    }
    let candidates = (tree.candidates)();
    let texts: Vec<_> =
        candidates.iter().filter_map(|&it| Some((it, workspace.read(it).ok()?))).collect();
    if !texts.iter().any(|(_, text)| text.contains("org.springframework")) {
        return RouteTable::default();
    }

    let read = |files: &[FileId]| {
        with_annotated_classes(workspace, files, |classes| {
            (controllers::find(workspace, classes), classes.modules())
        })
    };
    let ((mut found, mut modules), mut diagnostics) = read(&candidates);
    if !found.composed.is_empty() {
        // A controller may have the app's own annotations alone.
        let is_user = |&file: &FileId| {
            is_shipped_java(workspace, file)
                && workspace
                    .read(file)
                    .is_ok_and(|text| found.composed.iter().any(|it| text.contains(&**it)))
        };
        let files: Vec<_> =
            workspace.lookup().files_in(Language::Java).filter(is_user).chain(candidates).collect();
        ((found, modules), diagnostics) = read(&files);
    }
    diagnostics.extend(found.diagnostics.iter().cloned());
    diagnostics.extend(
        texts.iter().flat_map(|(file, text)| unread::registrations(workspace.path(*file), text)),
    );
    let prefixes: Vec<_> =
        texts.iter().flat_map(|(file, text)| unread::prefixes(*file, text)).collect();
    let backends = apps::backends(tree, &modules, &found, &prefixes, &mut diagnostics);
    RouteTable { backends, diagnostics }
}
