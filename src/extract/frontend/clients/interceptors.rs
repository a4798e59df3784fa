//! Runs the request interceptors of axios and ofetch, where they change a URL or a base.

use itertools::Itertools;

use super::{
    frontend::Engine,
    libraries::{Client, Library},
    requests::Note,
    url::Url,
};
use crate::extract::{
    frontend::conventions::fill_placeholders, interpret::Value, lang::script::Node,
};

/// How far the helpers of an interceptor are searched for a change of the URL.
const MAX_HELPER_DEPTH: u32 = 2;

/// Each URL and base that the client's interceptors may leave.
pub(super) fn intercept(
    engine: &mut Engine,
    client: Option<&Client>,
    note: &Note,
    base: Url,
) -> Vec<(Url, Url)> {
    let handlers = client.map(|client| handlers(engine, client)).unwrap_or_default();
    let Some(client) = client.filter(|_| !handlers.is_empty()) else {
        return vec![(note.url.clone(), base)];
    };
    engine.apart(|engine| {
        let mut configs = config(engine, client, note, &base);
        for handler in &handlers {
            configs = engine.each(&configs, |engine, config| {
                if client.library == Library::Ofetch {
                    let context = engine.object([
                        ("options".into(), config.clone()),
                        ("request".into(), config.own("url").unwrap_or_default()),
                    ]);
                    engine.call(handler, std::slice::from_ref(&context));
                    let url = engine.member(&context, "request");
                    config.as_object().inspect(|it| it.define("url", url));
                    return config.clone();
                }
                // What is no object is a rejection, or comes from code that was not followed.
                let returned = engine.call(handler, std::slice::from_ref(config));
                engine.each(&returned, |_, it| {
                    if it.as_object().is_some() { it } else { config }.clone()
                })
            });
        }
        let mut results = Vec::new();
        engine.each(&configs, |engine, config| {
            let [url, base] =
                ["url", "baseURL"].map(|name| config.own(name).unwrap_or(Value::Undefined));
            let is_followed = url.alternatives().all(Value::is_text);
            let url = if is_followed { url } else { fill_placeholders(engine, &url) };
            engine.each_combination(&[url, base], &mut |engine, [url, base]| {
                let base = if base.is_nullish() { Url::default() } else { Url::of(engine, base) };
                results.push((Url::of(engine, url), base));
            });
            Value::Unknown
        });
        results.into_iter().unique().collect()
    })
}

/// In the order in which they run: axios runs first the one that was added last.
fn handlers(engine: &mut Engine, client: &Client) -> Vec<Value> {
    let mut handlers: Vec<Value> = if client.library == Library::Ofetch {
        let hooks = std::iter::once(&client.given)
            .chain(&client.options)
            .find_map(|it| it.own("onRequest"));
        hooks.map(|it| if it.is_array() { engine.items(&it) } else { vec![it] }).unwrap_or_default()
    } else {
        let added = client
            .lineage
            .first()
            .and_then(|it| it.assigned_at(&["interceptors", "request", "handlers"]));
        let added = added.iter().flat_map(Value::alternatives).cloned().unique_by(Value::place);
        added.collect_vec().into_iter().rev().collect()
    };
    handlers.retain(|handler| rewrites_url(engine, handler, MAX_HELPER_DEPTH));
    handlers
}

/// What an interceptor is given: the options of the client and of the request, flags of the app's
/// own among them.
fn config(engine: &mut Engine, client: &Client, note: &Note, base: &Url) -> Value {
    let config = engine.new_object(None, None);
    for options in client.options.iter().rev().chain([&client.given]) {
        engine.copy_members(&config, options);
    }
    for name in ["headers", "data", "body"] {
        config.define(name, Value::Unknown);
    }
    let method = note.method.sent.as_ref().map(|it| it.to_lowercase().as_str().into());
    if client.library != Library::Ofetch {
        config.define("method", method.unwrap_or_default());
    }
    config.define("url", note.url.0.as_str().into());
    config.define(
        "baseURL",
        if base.0.is_empty() { Value::Undefined } else { base.0.as_str().into() },
    );
    Value::Object(config)
}

fn rewrites_url(engine: &mut Engine, handler: &Value, depth: u32) -> bool {
    let Some((file, function)) = handler.function() else { return false };
    let Some(script) = engine.scripts.get(file) else { return false };
    script[function].nodes().any(|node| match script[node] {
        Node::Assign { target: name, .. } | Node::Property { key: name, .. } => {
            matches!(script.word(name), Some("url" | "baseURL" | "request"))
        }
        Node::Call { callee, arguments }
            if depth > 0 && script[arguments].iter().any(|&it| script.parameter(it).is_some()) =>
        {
            let helper = engine.evaluate(file, callee);
            rewrites_url(engine, &helper, depth - 1)
        }
        _ => false,
    })
}
