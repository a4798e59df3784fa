//! The functions that a route is given: their names, and where they are.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::{router::Flavour, server::Engine};
use crate::extract::{
    frameworks::routers::location,
    interpret::{Call, MAX_ITEMS, Object, Place, Value},
    lang::script::{FunctionId, Node, NodeId, PropertyKind, Script},
    routes::Handler,
    workspace::FileId,
};

/// How deep lists in lists, and wrappers around wrappers, are followed.
const MAX_NESTING: usize = 8;

/// For each function that a call of the app's own code returned, what it stands for. That is
/// the function that was wrapped, as by `catchErrors(list)`, or else the factory, as in `needs('admin')`.
#[derive(Default)]
pub(super) struct Wrappers(FxHashMap<*const Object, Made>);

struct Made {
    /// Held, so that its address stays its own.
    _function: Value,
    origin: Value,
    is_from_factory: bool,
}

impl Wrappers {
    pub fn call(js: &mut Engine, call: &Call) -> Option<Value> {
        if !call.is_used || call.is_new || call.site.is_none() {
            return None;
        }
        let result = js.perform(call);
        if let Some(made) = result.as_object().filter(|it| it.is_from_open_scope() == Some(false)) {
            let wrapped = call.arguments.iter().rfind(|it| it.function().is_some());
            let origin = wrapped.unwrap_or(call.callee).clone();
            js.domain.wrappers.0.insert(
                Rc::as_ptr(made),
                Made { _function: result.clone(), origin, is_from_factory: wrapped.is_none() },
            );
        }
        Some(result)
    }

    fn is_from_factory(&self, function: &Value) -> bool {
        function
            .as_object()
            .and_then(|it| self.0.get(&Rc::as_ptr(it)))
            .is_some_and(|it| it.is_from_factory)
    }

    fn origin(&self, function: &Value) -> Option<Value> {
        match function {
            Value::Object(made) => Some(self.0.get(&Rc::as_ptr(made))?.origin.clone()),
            Value::External(made) => {
                made.as_call()?.1.iter().rfind(|it| it.function().is_some()).cloned()
            }
            _ => None,
        }
    }
}

/// The values, with the items of each list in its place.
pub(super) fn flattened(js: &mut Engine, values: &[Value]) -> Vec<Value> {
    let mut flat = values.to_vec();
    for _ in 0..MAX_NESTING {
        if !flat.iter().any(Value::is_array) {
            break;
        }
        let mut inner =
            |value: Value| if value.is_array() { js.items(&value) } else { vec![value] };
        flat = flat.into_iter().flat_map(&mut inner).take(MAX_ITEMS).collect();
    }
    flat
}

/// The handler of a route that is registered at `site`.
pub(super) fn handler(js: &mut Engine, function: &Value, site: Place) -> Handler {
    let mut handler = declared(js, function);
    // What a factory makes is not the factory, though it is written there.
    if js.domain.wrappers.is_from_factory(function) {
        handler.name = None;
    }
    // In `exports.list = wrap(() => {})` only the place of use has a name for the function.
    let written = || {
        let script = js.scripts.get(site.file)?;
        let last = *script.call(site.node)?.arguments.last()?;
        script.identifier(last).filter(|_| script.parameter(last).is_none()).map(SmolStr::from)
    };
    if handler.location.is_some() {
        handler.name = handler.name.or_else(written);
    }
    handler
}

/// The names of middleware. The code behind each name is noted for the graph.
pub(super) fn middleware(js: &mut Engine, functions: &[Value]) -> Vec<SmolStr> {
    let mut names = Vec::new();
    for function in functions {
        let handler = declared(js, function);
        let of_package =
            || function.as_external()?.chain().find_map(|it| it.name()).map(SmolStr::from);
        let Some(name) = handler.name.clone().or_else(of_package) else { continue };
        js.domain.routers.note_middleware(&name, handler);
        names.push(name);
    }
    names
}

/// Whether a function of the tree may be given a way to pass the request on.
pub(super) fn takes_next(js: &Engine, function: &Value, flavour: Flavour) -> bool {
    let own = function.function().and_then(|(file, it)| Some((js.scripts.get(file)?, it)));
    let before_next =
        if matches!(flavour, Flavour::Koa | Flavour::KoaRouter | Flavour::Hono) { 1 } else { 2 };
    own.is_some_and(|(script, it)| script[script[it].parameters].len() > before_next)
}

fn declared(js: &mut Engine, function: &Value) -> Handler {
    let origins = std::iter::successors(Some(function.clone()), |it| js.domain.wrappers.origin(it));
    let innermost = origins.take(MAX_NESTING).filter_map(|it| it.function()).last();
    innermost.map(|(file, function)| of_function(js, file, function)).unwrap_or_default()
}

fn of_function(js: &mut Engine, file: FileId, function: FunctionId) -> Handler {
    let Some(script) = js.scripts.get(file) else { return Handler::default() };
    let place = Place { file, node: script[function].node };
    let name = script.function_name(function).filter(|&name| name != "default");
    // `{ handler: () => {} }` is written inline.
    let name = name.filter(|&name| name != "handler" || js.holder(file, function).is_none());
    let name = name.map(|name| match class_of(js, script, file, function) {
        Some(class) => format_smolstr!("{class}.{name}"),
        None => name.into(),
    });
    Handler { name, location: Some(location(js, place)) }
}

/// The name of the class that has a function as a method, or as the value of a field.
fn class_of<'s>(
    js: &mut Engine,
    script: &'s Script,
    file: FileId,
    function: FunctionId,
) -> Option<&'s str> {
    let is_field = |&(_, member): &(NodeId, NodeId)| {
        matches!(script[member], Node::Property { kind: PropertyKind::Field, .. })
    };
    let own = js.holder(file, function);
    let (class, _) = own.or_else(|| js.holder(file, script[function].parent?).filter(is_field))?;
    class_name(js, script, Place { file, node: class })
}

pub(super) fn class_name<'s>(js: &mut Engine, script: &'s Script, class: Place) -> Option<&'s str> {
    let parent = js.parent(class.file, class.node)?;
    match (script[class.node], script[parent]) {
        (Node::Class { .. }, Node::Declare { target, .. }) => script.identifier(target),
        _ => None,
    }
}
