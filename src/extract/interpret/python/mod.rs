//! The dialect of Python: its modules, classes, containers and built-ins.
//!
//! Something that may be absent, such as an item that only one branch appends, is one of itself and
//! `Undefined`. What is easier said in Python, the standard library above all, is in a [`Prelude`].

mod builtins;
mod calls;
pub mod classes;
pub mod dicts;
mod intrinsics;
pub mod lists;
pub mod modules;
mod prelude;
pub mod settings;
mod strings;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Call, Dialect, Domain, Evaluator, Object, Place, Root, Value};
use crate::extract::{interpret::Code, workspace::FileId};

pub use self::{
    calls::{Arguments, WRAPPED},
    prelude::{HOST, Prelude, PreludeFile, dotted_name},
};

/// A domain of Python.
pub trait Host: Domain<Dialect = Python> {}

impl<D: Domain<Dialect = Python>> Host for D {}

#[derive(Default)]
pub struct Python {
    pub prelude: Prelude,
    /// Whether a module only runs once a name of it is read, which saves loading most of an app.
    pub is_lazy: bool,
    /// The files whose top level matters in itself, and that run when they are imported even so.
    pub eager: FxHashSet<FileId>,

    /// Where an import that no file of the tree asks for is resolved from.
    pub importer: Option<FileId>,
    /// How many of the imports under way are behind a condition.
    pub uncertain_imports: u32,
    /// Whether a module was imported by a name that is not known.
    pub has_blind_import: bool,
    /// The folders of the tree that the code adds to `sys.path`.
    roots: Vec<String>,
    namespaces: FxHashMap<FileId, Rc<Object>>,
    /// The error that was raised, and how many calls of the tree's functions were under way.
    raised: Option<(&'static str, usize)>,
    /// Emptied at the end, since they may hold one another.
    instances: Vec<Rc<Object>>,
}

impl Drop for Python {
    fn drop(&mut self) {
        self.instances.iter().chain(self.namespaces.values()).for_each(|it| it.clear());
    }
}

impl<D: Domain<Dialect = Self>> Dialect<D> for Python {
    type File = ();

    const CONSTRUCTOR: &str = "__init__";
    const MERGES: bool = true;

    fn export(py: &mut Evaluator<D>, file: FileId, name: &str) -> Value {
        classes::attribute_or_error(py, &Value::Module(file), name)
    }

    fn export_names(py: &mut Evaluator<D>, file: FileId) -> Vec<SmolStr> {
        modules::names(py, file)
    }

    fn global(py: &mut Evaluator<D>, file: FileId, name: &str) -> Value {
        let found =
            modules::variable(py, file, name).or_else(|| prelude::member(py, "builtins", name));
        found.unwrap_or_else(|| py.external(Root::Global(name.into())))
    }

    fn assign_undeclared(py: &mut Evaluator<D>, name: &str, value: Value, target: Place) {
        let namespace = modules::namespace(py, target.file);
        py.assign(&Value::Object(namespace), name, value, target);
    }

    fn method(py: &mut Evaluator<D>, receiver: &Value, call: &Call) -> Option<Value> {
        match (receiver, call.name?) {
            (Value::Undefined, name) => {
                Some(name.parse().map_or(Value::Undefined, |it| intrinsics::apply(py, it, call)))
            }
            (_, name) => calls::builtin_method(py, receiver, name, call),
        }
    }

    fn call(py: &mut Evaluator<D>, call: &Call) -> Option<Value> {
        calls::call(py, call)
    }

    fn arguments(py: &mut Evaluator<D>, function: Code, call: &Call) -> Box<[Value]> {
        calls::by_parameter(py, function, call)
    }

    fn member(py: &mut Evaluator<D>, object: &Value, name: &str, _: &Value) -> Option<Value> {
        Some(classes::attribute_or_error(py, object, name))
    }

    fn truth(value: &Value) -> Option<bool> {
        match value {
            _ if settings::is_setting(value) => None,
            Value::Object(list) if list.is_array() => {
                (list.len() > 0 || !list.is_open()).then_some(list.len() > 0)
            }
            _ if dicts::is_dict(value) => dicts::truth(value),
            _ => value.truth(),
        }
    }

    fn usual_truth(value: &Value) -> Option<bool> {
        <Self as Dialect<D>>::truth(settings::default_of(value)?)
    }

    fn merge(py: &mut Evaluator<D>, usual: &[Value], unusual: &[Value]) -> Option<Value> {
        lists::merge(py, usual, unusual).or_else(|| settings::merge(py, usual, unusual))
    }
}

/// Whether nothing is known of a value but, at most, the package that it comes from.
pub fn is_opaque(value: &Value) -> bool {
    matches!(value, Value::Unknown | Value::External(_))
}

/// The alternatives of a value, if it is there at all.
pub fn present(value: &Value) -> impl Iterator<Item = &Value> {
    value.alternatives().filter(|it| !matches!(it, Value::Undefined))
}

/// An own member that is there.
fn own(object: &Object, name: &str) -> Option<Value> {
    object.own(name).filter(|it| !matches!(it, Value::Undefined))
}

/// Sets an own member, so that a branch that is not taken undoes it.
fn write(py: &mut Evaluator<impl Host>, object: &Value, name: &str, value: Value) {
    py.assign(object, name, value, Place { file: FileId(0), node: Default::default() });
}

fn calls_under_way(py: &Evaluator<impl Host>) -> usize {
    py.frames().iter().filter(|frame| !py.dialect.prelude.holds(frame.function().0)).count()
}

/// Notes an error for a `try` in the present function of the tree. Other code goes on.
fn raise(py: &mut Evaluator<impl Host>, error: &'static str) -> Value {
    let depth = calls_under_way(py);
    if py.dialect.raised.is_none_or(|(_, earlier)| earlier >= depth) {
        py.dialect.raised = Some((error, depth));
    }
    Value::Unknown
}

/// The innermost call under way that is written in the tree.
pub fn site_in_tree(py: &Evaluator<impl Host>, call: &Call) -> Option<Place> {
    py.sites_from(call.site).find(|site| !py.dialect.prelude.holds(site.file))
}
