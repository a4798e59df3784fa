//! What the browser and Nuxt offer for building a request.

use super::{
    frontend::Engine,
    spoofing::FROM_FORM,
    url::{APP_ROOT, HOLE, ORIGIN, UNKNOWN, Url},
};
use crate::extract::{
    interpret::{Call, Holes, Value},
    modules::ConfigValue,
};

pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let (first, second) = (call.argument(0), call.argument(1));
    match (callee.root_name(), callee.name()?) {
        ("URL", "URL" | "parse") => Some(engine.each(first, |engine, path| {
            engine.each(second, |engine, base| new_url(engine, call, path, base))
        })),
        ("URL", "toString" | "toJSON") => Some(as_text(engine, call.this?)),
        (class @ ("Request" | "FormData" | "URLSearchParams"), name) if name == class => {
            let object = engine.new_object(call.site, Some(call.callee.clone()));
            if class == "Request" {
                if first.own("url").is_some() {
                    engine.copy_members(&object, first);
                }
                engine.copy_members(&object, second);
                let url = first.own("url").unwrap_or_else(|| as_text(engine, first));
                object.define("url", url);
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
        (_, "useRuntimeConfig") => {
            let app = engine.domain.scripts.modules.nuxt(call.site?.file)?;
            Some(setting(engine, app.layers.first()?.config.get("runtimeConfig"), "NUXT"))
        }
        _ => None,
    }
}

/// The `href` of a `URL` object, as the code has left it. Any other value stays as it is.
pub(super) fn as_text(engine: &mut Engine, value: &Value) -> Value {
    engine.each(value, |engine, url| {
        let Some(path) = url.own("pathname") else { return url.clone() };
        let [origin, search] = ["origin", "search"].map(|name| url.own(name).unwrap_or("".into()));
        engine.each(&path, |engine, path| {
            // A path or a query that is assigned gets its first character if it lacks it.
            let lacks_slash = origin.as_str() != Some("") && !path.spelled(HOLE).starts_with('/');
            let lacks_mark = search.as_str() != Some("") && !search.spelled(HOLE).starts_with('?');
            let (slash, mark) =
                (if lacks_slash { "/" } else { "" }, if lacks_mark { "?" } else { "" });
            engine.joined([origin.clone(), slash.into(), path.clone(), mark.into(), search.clone()])
        })
    })
}

/// `new URL(reference, base)`. Its dots are resolved with those of any other request.
fn new_url(engine: &mut Engine, call: &Call, reference: &Value, base: &Value) -> Value {
    let mut holes = engine.holes();
    let is_absolute = base.is_nullish() || Url::of(engine, reference).is_absolute();
    let reference = spell(engine, &mut holes, reference, is_absolute);
    let (reference, search) =
        reference.split_at(reference.find(['?', '#']).unwrap_or(reference.len()));
    let href = if is_absolute {
        reference.to_owned()
    } else {
        let is_page = is_page(base);
        let base = spell(engine, &mut holes, base, true);
        let (origin, path) = split(base.split(['?', '#']).next().unwrap_or_default());
        match reference {
            // Whatever path an unknown base holds is dropped.
            _ if reference.starts_with('/') && !origin.contains("//") => {
                format!("{APP_ROOT}{reference}")
            }
            _ if reference.starts_with('/') => format!("{origin}{reference}"),
            "" => format!("{origin}{path}"),
            _ if is_page => reference.to_owned(),
            _ => format!("{origin}{}/{reference}", path.rsplit_once('/').map_or("", |it| it.0)),
        }
    };
    let (origin, path) = split(&href);
    let url = engine.new_object(call.site, Some(call.callee.clone()));
    for (name, text) in [
        ("origin", origin),
        ("pathname", if path.is_empty() { "/" } else { path }),
        ("search", search),
    ] {
        url.define(name, holes.decode(text));
    }
    let class = engine.host_global("URL");
    let to_string = engine.member(&class, "toString");
    url.define("href", engine.getter(to_string));
    Value::Object(url)
}

/// Whether a value is the URL of the page itself.
fn is_page(value: &Value) -> bool {
    value.as_external().is_some_and(|it| {
        matches!(
            (it.root_name(), it.name()),
            ("location", Some("location" | "href"))
                | ("document", Some("location" | "href" | "baseURI" | "URL"))
        )
    })
}

/// A value as encoded text. Whatever an absolute URL starts with holds its origin.
fn spell(engine: &mut Engine, holes: &mut Holes, value: &Value, is_absolute: bool) -> String {
    if is_page(value) {
        return format!("{APP_ROOT}/{}", holes.encode(&Value::Unknown));
    }
    let value = as_text(engine, value);
    let text = holes.encode(&value);
    match text.strip_prefix(Holes::is_hole) {
        Some(rest)
            if is_absolute && !rest.is_empty() && Url::of(engine, &value).0.starts_with(HOLE) =>
        {
            format!("{ORIGIN}{rest}")
        }
        _ => text,
    }
}

/// The origin and the path.
fn split(url: &str) -> (&str, &str) {
    let host = url.find("//").map(|slashes| slashes + 2);
    let has_origin =
        host.is_some() || url.starts_with(|it| UNKNOWN.contains(&it) || Holes::is_hole(it));
    let host = host.unwrap_or(0);
    url.split_at(if has_origin {
        url[host..].find('/').map_or(url.len(), |it| host + it)
    } else {
        0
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
        _ => {
            let process = engine.host_global("process");
            let variables = engine.member(&process, "env");
            engine.member(&variables, key)
        }
    }
}
