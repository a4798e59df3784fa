//! Starts the apps of Flask and FastAPI, then runs the registrations that they did not reach.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Engine,
    sites::{Candidates, Kind, called_name, is_app_code, is_import},
};
use crate::{
    extract::{
        interpret::{
            Call, Code, Place, Value,
            python::{classes, modules},
        },
        lang::{
            python::lowering::MAIN,
            script::{FunctionId, Node, NodeId},
        },
        workspace::{FileId, Language, paths},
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
/// How many of the files that hold its name are looked at.
const MAX_USERS: usize = 32;

pub(super) fn start(py: &mut Engine, candidates: &Candidates) {
    // Any module may add routes as it runs.
    py.dialect.is_lazy = false;
    let apps = candidates.unreached(py, Kind::App);
    let entries = entries(py, &apps);
    let mut search = Search {
        likeliest: entries.iter().chain(&candidates.files).copied().unique().collect(),
        is_wide: true,
        ..Search::default()
    };

    entries.iter().for_each(|&file| load(py, file));
    apps.iter().for_each(|&app| make_app(py, &mut search, app));

    if !candidates.unreached(py, Kind::Registration).is_empty() {
        for hook in std::mem::take(&mut py.domain.hooks) {
            py.apart(|py| py.call(&hook, &[]));
        }
    }
    let pending = |py: &Engine| {
        let places = candidates.unreached(py, Kind::Registration).into_iter();
        places.filter_map(|place| outermost(py, place)).unique().collect_vec()
    };
    // The code that a program's start leads to comes first, since it may import the rest.
    for function in pending(py).into_iter().filter(|_| !apps.is_empty()) {
        search.run_callers(py, function, MAX_CALLERS);
    }
    for function in pending(py) {
        let may_run = py.dialect.has_blind_import || search.is_named_elsewhere(py, function);
        py.domain.status =
            if may_run { RouteStatus::Conditional } else { RouteStatus::Unreachable };
        run(py, function);
    }
    py.domain.status = RouteStatus::Live;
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

/// The function or method at the top level that holds a place, or else the top level itself.
fn outermost(py: &Engine, place: Place) -> Option<Code> {
    let around = py.scripts.get(place.file)?.functions_around(place.node);
    Some((
        place.file,
        around.filter(|&it| it != FunctionId::MODULE).last().unwrap_or(FunctionId::MODULE),
    ))
}

fn has_run(py: &Engine, function: Code) -> bool {
    py.domain.entered.contains(&function)
        || (function.1 == FunctionId::MODULE && modules::is_loaded(py, function.0))
}

/// What other code calls a function by. For a top level, that is the name of its module.
fn name_of<'p>(py: &Engine<'p>, (file, function): Code) -> Option<&'p str> {
    let path = py.scripts.workspace.path(file);
    let Some(name) = py.scripts.get(file)?.function_name(function) else {
        return Some(paths::stem(path.strip_suffix("/__init__.py").unwrap_or(path)));
    };
    name.strip_suffix(".__init__").unwrap_or(name).rsplit('.').next()
}

/// A factory that needs no arguments is called as a server would. A script may ask it for less.
fn make_app(py: &mut Engine, search: &mut Search, app: Place) {
    let Some(factory) = outermost(py, app) else { return };
    load(py, app.file);
    search.is_wide = !required(py, factory).is_empty();
    search.run_callers(py, factory, MAX_CALLERS);
    search.is_wide = true;
    run(py, factory);
}

/// Finds the code that uses a function or module which has not run.
#[derive(Default)]
struct Search {
    likeliest: Vec<FileId>,
    /// Whether the other files of the tree count.
    is_wide: bool,
    /// Those files with their texts, once they are needed.
    others: Option<Vec<(FileId, String)>>,
    tried: FxHashSet<Code>,
}

impl Search {
    /// The files that may use a name.
    fn files(&mut self, py: &Engine, name: &str) -> Vec<FileId> {
        let workspace = py.scripts.workspace;
        let mut files = self
            .likeliest
            .iter()
            .copied()
            .filter(|&it| {
                py.scripts.get(it).is_some_and(|it| it.names().any(|it| it.ends_with(name)))
            })
            .collect_vec();
        if self.is_wide {
            let others = self.others.get_or_insert_with(|| {
                let others = workspace
                    .lookup()
                    .files_in(Language::Python)
                    .filter(|it| is_app_code(workspace, *it) && !self.likeliest.contains(it));
                others.filter_map(|file| Some((file, workspace.read(file).ok()?))).collect()
            });
            files.extend(
                others
                    .iter()
                    .filter(|(_, text)| text.contains(name))
                    .map(|it| it.0)
                    .take(MAX_USERS),
            );
        }
        files
    }

    /// Runs a function by way of the program that leads to it: a script's top level, its
    /// `__main__` block, or a `main` that a package's manifest names.
    fn run_callers(&mut self, py: &mut Engine, function: Code, depth: u32) {
        let Some(name) =
            name_of(py, function).filter(|_| !has_run(py, function) && self.tried.insert(function))
        else {
            return;
        };
        if function.1 == FunctionId::MODULE {
            return self.run_importers(py, function, name);
        }
        let scripts = py.scripts;
        let files = if name == MAIN || depth == 0 { Vec::new() } else { self.files(py, name) };
        for (file, script) in scripts.among(&files) {
            for call in script.calls().filter(|call| called_name(script, call) == name) {
                match outermost(py, Place { file, node: call.node }) {
                    _ if has_run(py, function) => return,
                    Some((_, FunctionId::MODULE)) => load(py, file),
                    Some(caller) => {
                        self.run_callers(py, caller, depth - 1);
                        // One factory may wrap another.
                        if py.domain.apps.is_empty() && required(py, caller).is_empty() {
                            run(py, caller);
                        }
                    }
                    None => {}
                }
            }
        }
        if name == MAIN || name == "main" {
            run(py, function);
        }
    }

    /// Runs the programs that import a module, or a function of theirs that does.
    fn run_importers(&mut self, py: &mut Engine, module: Code, name: &str) {
        let (scripts, files) = (py.scripts, self.files(py, name));
        for (file, script) in scripts.among(&files).filter(|it| it.0 != module.0) {
            let names_module = |&it: &NodeId| {
                script.string(it).is_some_and(|it| it.rsplit('.').next() == Some(name))
            };
            for call in script
                .calls()
                .filter(|call| is_import(call) && call.arguments.iter().any(names_module))
            {
                match outermost(py, Place { file, node: call.node }) {
                    _ if has_run(py, module) => return,
                    Some((_, FunctionId::MODULE)) if script.mentions(&[MAIN]) => load(py, file),
                    Some(importer) => {
                        _ = py.deeper(Place { file, node: call.node }, |py| {
                            self.run_callers(py, importer, MAX_CALLERS)
                        })
                    }
                    None => {}
                }
            }
        }
    }

    /// Whether code that was not followed may call a function: it is a method, is decorated, or is named elsewhere.
    fn is_named_elsewhere(&mut self, py: &mut Engine, (file, function): Code) -> bool {
        let Some((script, name)) =
            py.scripts.get(file).and_then(|it| Some((it, it.function_name(function)?)))
        else {
            return false;
        };
        let is_plain = py
            .parent(file, script[function].node)
            .is_some_and(|it| matches!(script[it], Node::Assign { .. }));
        let files = self.files(py, name);
        let uses = py.scripts.among(&files).map(|(_, script)| {
            script.nodes().filter(|&(node, _)| script.word(node) == Some(name)).count()
        });
        !is_plain || uses.sum::<usize>() > 1
    }
}

/// Runs a top level, or calls a function, that has not run.
fn run(py: &mut Engine, (file, function): Code) {
    load(py, file);
    let Some(name) = py.scripts.function_name((file, function)) else { return };
    if has_run(py, (file, function)) {
        return;
    }
    let site = py.scripts.place_of((file, function));
    py.apart(|py| {
        let (owner, method) =
            name.split_once('.').map_or((name, None), |(class, method)| (class, Some(method)));
        let mut callee = modules::variable(py, file, owner).unwrap_or_default();
        if let Some(method) = method.filter(|&it| it != "__init__") {
            let initialiser = classes::defined(py, &callee, "__init__").unwrap_or_default();
            let arguments = stand_ins(py, initialiser.function());
            let instance = py.invoke(&Call::new(&callee, None, &[arguments]).at(site));
            callee = py.member(&instance, method);
        }
        let arguments = stand_ins(py, Some((file, function)));
        py.invoke(&Call::new(&callee, None, &[arguments]).at(site))
    });
    py.domain.entered.insert((file, function));
}

/// The parameters of a function that have no default.
fn required<'p>(py: &Engine<'p>, (file, function): Code) -> Vec<&'p str> {
    let Some(script) = py.scripts.get(file) else { return Vec::new() };
    let names = script[script[function].parameters].iter().filter_map(|&it| script.identifier(it));
    names.filter(|name| !name.starts_with('*') && !matches!(*name, "self" | "cls")).collect()
}

/// Keywords for the required parameters. One that is called `app` is given the latest app.
fn stand_ins(py: &mut Engine, function: Option<Code>) -> Value {
    let app = py
        .domain
        .apps
        .iter()
        .rfind(|it| py.domain.routers[it.0].framework != "django")
        .map(|it| it.1.clone());
    let names = function.map(|it| required(py, it)).unwrap_or_default();
    py.object(names.into_iter().map(|name| {
        (
            name.into(),
            app.clone().filter(|_| matches!(name, "app" | "application")).unwrap_or_default(),
        )
    }))
}
