//! Starts the apps of Flask and FastAPI, then runs the registrations that they did not reach.

use itertools::Itertools;

use super::{
    Engine,
    sites::{Candidates, Kind, called_name, is_app_code},
};
use crate::{
    extract::{
        interpret::{
            Call, Place, Value,
            python::{classes, modules},
        },
        lang::{
            python::lowering::MAIN,
            script::{FunctionId, Node, Script},
        },
        workspace::{FileId, paths},
    },
    facts::RouteStatus,
};

/// The modules that servers are usually pointed at.
const ENTRY_STEMS: [&str; 12] = [
    "wsgi",
    "asgi",
    "main",
    "app",
    "application",
    "server",
    "run",
    "runserver",
    "autoapp",
    "index",
    "manage",
    "__main__",
];
/// How far up the callers of a function that has not run are followed.
const MAX_CALLERS: u32 = 4;

pub(super) fn start(py: &mut Engine, candidates: &Candidates) {
    let apps = candidates.unreached(py, Kind::App);
    let entries = entries(py, &apps);
    let files = entries.iter().chain(&candidates.files).copied().unique().collect_vec();
    py.dialect.eager.extend(&entries);
    entries.iter().for_each(|&file| load(py, file));
    for &app in &apps {
        reach(py, &files, app, RouteStatus::Live);
    }
    if !apps.is_empty() {
        load_postponed(py);
    }
    if !candidates.unreached(py, Kind::Registration).is_empty() {
        for hook in std::mem::take(&mut py.domain.hooks) {
            py.apart(|py| py.call(&hook, &[]));
        }
    }
    // Those that the start of an app leads to come first, since they may import the others.
    for place in candidates.unreached(py, Kind::Registration) {
        if let Some(script) =
            py.scripts.get(place.file).filter(|_| modules::is_loaded(py, place.file))
        {
            run_callers(py, &files, (place.file, outermost(script, place)), MAX_CALLERS);
        }
    }
    let status = if py.dialect.has_blind_import {
        RouteStatus::Conditional
    } else {
        RouteStatus::Unreachable
    };
    for place in candidates.unreached(py, Kind::Registration) {
        reach(py, &files, place, status);
    }
    for place in candidates.unreached(py, Kind::Pattern) {
        load(py, place.file);
    }
}

/// The files with a usual name, in the folder of an app or above it.
fn entries(py: &Engine, apps: &[Place]) -> Vec<FileId> {
    let workspace = py.scripts.workspace;
    let folders = apps
        .iter()
        .flat_map(|app| paths::ancestors(workspace.path(app.file)))
        .unique()
        .collect_vec();
    let named = ENTRY_STEMS
        .iter()
        .cartesian_product(folders)
        .filter_map(|(stem, folder)| workspace.find_in(folder, &format!("{stem}.py")));
    named.filter(|&file| is_app_code(workspace, file)).collect()
}

fn load(py: &mut Engine, file: FileId) {
    py.dialect.importer = Some(file);
    modules::load(py, file);
}

/// Any module that the app imports may register routes, through helpers of its own.
fn load_postponed(py: &mut Engine) {
    while !py.dialect.postponed.is_empty() {
        let mut files = std::mem::take(&mut py.dialect.postponed);
        files.retain(|&file| !modules::is_loaded(py, file));
        py.scripts.analyses.load_files(&files.iter().copied().unique().collect_vec());
        files.iter().for_each(|&file| modules::load(py, file));
    }
}

/// The function or method at the top level that holds a place.
fn outermost(script: &Script, place: Place) -> FunctionId {
    script
        .functions_around(place.node)
        .filter(|&it| it != FunctionId::MODULE)
        .last()
        .unwrap_or(FunctionId::MODULE)
}

/// Runs the code around a place. What it registers gets `status`, unless an entry point leads there.
fn reach(py: &mut Engine, files: &[FileId], place: Place, status: RouteStatus) {
    let Some(script) = py.scripts.get(place.file).filter(|_| !py.domain.reached.contains(&place))
    else {
        return;
    };
    let function = (place.file, outermost(script, place));
    py.domain.status = status;
    load(py, place.file);
    if status == RouteStatus::Live {
        run_callers(py, files, function, MAX_CALLERS);
    } else if is_handed_over(py, files, function) {
        py.domain.status = RouteStatus::Conditional;
    }
    run(py, function);
    py.domain.status = RouteStatus::Live;
}

/// Runs a function by way of the code that calls it: a file's top level, or its `__main__` block.
fn run_callers(py: &mut Engine, files: &[FileId], function: (FileId, FunctionId), depth: u32) {
    let Some(name) = py.scripts.get(function.0).and_then(|it| it.function_name(function.1)) else {
        return;
    };
    if name == MAIN {
        return run(py, function);
    }
    let name = name.strip_suffix(".__init__").unwrap_or(name).rsplit('.').next().unwrap_or(name);
    for (file, script) in py.scripts.among(files).filter(|_| depth > 0) {
        for call in script.calls().filter(|call| called_name(script, call) == name) {
            let caller = (file, outermost(script, Place { file, node: call.node }));
            if py.domain.entered.contains(&function) {
                return;
            } else if caller.1 == FunctionId::MODULE {
                load(py, file);
            } else if !py.domain.entered.contains(&caller) {
                run_callers(py, files, caller, depth - 1);
                // A factory may be wrapped by another, which the server is pointed at.
                if !modules::is_loaded(py, file) || py.domain.apps.is_empty() {
                    run(py, caller);
                }
            }
        }
    }
}

/// Whether code that was not followed may call a function: it is a method, is decorated, or is named elsewhere.
fn is_handed_over(
    py: &mut Engine,
    files: &[FileId],
    (file, function): (FileId, FunctionId),
) -> bool {
    let Some((script, name)) =
        py.scripts.get(file).and_then(|it| Some((it, it.function_name(function)?)))
    else {
        return false;
    };
    let is_plain = py
        .parent(file, script[function].node)
        .is_some_and(|it| matches!(script[it], Node::Assign { .. }));
    let uses = py.scripts.among(files).map(|(_, script)| {
        script.nodes().filter(|&(node, _)| script.word(node) == Some(name)).count()
    });
    !is_plain || uses.sum::<usize>() > 1
}

/// Calls a function that has not run. A parameter called `app` is given the latest app.
fn run(py: &mut Engine, (file, function): (FileId, FunctionId)) {
    let Some((script, name)) =
        py.scripts.get(file).and_then(|it| Some((it, it.function_name(function)?)))
    else {
        return;
    };
    load(py, file);
    if py.domain.entered.contains(&(file, function)) {
        return;
    }
    let site = Some(Place { file, node: script[function].node });
    py.apart(|py| {
        let (owner, method) =
            name.split_once('.').map_or((name, None), |(class, method)| (class, Some(method)));
        let mut callee = modules::variable(py, file, owner).unwrap_or_default();
        if let Some(method) = method.filter(|&it| it != "__init__") {
            let initialiser = classes::defined(py, &callee, "__init__").unwrap_or_default();
            let arguments = stand_ins(py, initialiser.function());
            let instance = py.invoke(&Call { site, ..Call::new(&callee, None, &[arguments]) });
            callee = py.member(&instance, method);
        }
        let arguments = stand_ins(py, Some((file, function)));
        py.invoke(&Call { site, ..Call::new(&callee, None, &[arguments]) })
    });
    py.domain.entered.insert((file, function));
}

/// Keywords for the parameters of a function that have no default.
fn stand_ins(py: &mut Engine, function: Option<(FileId, FunctionId)>) -> Value {
    let parameters = function.and_then(|(file, function)| {
        let script = py.scripts.get(file)?;
        Some(script[script[function].parameters].iter().filter_map(|&it| script.identifier(it)))
    });
    let app = py
        .domain
        .apps
        .iter()
        .rfind(|it| py.domain.routers[it.0].framework != "django")
        .map(|it| it.1.clone());
    let named = parameters
        .into_iter()
        .flatten()
        .filter(|name| !name.starts_with('*') && !matches!(*name, "self" | "cls"));
    py.object(named.map(|name| {
        (
            name.into(),
            app.clone().filter(|_| matches!(name, "app" | "application")).unwrap_or_default(),
        )
    }))
}
