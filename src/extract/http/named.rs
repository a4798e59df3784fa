//! URLs that are asked for by the name of their route, as with Ziggy's `route('users.show', id)`.

use super::{
    frontend::Engine,
    packages,
    url::{APP_ROOT, HOLE, MISSING_NAME, Url},
};
use crate::extract::scripts::{Call, Value};

pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    let is_ziggy = call.callee.as_external().is_some_and(|it| {
        it.root_name().contains("ziggy")
            && it.name().is_none_or(|name| name == "route" || name.contains("ziggy"))
    });
    if !is_ziggy && !matches!(call.name, Some("route" | "$route")) || call.arguments.is_empty() {
        return None;
    }
    let routes = engine.domain.routes;
    let is_known = |name: &Value| name.as_str().is_some_and(|name| routes.named(name).is_some());
    // A helper of the app's own is believed, unless it looks the name up in data that is not there.
    if call.callee.as_object().is_some() {
        let result = engine.perform(call);
        let is_url = |it: &Value| it.is_text() && Url::of(engine, it).is_anchored();
        if result.alternatives().any(is_url) || !call.argument(0).alternatives().any(is_known) {
            return Some(result);
        }
    }
    Some(engine.each(call.argument(0), |engine, name| {
        let Some(name) = name.as_str() else { return Value::Unknown };
        let uri = routes.named(name).map(|route| route.uri.as_str());
        match uri.or_else(|| packages::named(routes, name)) {
            Some(uri) => fill(engine, uri, call),
            None if name.contains('/') => Value::Unknown,
            None => format!("{MISSING_NAME}{name}").as_str().into(),
        }
    }))
}

/// An optional parameter that is not given is left out.
fn fill(engine: &mut Engine, uri: &str, call: &Call) -> Value {
    let is_absolute = call.argument(2).truth() != Some(false) || call.arguments.len() < 3;
    let mut url = if is_absolute { format!("{APP_ROOT}/") } else { "/".to_owned() };
    let mut pieces = uri.split('{');
    url.push_str(pieces.next().unwrap_or_default());
    for (index, piece) in pieces.enumerate() {
        let (parameter, text) = piece.split_once('}').unwrap_or(("", piece));
        let given = match (call.argument(1), parameter.strip_suffix('?')) {
            (_, None | Some("")) => Value::Unknown,
            (list @ Value::Object(it), _) if it.is_array() => {
                engine.member(list, &index.to_string())
            }
            (object @ Value::Object(_), Some(name)) => engine.member(object, name),
            (Value::Unknown, _) => Value::Unknown,
            (only, _) => {
                if index == 0 {
                    only.clone()
                } else {
                    Value::Undefined
                }
            }
        };
        url.extend((!given.is_nullish()).then_some(HOLE));
        url.push_str(text);
    }
    url.as_str().into()
}
