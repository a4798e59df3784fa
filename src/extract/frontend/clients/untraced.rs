//! Calls that are given a URL, and whose callee was not traced to a client.
//!
//! They are no facts, but they are listed, so that no call is passed over in silence.

use super::{
    frontend::Engine,
    handed,
    libraries::{self, VERBS},
    requests::{self, Sender, Written},
    summaries::Leaves,
    target::Start,
    url::Url,
};
use crate::extract::interpret::{Call, External, Value};

/// What takes a path, and is known to request nothing.
#[rustfmt::skip]
const BYSTANDERS: [&str; 21] = [
    "Map", "WeakMap", "Set", "caches", "localStorage", "sessionStorage", "Headers", "URLSearchParams",
    "console", "location", "history", "document", "useRouter", "$router", "$", "jQuery", "Object",
    "JSON", "sprintf", "vsprintf", "path-to-regexp",
];
const BYSTANDER_PACKAGES: [&str; 10] =
    ["node:", "express", "msw", "router", "jquery", "mock", "cookie", "storage", "lodash", "i18n"];

/// A call of something unknown.
pub(super) fn call(engine: &mut Engine, call: &Call) {
    if call.name.is_some_and(|name| name.starts_with("__")) {
        return;
    }
    let external = call.callee.as_external();
    let is_bystander = |link: &External| {
        link.name().is_some_and(|name| BYSTANDERS.contains(&name))
            || link
                .package()
                .is_some_and(|it| BYSTANDER_PACKAGES.iter().any(|word| it.contains(word)))
    };
    let is_known = |it: &std::rc::Rc<External>| {
        it.chain().any(is_bystander) || it.owner().is_some_and(libraries::is_client)
    };
    if call.arguments.is_empty() || external.is_some_and(is_known) {
        return;
    }
    if (external.is_some() && handed::settings(engine, call)) || call.is_new {
        return;
    }
    let is_sender = call
        .name
        .is_none_or(|name| VERBS.contains(&name) || name == "request" || call.this.is_none());
    if external.is_none() && is_sender && engine.frames().is_empty() {
        engine.domain.summaries.note(Leaves::Client);
    }
    let given =
        |value: &Value| value.as_object().map_or(Some(value.clone()), |options| options.own("url"));
    // Maps and caches have a `get` too, so a bare word needs more to be taken for a path.
    let sends = match call.name {
        Some("post" | "put" | "patch") => true,
        Some("get" | "delete") => {
            receiver_name(engine, call).is_some_and(|it| suggests_client(&it.to_ascii_lowercase()))
        }
        _ => false,
    };
    let is_path =
        |url: &Value| url.has_slash() || (sends && url.is_text()) || handed::is_missing_name(url);
    let Some(url) = call.arguments.iter().take(2).filter_map(given).find(is_path) else { return };
    let text = Url::of(engine, &url);
    let is_sent = call.name.is_some_and(|name| VERBS.contains(&name) || suggests_client(name));
    if looks_like_request(engine, call.name.unwrap_or_default(), &text)
        || (is_sent && handed::is_missing_name(&url))
    {
        let words = call.name.into_iter().chain(call.argument(0).as_str());
        let method = words.filter_map(requests::verb).next().map(Value::String);
        let options = call.arguments.iter().find(|it| it.as_object().is_some());
        let given = || requests::option(engine, &[options?], &["method", "type"]);
        let written = Written::new(url, Some(method.or_else(given).unwrap_or_default()));
        let written = written.with_options(options.unwrap_or(&Value::Undefined));
        requests::note(engine, call, Sender::Untraced, &written);
    }
}

fn receiver_name<'p>(engine: &Engine<'p, '_>, call: &Call) -> Option<&'p str> {
    let site = call.site?;
    let script = engine.scripts.get(site.file)?;
    script.identifier(script.call(site.node)?.receiver?)
}

fn suggests_client(name: &str) -> bool {
    ["request", "fetch", "ajax", "http", "api", "client", "submit", "send"]
        .iter()
        .any(|it| name.contains(it))
}

fn looks_like_request(engine: &Engine, name: &str, url: &Url) -> bool {
    let name = name.trim_start_matches('$').to_ascii_lowercase();
    let is_sender = VERBS.contains(&name.as_str()) || suggests_client(&name);
    let target = url.target(true);
    let path = target.path.as_deref().unwrap_or_default();
    let is_routed = || {
        let segment = path.split('/').nth(1);
        engine
            .domain
            .routes
            .routes()
            .any(|route| route.uri().split('/').any(|it| Some(it) == segment))
    };
    url.is_anchored()
        && (path != "/" || VERBS.contains(&name.as_str()))
        && !url.0.contains(' ')
        && !matches!(target.start, Start::Host(_))
        && ((path.starts_with("/api/") && target.start != Start::Page)
            || (is_sender && (target.start == Start::Root || is_routed())))
}
