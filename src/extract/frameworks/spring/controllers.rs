//! Which classes are controllers, and what their methods are mapped to.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::{SmolStr, format_smolstr};

use super::mappings::{self, Mapping, has};
use crate::{
    extract::{
        graph::{AnnotatedClasses, SymbolId, SymbolKind},
        manifests::is_test,
        routes::{Handler, Location},
        workspace::{FileId, Workspace},
    },
    facts::{Diagnostic, RouteStatus},
};

const CONTROLLERS: [&str; 2] = ["Controller", "RestController"];
const OTHER_BEANS: [&str; 4] = ["Component", "Service", "Repository", "Configuration"];

#[derive(Default)]
pub(super) struct Found {
    /// The files that start an app.
    pub mains: Vec<FileId>,
    pub controllers: Vec<Controller>,
    /// The names of the app's annotations and interfaces that carry a controller's or a mapping.
    pub composed: Vec<SmolStr>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) struct Controller {
    pub file: FileId,
    /// The last word of each annotation on the class.
    pub annotations: Vec<SmolStr>,
    pub status: RouteStatus,
    pub mapping: Option<Mapping>,
    pub actions: Vec<(Mapping, Handler)>,
}

pub(super) fn find(workspace: &Workspace, classes: &AnnotatedClasses) -> Found {
    let shipped = || classes.symbols().filter(|(_, it)| !is_test(workspace.path(it.file)));
    let of_kind = |kind| shipped().filter(move |(_, it)| it.kind == kind).map(|(id, _)| id);
    let is = |id, names: &[&str]| has(classes, id, &|name| names.contains(&name));
    let is_conditional =
        |id| has(classes, id, &|name| name == "Profile" || name.starts_with("Conditional"));
    let factories = of_kind(SymbolKind::Method).filter(|&it| is(it, &["Bean"]));
    let factories = factories.filter_map(|it| Some((classes.result_of(it)?, it))).into_group_map();

    let (mut found, mut reached) = (Found::default(), FxHashSet::default());
    let is_composed =
        |&it: &SymbolId| is(it, &CONTROLLERS) || mappings::mapping(classes, it).is_some();
    let composed = of_kind(SymbolKind::Interface).filter(is_composed);
    found.composed = composed.map(|it| classes.symbol(it).name.clone()).collect();
    for class in of_kind(SymbolKind::Class) {
        let symbol = classes.symbol(class);
        if is(class, &["SpringBootApplication", "SpringBootConfiguration"]) {
            found.mains.push(symbol.file);
        }
        let is_scanned =
            (is(class, &CONTROLLERS) || is(class, &OTHER_BEANS)) && !classes.is_abstract(class);
        let factories = factories.get(&class).map_or(&[][..], |it| it);
        if !is_scanned && factories.is_empty() {
            continue;
        }
        let lineage = classes.lineage(class);
        let mapping = lineage.iter().find_map(|&it| mappings::mapping(classes, it));
        if mapping.is_none() && !lineage.iter().any(|&it| is(it, &CONTROLLERS)) {
            continue;
        }
        // A client's fallback implements its interface, and serves nothing.
        if lineage.iter().any(|&it| is(it, &["FeignClient"]))
            && !lineage.iter().any(|&it| is(it, &CONTROLLERS))
        {
            continue;
        }
        let action = |chain: Vec<SymbolId>| {
            let mut in_order = chain.iter().sorted_by_key(|&&it| {
                lineage.iter().position(|&owner| classes.symbol(it).parent == Some(owner))
            });
            let mapping = in_order.find_map(|&it| mappings::mapping(classes, it))?;
            let method = classes.symbol(chain[0]);
            reached.extend(chain);
            let location =
                Location { file: workspace.path(method.file).clone(), line: method.line };
            let name = format_smolstr!("{}.{}", symbol.name, method.name);
            Some((mapping, Handler { name: Some(name), location: Some(location) }))
        };
        let actions = classes.methods(class).into_iter().filter_map(action).collect();
        let is_optional = |&it: &SymbolId| {
            is_conditional(it) || classes.symbol(it).parent.is_some_and(is_conditional)
        };
        let is_optional =
            if is_scanned { is_optional(&class) } else { factories.iter().all(is_optional) };
        let status = if is_optional { RouteStatus::Conditional } else { RouteStatus::Live };
        let annotations = classes.annotations(class).into_iter();
        let annotations =
            annotations.filter_map(|it| it.name.rsplit('.').next().map(SmolStr::new)).collect();
        found.controllers.push(Controller {
            file: symbol.file,
            annotations,
            status,
            mapping,
            actions,
        });
    }

    for method in of_kind(SymbolKind::Method).filter(|it| !reached.contains(it)) {
        let Some(Mapping { file, line, .. }) = mappings::mapping(classes, method) else { continue };
        let is_exchange = has(classes, method, &|name| name.ends_with("Exchange"));
        if !is_exchange && !classes.symbol(method).parent.is_some_and(|it| is(it, &["FeignClient"]))
        {
            let message = "no controller has this mapping, so it gives no route";
            found.diagnostics.push(Diagnostic::unknown(
                workspace.path(file).clone(),
                line,
                message,
            ));
        }
    }
    found
}
