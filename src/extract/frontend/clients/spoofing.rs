//! The `_method` by which a POST asks Laravel for the route of another verb.

use super::{
    frontend::Engine,
    requests::{Written, option},
};
use crate::extract::{
    interpret::{Call, Part, Place, Value},
    lang::script::{Node, NodeId, Script},
};

/// The field, and the header as it is commonly spelled.
const KEYS: [&str; 4] =
    ["_method", "X-HTTP-Method-Override", "X-Http-Method-Override", "x-http-method-override"];
/// The member that marks a `FormData` which was filled from a form. No code can spell it.
pub(super) const FROM_FORM: &str = "\0form";
/// How far back from a call its function is searched.
const MAX_NODES_BEFORE: usize = 1_000;

/// Undefined if the request sends none.
pub(super) fn method(
    engine: &mut Engine,
    call: &Call,
    options: &Value,
    written: &Written,
) -> Value {
    let is_post = |it: &Value| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case("post"));
    let found = held(engine, options, &written.bodies).or_else(|| {
        written.method.as_ref().is_none_or(|it| it.alternatives().any(is_post)).then_some(())?;
        engine.sites_from(call.site).find_map(|site| written_before(engine, site))
    });
    found.unwrap_or(Value::Undefined)
}

/// Whether the body holds the fields of a form on the page, which may include a `_method`.
pub(super) fn may_be_hidden(options: &Value, written: &Written) -> bool {
    let is_serialized = |it: &Value| {
        it.as_external().is_some_and(|it| {
            it.result_of("serialize").or(it.result_of("serializeArray")).is_some()
        })
    };
    let is_form = |body: &Value| {
        body.own(FROM_FORM).is_some()
            || body.parts(None).any(|part| matches!(part, Part::Hole(it, _) if is_serialized(&it)))
    };
    let given = ["data", "body"].map(|name| options.own(name));
    written.bodies.iter().chain(given.iter().flatten()).flat_map(Value::alternatives).any(is_form)
}

/// The one that the bodies or the options are known to hold.
fn held(engine: &mut Engine, options: &Value, bodies: &[Value]) -> Option<Value> {
    let parts = ["data", "body", "json", "params", "query", "headers"]
        .map(|name| option(engine, &[options], &[name]));
    let mut holders = bodies.iter().chain(parts.iter().flatten()).flat_map(Value::alternatives);
    holders.find_map(|holder| match holder {
        Value::External(text) if let Some([fields, ..]) = text.result_of("stringify") => {
            option(engine, &[fields], &["_method"])
        }
        Value::External(form) => form.assigned("_method"),
        Value::Object(_) => option(engine, &[holder], &KEYS),
        text => text.parts(None).find_map(|part| match part {
            Part::Literal(pairs) => Some(pairs.split_once("_method=")?.1.split('&').next()?.into()),
            Part::Hole(..) => None,
        }),
    })
}

/// The one that a call's function puts into an argument whose value is not known, such as a parameter.
fn written_before(engine: &Engine, site: Place) -> Option<Value> {
    let script = engine.scripts.get(site.file)?;
    let Node::Call { callee, .. } = script[site.node] else { return None };
    let function = &script[script.function_of(site.node)];
    let arguments = || callee.until(site.node).skip(1);
    let is_sent = |holder| {
        let name = script.identifier(holder);
        name.is_some() && arguments().any(|it| script.identifier(it) == name)
    };
    function.first_node.until(site.node).rev().take(MAX_NODES_BEFORE).find_map(|node| {
        let (holder, value) = setting(script, node)?;
        let verb = script.string(value).filter(|_| holder.map_or(node > callee, is_sent))?.into();
        let is_certain =
            matches!(script[function.body], Node::Block(body) if script[body].contains(&node));
        Some(if is_certain { verb } else { Value::any_of([verb, Value::Undefined]) })
    })
}

/// What a node gives a `_method` to, unless that is an object literal, and the value.
fn setting(script: &Script, node: NodeId) -> Option<(Option<NodeId>, NodeId)> {
    let is_key = |key| script.string(key) == Some("_method");
    match script[node] {
        Node::Property { key, value, .. } if is_key(key) => Some((None, value)),
        Node::Assign { target, value } => match script[target] {
            Node::Member { object, name } if &script[name] == "_method" => {
                Some((Some(object), value))
            }
            Node::Index { object, key } if is_key(key) => Some((Some(object), value)),
            _ => None,
        },
        Node::Call { callee, arguments } => match (script[callee], &script[arguments]) {
            (Node::Member { object, .. }, &[key, value]) if is_key(key) => {
                Some((Some(object), value))
            }
            _ => None,
        },
        _ => None,
    }
}
