//! URLs that are handed to something that is not known to be a client, and may well request them.
//!
//! They are no facts, but they are listed, so that no call is passed over in silence.

use super::{
    clients::{self, VERBS},
    frontend::Engine,
    requests::{self, Sender, Written},
    summaries::Leaves,
    url::{Start, Url},
};
use crate::extract::{
    lang::sfc,
    scripts::{Call, External, Value},
};

/// What takes a path, and is known to request nothing.
const BYSTANDERS: [&str; 18] = [
    "Map",
    "WeakMap",
    "Set",
    "caches",
    "localStorage",
    "sessionStorage",
    "Headers",
    "URLSearchParams",
    "console",
    "location",
    "history",
    "document",
    "useRouter",
    "$router",
    "$",
    "jQuery",
    "Object",
    "JSON",
];
const BYSTANDER_PACKAGES: [&str; 10] =
    ["node:", "express", "msw", "router", "jquery", "mock", "cookie", "storage", "lodash", "i18n"];

/// A call of something unknown.
pub(super) fn call(engine: &mut Engine, call: &Call) {
    let external = call.callee.as_external();
    if call.name == Some(sfc::SUBMIT) {
        return element(engine, call, call.argument(0));
    }
    if call.name.is_some_and(|name| name.starts_with("__")) || widget(engine, call).is_some() {
        return;
    }
    let is_bystander = |link: &External| {
        link.name().is_some_and(|name| BYSTANDERS.contains(&name))
            || link
                .package()
                .is_some_and(|it| BYSTANDER_PACKAGES.iter().any(|word| it.contains(word)))
    };
    let is_known = |it: &std::rc::Rc<External>| {
        it.chain().any(is_bystander) || it.owner().is_some_and(clients::is_client)
    };
    if call.is_new || call.arguments.is_empty() || external.is_some_and(is_known) {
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
    // Maps and caches have a `get` too, so only these verbs make a bare word a path.
    let sends = matches!(call.name, Some("post" | "put" | "patch"));
    let is_path = |url: &Value| url.has_slash() || sends && url.is_text();
    let Some(url) = call.arguments.iter().take(2).filter_map(given).find(is_path) else { return };
    let text = Url::of(engine, &url);
    if looks_like_request(engine, call.name.unwrap_or_default(), &text) {
        let is_verb = |name: &&str| VERBS.contains(&name.to_ascii_lowercase().as_str());
        let method =
            call.name.into_iter().chain(call.argument(0).as_str()).find(is_verb).map(Value::from);
        let options = call.arguments.iter().find(|it| it.as_object().is_some()).cloned();
        let written = Written {
            url,
            method,
            options: options.unwrap_or(Value::Undefined),
            bodies: Vec::new(),
        };
        requests::note(engine, call, Sender::Untraced, &written);
    }
}

fn looks_like_request(engine: &Engine, name: &str, url: &Url) -> bool {
    let name = name.trim_start_matches('$').to_ascii_lowercase();
    let words = ["request", "fetch", "ajax", "http", "api", "client", "submit", "send"];
    let is_sender = VERBS.contains(&name.as_str()) || words.iter().any(|it| name.contains(it));
    let target = url.target(true);
    let path = target.path.as_deref().unwrap_or_default();
    let is_routed = || {
        let segment = path.split('/').nth(1);
        engine
            .domain
            .routes
            .routes
            .iter()
            .any(|route| route.uri.split('/').any(|it| Some(it) == segment))
    };
    url.is_anchored()
        && !url.0.contains(' ')
        && !matches!(target.start, Start::Host(_))
        && (path.starts_with("/api/") && target.start != Start::Page
            || is_sender && (target.start == Start::Root || is_routed()))
}

/// A widget with an `ajax` option, or a jQuery plugin or constructor with a `url`.
fn widget(engine: &mut Engine, call: &Call) -> Option<()> {
    let callee = call.callee.as_external()?;
    let mut options = call.arguments.iter().filter_map(|it| Some((it, it.as_object()?)));
    let (given, options) =
        options.find(|(_, it)| it.own("ajax").is_some() || it.own("url").is_some())?;
    let is_widget = call.is_new || callee.owner().is_some_and(|it| clients::is_selection(it));
    let source = options.own("ajax").or_else(|| is_widget.then(|| given.clone()))?;
    let url = source
        .as_object()
        .map_or(Some(source.clone()), |it| it.own("url"))
        .filter(Value::has_slash)?;
    let options = if source.is_text() { Value::Undefined } else { source };
    requests::note(
        engine,
        call,
        Sender::Component,
        &Written { url, method: None, options, bodies: Vec::new() },
    );
    Some(())
}

/// Inertia's `<Form>`, or its `<Link>` with a method.
pub(super) fn jsx(engine: &mut Engine, tag: &Call) {
    if tag.callee.as_external().is_some_and(|it| it.root_name().starts_with("@inertiajs/")) {
        element(engine, tag, tag.argument(0));
    }
}

fn element(engine: &mut Engine, tag: &Call, props: &Value) {
    let own = |value: &Value, name| value.own(name);
    let Some(target) = own(props, "action").or_else(|| own(props, "href")) else { return };
    let method = own(props, "method").or_else(|| own(&target, "method"));
    let is_link = method
        .as_ref()
        .is_none_or(|it| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case("get")));
    if !is_link || own(props, "action").is_some() {
        let url = own(&target, "url").unwrap_or(target);
        requests::note(
            engine,
            tag,
            Sender::Component,
            &Written { url, method, options: Value::Undefined, bodies: Vec::new() },
        );
    }
}
