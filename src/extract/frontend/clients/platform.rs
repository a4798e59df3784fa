//! What the browser and Nuxt offer for building a request.

use super::{
    frontend::Engine,
    libraries,
    spoofing::FROM_FORM,
    url::{APP_ROOT, UNKNOWN, Url},
};
use crate::extract::{
    interpret::{Call, External, Value},
    modules::ConfigValue,
};

pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let (first, second) = (call.argument(0), call.argument(1));
    match (callee.root_name(), callee.name()?) {
        ("URL", "URL") => Some(engine.each(first, |engine, path| {
            engine.each(second, |engine, base| new_url(engine, call, path, base))
        })),
        ("URL", "toString" | "toJSON") => Some(Url::of(engine, call.this?).0.as_str().into()),
        (class @ ("Request" | "FormData" | "URLSearchParams"), name) if name == class => {
            let object = engine.new_object(call.site, Some(call.callee.clone()));
            if class == "Request" {
                engine.copy_members(&object, second);
                object.define("url", first.clone());
            } else if first.as_object().is_some() {
                engine.copy_members(&object, first);
            } else if class == "FormData" && !first.is_nullish() {
                object.define(FROM_FORM, Value::Bool(true));
            }
            Some(Value::Object(object))
        }
        ("FormData" | "URLSearchParams", "append" | "set") if first.as_str() == Some("_method") => {
            engine.assign(call.this?, "_method", second.clone(), call.site?);
            Some(Value::Undefined)
        }
        ("Map", "set") if second.as_external().is_some_and(libraries::is_client) => {
            engine.assign(call.this?, &map_member(first), second.clone(), call.site?);
            None
        }
        ("Map", "get") => Some(stored_client(engine, callee.owner()?, first).unwrap_or_default()),
        (_, "useRuntimeConfig") => {
            let app = engine.domain.scripts.modules.nuxt(call.site?.file)?;
            Some(setting(engine, app.layers.first()?.config.get("runtimeConfig"), "NUXT"))
        }
        _ => None,
    }
}

/// The member of a `Map` that stands for its entry under a key.
fn map_member(key: &Value) -> String {
    format!("[{}]", key.as_str().unwrap_or_default())
}

/// What a `Map` was made with under a key, or a client that was put into it.
fn stored_client(engine: &mut Engine, map: &External, key: &Value) -> Option<Value> {
    let pairs = engine.items(map.as_call()?.1.first().unwrap_or(&Value::Undefined));
    let pairs: Vec<Vec<Value>> = pairs.iter().map(|pair| engine.items(pair)).collect();
    let given = pairs
        .into_iter()
        .find(|pair| key.is_text() && pair.first().is_some_and(|it| it.is_same(key)));
    let set =
        || map.assigned(&map_member(key)).or_else(|| map.assigned(&map_member(&Value::Unknown)));
    given.and_then(|mut pair| pair.pop()).or_else(set)
}

/// `new URL(path, base)`.
fn new_url(engine: &mut Engine, call: &Call, path: &Value, base: &Value) -> Value {
    let (path, Url(base_text, _)) = (Url::of(engine, path), Url::of(engine, base));
    let is_page = base.as_external().is_some_and(|it| it.root_name() == "location");
    let href = if path.is_absolute() || base.is_nullish() {
        path.0
    } else if is_page || path.0.starts_with('/') && !base_text.contains("//") {
        format!("{APP_ROOT}/{}", path.0.trim_start_matches('/'))
    } else {
        let (origin, folder) = split(&base_text);
        let folder = if path.0.starts_with('/') {
            ""
        } else {
            folder.rsplit_once('/').map_or("", |it| it.0)
        };
        Url::new(path.0).under(&Url::new(format!("{origin}{folder}"))).0
    };
    let (origin, pathname) = split(href.split('?').next().unwrap_or_default());
    let url = engine.new_object(call.site, Some(call.callee.clone()));
    for (name, text) in
        [("origin", origin), ("pathname", pathname), ("href", &href), ("search", "?")]
    {
        url.define(name, text.into());
    }
    Value::Object(url)
}

/// The origin and the path.
fn split(url: &str) -> (&str, &str) {
    let host = url.find("//").map_or(0, |slashes| slashes + 2);
    let is_marked = url.starts_with(UNKNOWN) && host == 0;
    url.split_at(if is_marked {
        1
    } else {
        url[host..].find('/').map_or(url.len(), |it| host + it)
    })
}

/// A part of Nuxt's runtime config, which the variable called `key` overrides.
pub(super) fn setting(engine: &mut Engine, value: &ConfigValue, key: &str) -> Value {
    match (engine.scripts.env.get(key), value) {
        (Some(given), _) => given.as_str().into(),
        (_, ConfigValue::String(text)) if !text.is_empty() => text.as_str().into(),
        (_, ConfigValue::Object(entries)) => {
            let object = engine.new_object(None, Some(Value::Unknown));
            for (name, value) in entries {
                let key = format!("{key}_{}", heck::AsShoutySnakeCase(name));
                object.define(name.clone(), setting(engine, value, &key));
            }
            Value::Object(object)
        }
        _ => Value::Unknown,
    }
}
