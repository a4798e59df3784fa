//! Imports, and the namespace of each module.

use std::rc::Rc;

use itertools::Itertools;
use smol_str::SmolStr;

use super::{Host, classes, lists, own, raise, write};
use crate::extract::{
    interpret::{Evaluator, Object, Resolved, Root, Value, native, parts},
    workspace::{FileId, paths},
};

/// A package without `__init__.py`. Its parts are its importer, its specifier and its path.
pub(super) const FOLDER: &str = "folder";
/// An import that has not run. Its parts are the module and the name.
const POSTPONED: &str = "postponed";

pub(super) fn namespace(py: &mut Evaluator<impl Host>, file: FileId) -> Rc<Object> {
    if let Some(namespace) = py.dialect.namespaces.get(&file) {
        return namespace.clone();
    }
    let namespace = py.new_object(None, None);
    py.dialect.namespaces.insert(file, namespace.clone());
    namespace
}

/// Whether a file's top level has run, or is running.
pub fn is_loaded(py: &Evaluator<impl Host>, file: FileId) -> bool {
    py.dialect.namespaces.contains_key(&file)
}

/// The `__init__.py` of each package around a file, innermost first.
fn packages(py: &Evaluator<impl Host>, file: FileId) -> Vec<FileId> {
    if py.dialect.prelude.holds(file) {
        return Vec::new();
    }
    let workspace = py.scripts.workspace;
    paths::ancestors(workspace.path(file))
        .map_while(|it| workspace.find_in(it, "__init__.py"))
        .collect()
}

/// Runs a file's top level, after those of its packages.
pub fn load(py: &mut Evaluator<impl Host>, file: FileId) {
    if is_loaded(py, file) {
        return;
    }
    let raised = py.dialect.raised.take();
    for file in packages(py, file).into_iter().rev().chain([file]) {
        namespace(py, file);
        py.load(file);
    }
    py.dialect.raised = raised;
}

/// A variable of a module, as far as that has run.
pub fn variable(py: &mut Evaluator<impl Host>, file: FileId, name: &str) -> Option<Value> {
    let namespace = namespace(py, file);
    let Some(value) = own(&namespace, name) else { return implied_variable(py, file, name) };
    if !value.alternatives().any(|it| parts(it, POSTPONED).is_some()) {
        return Some(value);
    }
    // A name that two modules import from each other is not known.
    namespace.define(name, Value::Unknown);
    let value = imported(py, &value);
    namespace.define(name, value.clone());
    Some(value)
}

fn implied_variable(py: &mut Evaluator<impl Host>, file: FileId, name: &str) -> Option<Value> {
    if !name.starts_with("__") || py.dialect.prelude.holds(file) {
        return None;
    }
    let workspace = py.scripts.workspace;
    let path = workspace.path(file);
    let packages = packages(py, file);
    let folders =
        packages.iter().rev().map(|&it| paths::file_name(paths::parent(workspace.path(it))));
    let package = folders.filter(|it| !it.is_empty()).join(".");
    let text = match (name, paths::stem(path)) {
        ("__file__", _) => format!("/{path}"),
        ("__path__", "__init__") => {
            return Some(py.array(vec![format!("/{}", paths::parent(path)).as_str().into()]));
        }
        ("__package__", _) if package.is_empty() => {
            paths::file_name(paths::parent(path)).to_owned()
        }
        ("__package__", _) | ("__name__", "__init__") => package,
        ("__name__", stem) => format!("{package}.{stem}").trim_start_matches('.').to_owned(),
        _ => return None,
    };
    Some(text.as_str().into())
}

pub(super) fn names(py: &mut Evaluator<impl Host>, file: FileId) -> Vec<SmolStr> {
    load(py, file);
    namespace(py, file).own_entries().into_iter().map(|(name, _)| name).collect()
}

/// A variable of a module, or else its submodule.
pub(super) fn member(py: &mut Evaluator<impl Host>, file: FileId, name: &str) -> Option<Value> {
    load(py, file);
    let is_package = !py.dialect.prelude.holds(file)
        && paths::stem(py.scripts.workspace.path(file)) == "__init__";
    let submodule = |py: &mut _| is_package.then(|| find(py, file, &format!(".{name}"))).flatten();
    let value = variable(py, file, name);
    value
        .clone()
        .filter(|it| !matches!(it, Value::Unknown))
        .or_else(|| submodule(py))
        .or(value)
        .or_else(|| {
            let fallback = variable(py, file, "__getattr__")?;
            Some(py.call(&fallback, &[name.into()]))
        })
}

pub(super) fn folder_member(
    py: &mut Evaluator<impl Host>,
    folder: &[Value],
    name: &str,
) -> Option<Value> {
    let [Value::Module(from), Value::String(specifier), path] = folder else { return None };
    match name {
        "__name__" | "__package__" => Some(folder[1].clone()),
        "__path__" => Some(py.array(vec![path.clone()])),
        _ => find(py, *from, &below(specifier, name)),
    }
}

fn below(specifier: &str, name: &str) -> String {
    [specifier, if specifier.ends_with('.') { "" } else { "." }, name].concat()
}

/// The module that a specifier names, which does not run yet.
fn find(py: &mut Evaluator<impl Host>, from: FileId, specifier: &str) -> Option<Value> {
    let resolver = py.scripts.modules;
    let is_model = py.dialect.prelude.holds(from);
    match if is_model {
        Resolved::Package(specifier.into())
    } else {
        resolver.resolve(from, specifier)
    } {
        Resolved::File(file) => Some(Value::Module(file)),
        Resolved::Package(name) => {
            let (workspace, path) = (py.scripts.workspace, name.replace('.', "/"));
            let mut places = py
                .dialect
                .roots
                .iter()
                .filter(|_| !is_model)
                .cartesian_product(["/__init__.py", ".py"]);
            let added =
                places.find_map(|(root, end)| workspace.find_in(root, &[&path, end].concat()));
            Some(added.map_or_else(|| py.external(Root::Package(name)), Value::Module))
        }
        Resolved::Missing => {
            let (path, _) = resolver.folder(from, specifier, false).pop()?;
            let parts =
                vec![Value::Module(from), specifier.into(), format!("/{path}").as_str().into()];
            Some(native(py, FOLDER, parts, None))
        }
    }
}

/// Runs a module that is imported, unless that can wait.
fn start(py: &mut Evaluator<impl Host>, module: &Value, is_urgent: bool) {
    let &Value::Module(file) = module else { return };
    if is_loaded(py, file) {
        return;
    }
    if py.dialect.is_lazy && !is_urgent && !py.dialect.eager.contains(&file) {
        return;
    }
    // What a package imports is a part of it.
    if paths::stem(py.scripts.workspace.path(file)) == "__init__" {
        py.dialect.eager.insert(file);
    }
    let uncertain = u32::from(py.is_uncertain());
    py.dialect.uncertain_imports += uncertain;
    load(py, file);
    py.dialect.uncertain_imports -= uncertain;
}

/// `importlib.import_module`, which gives `None` for a module that is not there.
pub fn import_now(py: &mut Evaluator<impl Host>, from: FileId, specifier: &str) -> Option<Value> {
    find(py, from, specifier).inspect(|module| start(py, module, true))
}

/// `import whole`, which binds the module `bound`.
pub(super) fn import(
    py: &mut Evaluator<impl Host>,
    from: FileId,
    whole: &str,
    bound: &str,
) -> Value {
    let Some(module) = find(py, from, whole) else { return raise(py, "ImportError") };
    start(py, &module, py.dialect.eager.contains(&from));
    if whole == bound { module } else { find(py, from, bound).unwrap_or_default() }
}

pub(super) fn import_name(
    py: &mut Evaluator<impl Host>,
    from: FileId,
    specifier: &str,
    name: &str,
) -> Value {
    let Some(module) = find(py, from, specifier) else { return raise(py, "ImportError") };
    start(py, &module, false);
    let is_module = |it: &Value| matches!(it, Value::Module(file) if paths::stem(py.scripts.workspace.path(*file)) != "__init__");
    if module.as_external().is_none()
        && !is_module(&module)
        && let Some(inner) = find(py, from, &below(specifier, name))
    {
        start(py, &inner, py.dialect.eager.contains(&from));
    }
    let postponed = |py: &mut _| native(py, POSTPONED, vec![module.clone(), name.into()], None);
    match &module {
        &Value::Module(file) if !is_loaded(py, file) => postponed(py),
        &Value::Module(file) if let Some(value) = own(&namespace(py, file), name) => value,
        Value::Module(_) => classes::attribute(py, &module, name).unwrap_or_else(|| {
            raise(py, "ImportError");
            postponed(py)
        }),
        // A model is lowered only once a name of it is used.
        Value::External(_) => postponed(py),
        _ => classes::attribute(py, &module, name).unwrap_or_else(|| raise(py, "ImportError")),
    }
}

pub(super) fn import_all(py: &mut Evaluator<impl Host>, from: FileId, specifier: &str) {
    let sources = match import_now(py, from, specifier) {
        Some(Value::Module(file)) => vec![file],
        Some(Value::External(_)) => py.dialect.prelude.modelling(specifier),
        Some(_) => Vec::new(),
        None => return drop(raise(py, "ImportError")),
    };
    let target = Value::Object(namespace(py, from));
    for file in sources {
        let public =
            names(py, file).into_iter().filter(|name| !name.starts_with('_')).collect_vec();
        let listed = variable(py, file, "__all__").map(|all| lists::items(py, &all));
        let listed =
            listed.and_then(|all| all.iter().map(Value::as_key).collect::<Option<Vec<_>>>());
        let source = namespace(py, file);
        for name in listed.unwrap_or(public) {
            if let Some(value) = own(&source, &name).or_else(|| member(py, file, &name)) {
                write(py, &target, &name, value);
            }
        }
    }
}

/// What an import bound, once it has run.
pub(super) fn imported(py: &mut Evaluator<impl Host>, value: &Value) -> Value {
    py.each(value, |py, value| match parts(value, POSTPONED) {
        Some([module, Value::String(name)]) => {
            classes::attribute(py, module, name).unwrap_or_default()
        }
        _ => value.clone(),
    })
}

/// Whether there is a file or a folder at a path below the tree's root.
pub(super) fn is_in_tree(py: &Evaluator<impl Host>, path: &str) -> bool {
    let path = paths::join("", path.trim_start_matches('/')).filter(|it| !it.is_empty());
    path.is_some_and(|path| py.scripts.workspace.lookup().exists(&path))
}

/// The names in a folder of the tree, each with whether it is a folder. The tree's root is `/`.
pub(super) fn list_folder(py: &mut Evaluator<impl Host>, path: &str) -> Option<Value> {
    let workspace = py.scripts.workspace;
    let folder =
        paths::join("", path.trim_start_matches('/')).filter(|it| workspace.is_folder(it))?;
    let inside = workspace
        .files_under(&folder)
        .filter_map(|file| paths::below(&folder, workspace.path(file)));
    py.spend(workspace.files_under(&folder).len() / 16);
    let entries = inside
        .map(|rest| rest.split_once('/').map_or((rest, false), |(name, _)| (name, true)))
        .dedup();
    let entries = entries
        .map(|(name, is_folder)| py.array(vec![name.into(), Value::Bool(is_folder)]))
        .collect();
    Some(py.array(entries))
}
