//! URLs that are asked for by the name of their route, as with Ziggy's `route('users.show', id)`.

use itertools::Itertools;

use super::{
    frontend::{Engine, backends},
    libraries::VERBS,
    url::{APP_ROOT, HOLE, MISSING_NAME, Url},
};
use crate::extract::{
    interpret::{Call, External, Value},
    lang::page::helpers,
    routes::{Part, Pattern, Route},
};

pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    configured(engine, call)
        .or_else(|| blade(engine, call))
        .or_else(|| wayfinder(engine, call))
        .or_else(|| ziggy(engine, call))
}

/// A helper that `.assay/http.jsonc` gives a base, which it puts before its argument.
fn configured(engine: &mut Engine, call: &Call) -> Option<Value> {
    let base = Url::new(engine.domain.config.bases.get(call.name?)?);
    Some(engine.each(call.argument(0), |engine, path| match path {
        _ if path.is_nullish() => base.0.as_str().into(),
        _ => {
            let slash = if path.spelled(HOLE).starts_with('/') { "" } else { "/" };
            let start = format!("{}{slash}", base.0.trim_end_matches('/'));
            engine.joined([start.as_str().into(), path.clone()])
        }
    }))
}

/// Laravel's own helpers, in the echoes of a Blade view.
fn blade(engine: &mut Engine, call: &Call) -> Option<Value> {
    let (first, parameters) = (call.argument(0), call.argument(1));
    Some(match call.name? {
        helpers::ROUTE => {
            engine.each(first, |engine, name| by_name(engine, call, name, parameters, true))
        }
        helpers::ACTION => {
            let wanted = first.as_str().unwrap_or_default();
            let is_wanted = |own: &str| {
                let own = own.trim_end_matches("@__invoke").strip_suffix(wanted);
                own.is_some_and(|namespace| namespace.is_empty() || namespace.ends_with('\\'))
            };
            let route = backends(engine, call)
                .routes()
                .find(|it| it.status.serves() && it.handler.name.as_deref().is_some_and(is_wanted));
            route.map_or(Value::Unknown, |route| fill(engine, route, parameters, true))
        }
        helpers::URL => engine.each(first, |engine, path| {
            let url = Url::of(engine, path);
            let path = url.0.trim_matches('/');
            match path {
                _ if url.is_absolute() => url.0.as_str().into(),
                "" => APP_ROOT.to_string().as_str().into(),
                _ if !url.is_anchored() => Value::Unknown,
                _ => format!("{APP_ROOT}/{path}").as_str().into(),
            }
        }),
        _ => return None,
    })
}

/// Whether a specifier names a module that Wayfinder writes, and that is seldom committed.
pub(super) fn is_generated(specifier: &str) -> bool {
    specifier.starts_with(['@', '.', '~'])
        && specifier.split('/').any(|it| matches!(it, "routes" | "actions"))
}

/// `show(id)`, `show.url(id)` and `show.form(id)`, from `@/routes/users` or from the module of a controller.
fn wayfinder(engine: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let specifier = callee.package().filter(|it| is_generated(it))?;
    let members: Vec<&str> =
        callee.chain().filter(|it| it.from.is_some()).map(External::name).collect::<Option<_>>()?;
    let mut path = specifier.split('/').skip_while(|it| !matches!(*it, "routes" | "actions"));
    let is_named = path.next()? == "routes";
    let words: Vec<&str> =
        path.filter(|it| *it != "index").chain(members.into_iter().rev()).collect();
    let plain = |words: &mut dyn Iterator<Item = &str>| -> String {
        words
            .flat_map(|it| it.trim_end_matches("Method").chars())
            .filter(|it| it.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect()
    };
    let routes = backends(engine, call);
    let find = |words: &[&str]| {
        let wanted = plain(&mut words.iter().copied());
        routes.routes().filter(|route| route.status.serves()).find(|route| {
            let own = if is_named { route.name.as_deref() } else { route.handler.name.as_deref() };
            own.is_some_and(|own| {
                plain(&mut std::iter::once(own.trim_end_matches("@__invoke"))) == wanted
            })
        })
    };
    let (route, variant) = find(&words).map(|route| (route, "")).or_else(|| {
        let (last, rest) = words.split_last()?;
        Some((find(rest)?, *last))
    })?;
    let url = fill(engine, route, call.argument(0), false);
    let method = if VERBS.contains(&variant) { variant } else { route.methods.first()? };
    let key = if variant == "form" { "action" } else { "url" };
    Some(if variant == "url" {
        url
    } else {
        engine.object([(key.into(), url), ("method".into(), method.into())])
    })
}

fn ziggy(engine: &mut Engine, call: &Call) -> Option<Value> {
    let is_ziggy = call.callee.as_external().is_some_and(|it| {
        it.root_name().contains("ziggy")
            && it.name().is_none_or(|name| name == "route" || name.contains("ziggy"))
    });
    if (!is_ziggy && !matches!(call.name, Some("route" | "$route"))) || call.arguments.is_empty() {
        return None;
    }
    let routes = backends(engine, call);
    if !routes.0.is_empty() && routes.0.iter().all(|backend| backend.framework != "laravel") {
        return None;
    }
    let is_known = |name: &Value| {
        name.as_str()
            .and_then(|name| routes.named(name))
            .is_some_and(|route| route.package.is_none())
    };
    // A helper of the app's own is believed, unless it looks the name up in data that is not there.
    if call.callee.as_object().is_some() {
        let result = engine.perform(call);
        let is_url = |it: &Value| it.is_text() && Url::of(engine, it).is_anchored();
        if result.alternatives().any(is_url) || !call.argument(0).alternatives().any(is_known) {
            return Some(result);
        }
    }
    let is_absolute = !matches!(call.argument(2), Value::Bool(false));
    Some(engine.each(call.argument(0), |engine, name| {
        by_name(engine, call, name, call.argument(1), is_absolute)
    }))
}

fn by_name(
    engine: &mut Engine,
    call: &Call,
    name: &Value,
    parameters: &Value,
    is_absolute: bool,
) -> Value {
    let Some(name) = name.as_str() else { return Value::Unknown };
    match backends(engine, call).named(name) {
        Some(route) => fill(engine, route, parameters, is_absolute),
        None if name.contains('/') => Value::Unknown,
        None => format!("{MISSING_NAME}{name}").as_str().into(),
    }
}

/// An optional parameter that is not given is left out, as is one that a view leaves blank.
fn fill(engine: &mut Engine, route: &Route, parameters: &Value, is_absolute: bool) -> Value {
    let mut count = 0;
    let host = route.host.as_ref().map(|host| filled(engine, host, parameters, &mut count));
    let path = filled(engine, &route.pattern, parameters, &mut count);
    let path = path.split('/').filter(|segment| !segment.is_empty()).join("/");
    let is_known = |host: &String| {
        !host.ends_with(HOLE) && route.host.as_ref().is_some_and(|it| !it.is_dynamic())
    };
    let url = match host.filter(is_known) {
        _ if !is_absolute => format!("/{path}"),
        Some(host) => format!("https://{host}/{path}"),
        None => format!("{APP_ROOT}/{path}"),
    };
    let url = url.strip_suffix('/').filter(|_| is_absolute).unwrap_or(&url);
    format!("{url}{}", if leaves_query(route, parameters, count) { "?" } else { "" })
        .as_str()
        .into()
}

/// Whether parameters are left over for the query, once the route's `count` have been filled.
fn leaves_query(route: &Route, parameters: &Value, count: usize) -> bool {
    let Some(given) = parameters.as_object().filter(|_| !parameters.is_array()) else {
        return false;
    };
    let parts = route.host.iter().chain([&route.pattern]).flat_map(Pattern::parts);
    let is_given = |part: &&Part| matches!(part, Part::Parameter { name, .. } if parameters.own(name).is_some());
    parts.filter(is_given).count() == count && given.own_entries().len() > count
}

/// `count` is how many parameters have been filled so far.
fn filled(engine: &mut Engine, pattern: &Pattern, parameters: &Value, count: &mut usize) -> String {
    let mut url = String::new();
    for part in pattern.parts() {
        let (name, is_optional) = match part {
            Part::Parameter { name, is_optional, .. } if !name.is_empty() => {
                (name.as_str(), *is_optional)
            }
            Part::Unknown => ("", true),
            other => {
                url.extend(other.text());
                continue;
            }
        };
        let given = match parameters {
            list if list.is_array() => engine.member(list, &count.to_string()),
            Value::Object(_) => engine.member(parameters, name),
            Value::Unknown => Value::Unknown,
            only if *count == 0 => only.clone(),
            _ => Value::Undefined,
        };
        let is_left_out =
            (given.is_nullish() && is_optional) || given.as_str() == Some(helpers::BLANK);
        url.extend((!is_left_out).then_some(HOLE));
        *count += 1;
    }
    url
}
