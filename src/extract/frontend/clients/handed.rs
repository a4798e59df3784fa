//! URLs that are handed to a component or widget, which makes the request itself.

use super::{
    frontend::{Engine, backends},
    libraries,
    requests::{self, Sender, Written},
    target::Start,
    url::{MISSING_NAME, Url},
};
use crate::extract::{
    interpret::{Call, Value},
    lang::sfc,
};

/// How deep in a package's settings a URL is looked for, as in `{ server: { process: url } }`.
const SETTINGS_DEPTH: u32 = 2;

/// The calls that stand for a template's tags, and widgets that are known to request.
pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<()> {
    match call.name {
        Some(sfc::SUBMIT) => submit(engine, call),
        Some(sfc::GIVE) => _ = give(engine, call, call.argument(0)),
        _ => widget(engine, call)?,
    }
    Some(())
}

pub(super) fn element(engine: &mut Engine, tag: &Call) {
    match tag.callee {
        Value::External(it) if it.root_name().starts_with("@inertiajs/") => submit(engine, tag),
        Value::String(_) => {}
        _ => _ = give_members(engine, tag, tag.argument(0), 1),
    }
}

/// Whether the settings that a package is given hold the URL of a route.
pub(super) fn settings(engine: &mut Engine, call: &Call) -> bool {
    // A bare `url` is left to be taken for a request of the callee's own.
    let mut settings = call.arguments.iter().filter(|it| it.own("url").is_none());
    settings.any(|it| give_members(engine, call, it, SETTINGS_DEPTH))
}

fn give_members(engine: &mut Engine, call: &Call, holder: &Value, depth: u32) -> bool {
    let Some(holder) = holder.as_object().filter(|_| depth > 0) else { return false };
    let mut found = false;
    for (key, value) in holder.own_entries() {
        if sfc::names_url(&key) || matches!(key.as_str(), "server" | "process" | "action") {
            found |= give(engine, call, &value) || give_members(engine, call, &value, depth - 1);
        }
    }
    found
}

/// It may be the address of anything, so it counts only if a route has it. A lone route gives the method.
fn give(engine: &mut Engine, call: &Call, urls: &Value) -> bool {
    let mut found = false;
    for url in urls.alternatives().filter(|it| it.has_slash() || is_missing_name(it)) {
        let text = Url::of(engine, url);
        let target = text.target(text.is_anchored());
        let path =
            target.sent_path().filter(|_| matches!(target.start, Start::Root | Start::Origin));
        let method = match path.map(|path| backends(engine, call).routes_at(&path)).as_deref() {
            _ if is_missing_name(url) => Value::Unknown,
            None | Some([]) => continue,
            Some(&[(only, _)]) => only.into(),
            Some(_) => Value::Unknown,
        };
        requests::note(engine, call, Sender::Component, &Written::new(url.clone(), Some(method)));
        found = true;
    }
    found
}

/// Whether it stands for the URL of a route that does not exist.
pub(super) fn is_missing_name(url: &Value) -> bool {
    url.alternatives().any(|it| it.is_text() && it.spelled(' ').starts_with(MISSING_NAME))
}

/// A widget with an `ajax` option, or a jQuery plugin or constructor with a `url`.
fn widget(engine: &mut Engine, call: &Call) -> Option<()> {
    let callee = call.callee.as_external()?;
    let options =
        call.arguments.iter().find(|it| it.own("ajax").is_some() || it.own("url").is_some())?;
    let is_widget = call.is_new || callee.owner().is_some_and(|it| libraries::is_selection(it));
    let source = options.own("ajax").or_else(|| is_widget.then(|| options.clone()))?;
    let written = match source.own("url") {
        Some(url) => Written::new(url, None).with_options(&source),
        None => Written::new(source, None),
    };
    // `ajax` goes to jQuery, which sends GET by default.
    let has_method = options.own("ajax").is_some()
        || ["method", "type"].iter().any(|name| options.own(name).is_some());
    if !written.url.has_slash() && !is_missing_name(&written.url) {
        return None;
    }
    if has_method || !give(engine, call, &written.url) {
        requests::note(engine, call, Sender::Component, &written);
    }
    Some(())
}

/// A form with an `action`, or a link with a method other than GET.
fn submit(engine: &mut Engine, tag: &Call) {
    let props = tag.argument(0);
    let Some(target) = props.own("action").or_else(|| props.own("href")) else { return };
    let method = props.own("method").or_else(|| target.own("method"));
    let is_get = method
        .as_ref()
        .is_none_or(|it| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case("get")));
    if !is_get || props.own("action").is_some() {
        let written = Written::new(target.own("url").unwrap_or(target), method);
        requests::note(engine, tag, Sender::Component, &written);
    }
}
