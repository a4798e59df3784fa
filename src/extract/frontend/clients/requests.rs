//! Notes each request with the calls that led to it.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;

use super::{
    frontend::Engine,
    guesses::{Guess, has_own_segment},
    libraries::{Client, Library, VERBS},
    platform, spoofing,
    summaries::Leaves,
    target::Target,
    url::{self, Url},
};
use crate::extract::{
    frontend::conventions::fill_placeholders,
    interpret::{Call, Part, Place, Value},
    routes::Backends,
    workspace::FileId,
};

/// The most requests that are kept for one call.
pub const MAX_REQUESTS: usize = 500;
pub const TOO_MANY_REQUESTS: &str = "this call leads to too many URLs to list";

/// What a request is handed to.
#[derive(Clone, Copy)]
pub(super) enum Sender<'c> {
    Client(&'c Client),
    /// A component or widget, which makes the request itself.
    Component,
    /// Something that only may be a client.
    Untraced,
}

/// A [`Sender`] without its client.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Via {
    Untraced,
    Component,
    Client,
}

/// A request as it is handed to a client.
pub(super) struct Written {
    pub url: Value,
    /// `None` when the options give it.
    pub method: Option<Value>,
    pub options: Value,
    /// What may hold a `_method`.
    pub bodies: Vec<Value>,
}

impl Written {
    /// With no options and no body.
    pub fn new(url: Value, method: Option<Value>) -> Self {
        Self { url, method, options: Value::Undefined, bodies: Vec::new() }
    }

    pub fn with_options(self, options: &Value) -> Self {
        Self { options: options.clone(), ..self }
    }

    pub fn with_body(mut self, body: &Value) -> Self {
        self.bodies.push(body.clone());
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Method {
    /// Upper case; `None` when it is computed at run time.
    pub sent: Option<SmolStr>,
    /// The `_method` of a POST.
    pub spoofed: Option<SmolStr>,
    /// Options or fields that are not known may override it.
    pub is_assumed: bool,
}

impl Method {
    /// The method that these backends route by.
    pub fn dispatched(&self, backends: &Backends) -> Option<&SmolStr> {
        let is_heeded = backends.0.iter().any(|backend| backend.policy.overrides_method);
        self.spoofed.as_ref().filter(|_| is_heeded).or(self.sent.as_ref())
    }
}

/// How much of the URL the arguments of a call hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Share {
    Nothing,
    Word,
    Path,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Request {
    /// The call of the client, then the calls that led to it.
    pub calls: Vec<(Place, Share)>,
    pub method: Method,
    pub target: Target,
    pub via: Via,
    /// Its client is given several default bases, of which this is one.
    pub has_rival_base: bool,
    /// What was taken for granted to arrive at its URL.
    pub guess: Option<Guess>,
}

impl Request {
    /// The file of the outermost call, which tells what app it belongs to.
    pub fn file(&self) -> FileId {
        self.calls[self.calls.len() - 1].0.file
    }
}

#[derive(Default)]
pub(super) struct Notes {
    pub all: IndexMap<Note, Option<Client>, FxBuildHasher>,
    /// How many there are for each outermost call.
    counts: FxHashMap<Place, usize>,
}

/// A request before its client's defaults are applied.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Note {
    pub calls: Vec<(Place, Share)>,
    pub method: Method,
    pub url: Url,
    /// The base that the request or its client was given.
    pub base: Option<Url>,
    /// The base is the request's own, which no default replaces.
    pub has_own_base: bool,
    /// Tells clients apart.
    pub made_at: Option<Place>,
    pub is_guessed: bool,
    pub via: Via,
}

pub(super) fn note(engine: &mut Engine, call: &Call, sender: Sender, written: &Written) {
    let (client, via) = match sender {
        Sender::Client(client) => (Some(client), Via::Client),
        Sender::Component => (None, Via::Component),
        Sender::Untraced => (None, Via::Untraced),
    };
    if let Some(outermost) = call.site.map(|site| engine.outermost(site))
        && engine.domain.notes.counts.get(&outermost).is_some_and(|&count| count >= MAX_REQUESTS)
    {
        return engine.report_limit(outermost, TOO_MANY_REQUESTS);
    }
    engine.each(&written.options, |engine, options| {
        let client = client.map(|it| Client { given: options.clone(), ..it.clone() });
        note_with(engine, call, client.as_ref(), via, options, written);
        Value::Unknown
    });
}

/// `options` is one alternative of those that were written.
fn note_with(
    engine: &mut Engine,
    call: &Call,
    client: Option<&Client>,
    via: Via,
    options: &Value,
    written: &Written,
) {
    // Widgets pass their options on to jQuery.
    let library = client.map_or(Library::JQuery, |it| it.library);
    let made_with =
        client.into_iter().filter(|it| it.library != Library::Form).flat_map(|it| &it.options);
    let layers: Vec<&Value> = std::iter::once(options).chain(made_with).collect();
    let own_method =
        written.method.clone().or_else(|| option(engine, &[options], library.method_options()));
    let given =
        own_method.clone().or_else(|| option(engine, &layers[1..], library.method_options()));
    let is_open = !options.is_nullish() && options.as_object().is_none_or(|it| it.is_open());
    // The defaults of jQuery may be those of another page.
    let is_page_default = own_method.is_none() && given.is_some() && library == Library::JQuery;
    // In `{ method: 'GET', ...options }`, the method is there to be replaced.
    let is_get = |it: &Value| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case("get"));
    let may_be_replaced = is_open
        && written.method.is_none()
        && library != Library::EventSource
        && given.as_ref().is_none_or(is_get);

    let has_own_base = library.base_options().iter().any(|name| options.own(name).is_some());
    let mut base = option(engine, &layers, library.base_options()).unwrap_or(Value::Undefined);
    let mut url = platform::as_text(engine, &written.url);
    match library {
        Library::Mande => base = layers.get(1).map_or(Value::Undefined, |&it| it.clone()),
        Library::Umi if !base.is_nullish() => {
            url = engine.joined([std::mem::replace(&mut base, Value::Undefined), url])
        }
        _ => {}
    }
    // A URL that may also be anything has been through code that was not followed, as a loop that fills it in.
    if library.fills_placeholders()
        || client.is_none()
        || url.alternatives().any(|it| matches!(it, Value::Unknown))
    {
        url = fill_placeholders(engine, &url);
    }

    let spoofed = spoofing::method(engine, call, options, written);
    let may_be_spoofed = spoofed.is_nullish() && spoofing::may_be_hidden(options, written);
    let parts = [given.unwrap_or(Value::Undefined), url, base, spoofed];
    engine.each_combination(&parts, &mut |engine, [method, text, base, spoofed]| {
        let url = Url::of(engine, text);
        let sent = if may_be_replaced && method.is_nullish() {
            None
        } else if method.is_nullish() {
            Some("GET".into())
        } else {
            method.as_str().and_then(verb)
        };
        let is_post = sent.as_deref() == Some("POST");
        let spoofed = spoofed.as_str().or(url.spoofed_method()).and_then(verb).filter(|_| is_post);
        let is_assumed = is_page_default
            || (may_be_replaced && sent.is_some())
            || (is_post && may_be_spoofed && spoofed.is_none());
        let note = Note {
            calls: calls(engine, call, &url),
            method: Method { sent, spoofed, is_assumed },
            url,
            base: (!base.is_nullish()).then(|| {
                let base = platform::as_text(engine, base);
                Url::of(engine, &base)
            }),
            has_own_base,
            made_at: client.and_then(|client| client.lineage.first()?.site()),
            is_guessed: engine.is_guessing(),
            via,
        };
        add(engine, note, client);
    });
}

fn calls(engine: &Engine, call: &Call, url: &Url) -> Vec<(Place, Share)> {
    let outer =
        engine.frames().iter().rev().filter_map(|frame| Some((frame.site?, frame.arguments())));
    (call.site.map(|site| (site, call.arguments)).into_iter().chain(outer))
        .map(|(site, arguments)| {
            (site, arguments.iter().map(|it| share(it, &url.0, 2)).max().unwrap_or(Share::Nothing))
        })
        .collect()
}

fn add(engine: &mut Engine, note: Note, client: Option<&Client>) {
    let Note { method, url, .. } = &note;
    let is_open =
        client.is_none() || method.sent.is_none() || method.is_assumed || !url.names_resource();
    engine.domain.summaries.note(match (is_open, url.0.contains(url::HOLE)) {
        (true, _) => Leaves::Much,
        (_, true) => Leaves::Parameters,
        _ => Leaves::Nothing,
    });
    let Notes { all, counts } = &mut engine.domain.notes;
    if let Some(&(outermost, _)) = note.calls.last() {
        all.entry(note).or_insert_with(|| {
            *counts.entry(outermost).or_default() += 1;
            client.cloned()
        });
    }
}

/// The method that a word names, in upper case.
pub(super) fn verb(text: &str) -> Option<SmolStr> {
    VERBS
        .iter()
        .any(|verb| verb.eq_ignore_ascii_case(text))
        .then(|| text.to_ascii_uppercase().into())
}

/// The first of the named options that one of the objects is known to set.
pub(super) fn option(engine: &mut Engine, layers: &[&Value], names: &[&str]) -> Option<Value> {
    let has = |layer: &Value, name| {
        layer.alternatives().any(|it| it.own(name).is_some_and(|it| !it.is_nullish()))
    };
    let (layer, name) =
        itertools::iproduct!(layers, names).find(|(layer, name)| has(layer, name))?;
    let value = engine.member(layer, name);
    Some(engine.unref(&value))
}

fn share(argument: &Value, url: &str, depth: u32) -> Share {
    let shares = argument.alternatives().map(|value| match value {
        Value::Object(object) if depth > 0 && !object.is_function() => {
            object.own_entries().iter().take(32).map(|(_, it)| share(it, url, depth - 1)).max()
        }
        Value::String(_) | Value::Text(_) => (value.parts(None))
            .filter_map(|part| {
                let Part::Literal(text) = part else { return None };
                let text = text.split('?').next()?;
                let path = url.split(['?', url::QUERY]).next()?;
                let is_in = has_own_segment(text) && path.contains(text.trim_matches('/'));
                is_in.then_some(if text.contains('/') { Share::Path } else { Share::Word })
            })
            .max(),
        _ => None,
    });
    shares.flatten().max().unwrap_or(Share::Nothing)
}
