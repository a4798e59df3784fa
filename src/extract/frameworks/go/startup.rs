//! Starts each program as Go would, then runs what that left out, and reports what is still not reached.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Engine,
    calls::{Server, Survey},
    flavour::Flavour,
    injection,
    layout::Layout,
    router, settle,
    sites::{self, Look},
};
use crate::extract::{
    frameworks::routers::location,
    interpret::{Code, Evaluator, Place, Scripts, go::types, reached},
    lang::{
        go::lowering::INIT,
        script::{FunctionId, Node, Origin},
    },
    routes::RouteTable,
    workspace::FileId,
};

/// How far the callers of a function that did not run are followed, and in how many files a name may
/// stand for that.
const MAX_CLIMB: usize = 6;
const MAX_MENTIONS: usize = 24;

struct Program<'p> {
    go: Engine<'p>,
    /// The folders of its packages.
    folders: FxHashSet<&'p str>,
}

pub(super) fn run<'p>(scripts: Scripts<'p, Layout<'p>>, candidates: &[FileId]) -> RouteTable {
    let layout = scripts.modules;
    let (sites, survey) = survey(scripts, candidates);
    let folders =
        survey.leading.iter().map(|it| layout.folder(layout.packages.0[it].files[0])).sorted();
    let is_main = |folder: &&str| {
        layout.packages.0[*folder].name == "main" && !functions(scripts, folder, "main").is_empty()
    };
    let (mains, libraries): (Vec<_>, Vec<_>) = folders.partition(is_main);
    let mut programs =
        mains.iter().map(|&main| start(scripts, &survey, &[main], false)).collect_vec();
    // What no program imports is served only in a module that has no program.
    let rest = libraries
        .into_iter()
        .filter(|it| !programs.iter().any(|program| program.folders.contains(it)));
    for (module, folders) in rest.into_group_map_by(|it| layout.module(it)).into_iter().sorted() {
        let has_program = mains.iter().any(|it| layout.module(it) == module);
        programs.push(start(scripts, &survey, &folders, has_program));
    }

    let mut done: FxHashSet<Place> =
        programs.iter_mut().flat_map(|it| std::mem::take(&mut it.go.domain.reached)).collect();
    for &(look, site) in &sites {
        let Some(Program { go, .. }) =
            programs.iter_mut().find(|it| it.folders.contains(layout.folder(site.file)))
        else {
            continue;
        };
        if let Some(script) = scripts.get(site.file).filter(|_| !done.contains(&site)) {
            wake(
                go,
                layout,
                (site.file, script.function_of(site.node)),
                if look == Look::Doubtful { 0 } else { MAX_CLIMB },
            );
            done.extend(go.domain.reached.drain());
        }
    }

    let mut table = programs
        .iter_mut()
        .map(|it| settle::table(&mut it.go))
        .fold(RouteTable::default(), RouteTable::joined);
    let has_chi = survey.flavours.contains(&Flavour::Chi);
    for &(look, site) in sites.iter().filter(|it| !done.contains(&it.1)) {
        if look == Look::Registration || (look == Look::Doubtful && has_chi) {
            let message = "this looks like the registration of a route, but it was not reached or its router is not known";
            table.diagnostics.push(location(&programs[0].go, site).note(message));
        }
    }
    table
}

/// The sites, with those that make a router first, and what all programs need to know of them.
fn survey(scripts: Scripts<Layout>, candidates: &[FileId]) -> (Vec<(Look, Place)>, Rc<Survey>) {
    let layout = scripts.modules;
    let imports = layout.packages.0.values().flat_map(|it| &it.imports);
    let flavours: FxHashSet<_> = imports.filter_map(|it| Flavour::of(it)).collect();
    let mut sites = Vec::new();
    for (file, script) in scripts.among(candidates) {
        let package =
            layout.packages.of(scripts.workspace, file).filter(|it| it.files.contains(&file));
        let is_in_use =
            |name: &str| name == "main" || layout.importers.contains_key(layout.folder(file));
        if package.is_some_and(|it| is_in_use(&it.name) || !sites::helps_tests(script)) {
            sites.extend(
                sites::of(script).into_iter().map(|(look, node)| (look, Place { file, node })),
            );
        }
    }
    sites.retain(|it| it.0 != Look::Doubtful || flavours.contains(&Flavour::Chi));
    sites.sort();
    let leading = reached(&layout.importers, sites.iter().map(|it| layout.folder(it.1.file)));
    let leading = leading.into_iter().map(Into::into).collect();
    let survey = Survey { sites: sites.iter().map(|it| it.1).collect(), leading, flavours };
    (sites, survey.into())
}

/// The functions of a package that have a name.
fn functions(scripts: Scripts<Layout>, folder: &str, name: &str) -> Vec<Code> {
    let files = scripts.among(scripts.modules.packages.0[folder].declaring(name));
    let exports =
        files.flat_map(|(file, script)| script.exports.iter().map(move |it| (file, script, it)));
    let found = exports.filter_map(|(file, script, export)| match script[export.binding].origin {
        Origin::Function(function) if &script[export.name] == name => Some((file, function)),
        _ => None,
    });
    found.collect()
}

fn start<'p>(
    scripts: Scripts<'p, Layout<'p>>,
    survey: &Rc<Survey>,
    entries: &[&'p str],
    is_unused: bool,
) -> Program<'p> {
    let layout = scripts.modules;
    let (mut folders, mut order) = (FxHashSet::default(), Vec::new());
    entries.iter().for_each(|it| layout.in_order(it, &mut folders, &mut order));
    let mains = functions(scripts, entries[0], "main");
    let mut go = Evaluator::new(
        scripts,
        Server::new(survey.clone(), layout.module(entries[0]), !mains.is_empty()),
    );
    go.dialect.packages = layout.packages.clone();
    go.domain.is_unused = is_unused;
    router::add_default_mux(&mut go);
    let may_matter = |folder: &str| {
        survey.leading.contains(folder)
            || layout.packages.0[folder].imports.iter().any(|it| Flavour::of(it).is_some())
    };
    let inits =
        order.into_iter().filter(|it| may_matter(it)).flat_map(|it| functions(scripts, it, INIT));
    for function in inits.chain(mains.into_iter().take(1)) {
        injection::run(&mut go, function);
    }
    Program { go, folders }
}

/// Runs a function that nothing has called, through its callers if they lead to it.
fn wake(go: &mut Engine, layout: &Layout, function: Code, climb: usize) {
    if function.1 == FunctionId::MODULE
        || go.domain.entered.contains(&function)
        || !go.domain.climbed.insert(function)
    {
        return;
    }
    let is_handed_out = go.domain.callbacks.contains_key(&function);
    let callers =
        if climb == 0 || is_handed_out { Some(Vec::new()) } else { callers(go, layout, function) };
    let needs_caller = depends_on_caller(go, function);
    for &caller in callers.iter().flatten().filter(|_| needs_caller) {
        if !go.domain.entered.contains(&function) {
            wake(go, layout, caller, climb - 1);
        }
    }
    if !go.domain.entered.contains(&function) {
        let was_unused = go.domain.is_unused;
        go.domain.is_unused |= callers.is_none() && go.domain.has_main;
        go.domain.routers_before_waking = go.domain.roots.len();
        injection::run(go, function);
        go.domain.is_unused = was_unused;
    }
}

/// Whether a function captures, takes or returns anything but its receiver, a context and an error.
fn depends_on_caller(go: &Engine, function: Code) -> bool {
    let Some(name) = go.scripts.function_name(function) else {
        return true;
    };
    let written =
        types::signature(go, function).concat().into_iter().skip(usize::from(name.contains('.')));
    written.map(|it| types::written_name(go, it)).any(|it| !matches!(it, Some("Context" | "error")))
}

/// The functions that name a function. `None` if no code does, and reflection cannot call it.
fn callers(go: &Engine, layout: &Layout, (file, function): Code) -> Option<Vec<Code>> {
    let script = go.scripts.get(file)?;
    let Some(name) = script.function_name(function) else {
        return Some(Vec::from_iter(script[function].parent.map(|it| (file, it))));
    };
    let (name, is_method) = name.split_once('.').map_or((name, false), |it| (it.1, true));
    let own = layout.folder(file);
    let others = match (name.starts_with(char::is_uppercase), is_method) {
        (false, _) => Vec::new(),
        (true, false) => layout.importers.get(own).cloned().unwrap_or_default(),
        (true, true) => {
            go.domain.survey.leading.iter().map(|it| it.as_str()).filter(|&it| it != own).collect()
        }
    };
    let elsewhere =
        others.into_iter().sorted().flat_map(|it| layout.mentioning(it, &format!(".{name}")));
    let files = layout.mentioning(own, name).into_iter().chain(elsewhere).collect_vec();
    if files.len() > MAX_MENTIONS {
        return Some(Vec::new());
    }
    let mut callers = Vec::new();
    for (file, script) in go.scripts.among(&files) {
        let names_it = |node| match node {
            Node::Global(it) => !is_method && &script[it] == name,
            Node::Member { name: it, object } => {
                &script[it] == name
                    && is_method
                        != matches!(script[object], Node::Local(it) if matches!(script[it].origin, Origin::Import(_)))
            }
            _ => false,
        };
        callers.extend(
            script
                .nodes()
                .filter(|it| names_it(it.1))
                .map(|(node, _)| (file, script.function_of(node))),
        );
    }
    let has_dot_import = || {
        go.domain
            .survey
            .sites
            .iter()
            .any(|it| go.scripts.get(it.file).is_some_and(|it| !it.star_exports.is_empty()))
    };
    (is_method || matches!(name, "main" | INIT) || !callers.is_empty() || has_dot_import())
        .then_some(callers)
}
