//! Notes each request with the calls that led to it, and completes it once all has run.

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::{
    clients::{Client, Library, VERBS},
    frontend::Engine,
    summaries::Leaves,
    url::{self, ORIGIN, Target, Url},
};
use crate::extract::{
    lang::script::{Node, NodeId},
    scripts::{Call, External, Part, Place, Value},
};

/// What a request is handed to.
#[derive(Clone, Copy)]
pub(super) enum Sender<'c> {
    Client(&'c Client),
    Component,
    Untraced,
}

impl<'c> Sender<'c> {
    fn client(self) -> Option<&'c Client> {
        match self {
            Self::Client(client) => Some(client),
            _ => None,
        }
    }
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

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Method {
    /// Upper case; `None` when it is computed at run time.
    pub sent: Option<SmolStr>,
    /// The `_method` of a POST.
    pub spoofed: Option<SmolStr>,
    /// It is the default, and options that are not known may override it.
    pub is_assumed: bool,
}

/// How much of the URL the arguments of a call hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Share {
    Nothing,
    Word,
    Path,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Request {
    /// The call of the client, then the calls that led to it.
    pub calls: Vec<(Place, Share)>,
    pub method: Method,
    pub target: Target,
    /// What was called is known to be a client.
    pub is_sure: bool,
    /// If not, it is a component or widget that was given the URL.
    pub by_component: bool,
    /// Its client is given several default bases, of which this is one.
    pub has_rival_base: bool,
}

#[derive(Default)]
pub(super) struct Notes(IndexMap<Note, Option<Client>, FxBuildHasher>);

#[derive(PartialEq, Eq, Hash)]
struct Note {
    calls: Vec<(Place, Share)>,
    method: Method,
    url: Url,
    /// The base that the request or its client was given.
    base: Option<Url>,
    /// Tells clients apart.
    made_at: Option<Place>,
    by_component: bool,
}

pub(super) fn note(engine: &mut Engine, call: &Call, sender: Sender, written: &Written) {
    let client = sender.client();
    engine.each(&written.options, |engine, options| {
        let made_with =
            client.into_iter().filter(|it| it.library != Library::Form).flat_map(|it| &it.options);
        let layers: Vec<&Value> = std::iter::once(options).chain(made_with).collect();
        let given = written.method.clone().or_else(|| option(engine, &layers, &["method", "type"]));
        let is_open = |it: &Value| !it.is_nullish() && it.as_object().is_none_or(|it| it.is_open());
        let is_assumed = given.is_none() && is_open(options);
        let base = option(engine, &layers, &["baseURL", "prefixUrl", "baseUrl", "prefix"])
            .unwrap_or(Value::Undefined);
        let spoofed = spoofed_method(engine, options, &written.bodies);
        engine.each(&given.unwrap_or(Value::Undefined), |engine, method| {
            engine.each(&written.url, |engine, url| {
                engine.each(&base, |engine, base| {
                    engine.each(&spoofed, |engine, spoofed| {
                        let url = Url::of(engine, url);
                        let sent = if method.is_nullish() {
                            Some("GET".into())
                        } else {
                            method.as_str().and_then(verb)
                        };
                        let spoofed = spoofed.as_str().or(url.spoofed_method()).and_then(verb);
                        let spoofed = spoofed.filter(|_| sent.as_deref() == Some("POST"));
                        let base = (!base.is_nullish()).then(|| Url::of(engine, base));
                        add(engine, call, sender, Method { sent, spoofed, is_assumed }, url, base);
                        Value::Unknown
                    })
                })
            })
        })
    });
}

fn add(
    engine: &mut Engine,
    call: &Call,
    sender: Sender,
    method: Method,
    url: Url,
    base: Option<Url>,
) {
    let client = sender.client();
    let outer =
        engine.frames().iter().rev().filter_map(|frame| Some((frame.site?, frame.arguments())));
    let calls: Vec<_> = (call.site.map(|site| (site, call.arguments)).into_iter().chain(outer))
        .map(|(site, arguments)| {
            (site, arguments.iter().map(|it| share(it, &url.0, 2)).max().unwrap_or(Share::Nothing))
        })
        .collect();
    let is_open =
        client.is_none() || method.sent.is_none() || method.is_assumed || !url.names_resource();
    engine.domain.summaries.note(match (is_open, url.0.contains(url::HOLE)) {
        (true, _) => Leaves::Much,
        (_, true) => Leaves::Parameters,
        _ => Leaves::Nothing,
    });
    if !calls.is_empty() {
        let made_at = client.and_then(|client| client.lineage.first()?.site());
        engine
            .domain
            .notes
            .0
            .entry(Note {
                calls,
                method,
                url,
                base,
                made_at,
                by_component: matches!(sender, Sender::Component),
            })
            .or_insert_with(|| client.cloned());
    }
}

fn verb(text: &str) -> Option<SmolStr> {
    VERBS
        .iter()
        .any(|verb| verb.eq_ignore_ascii_case(text))
        .then(|| text.to_ascii_uppercase().into())
}

/// The first of the named options that one of the objects is known to set.
fn option(engine: &mut Engine, layers: &[&Value], names: &[&str]) -> Option<Value> {
    let has = |layer: &Value, name| {
        layer
            .alternatives()
            .any(|it| it.as_object().and_then(|it| it.own(name)).is_some_and(|it| !it.is_nullish()))
    };
    let (layer, name) =
        itertools::iproduct!(layers, names).find(|(layer, name)| has(layer, name))?;
    let value = engine.member(layer, name);
    Some(engine.unref(&value))
}

fn spoofed_method(engine: &mut Engine, options: &Value, bodies: &[Value]) -> Value {
    let parts = ["data", "body", "json", "params", "query", "headers"]
        .map(|name| option(engine, &[options], &[name]));
    let mut holders = bodies.iter().chain(parts.iter().flatten()).flat_map(Value::alternatives);
    let found = holders.find_map(|holder| match holder {
        Value::External(text) if let Some([fields, ..]) = text.result_of("stringify") => {
            option(engine, &[fields], &["_method"])
        }
        Value::External(form) => form.assigned("_method"),
        Value::Object(_) => option(engine, &[holder], &["_method", "X-HTTP-Method-Override"]),
        text => text.parts(None).find_map(|part| match part {
            Part::Literal(pairs) => Some(pairs.split_once("_method=")?.1.split('&').next()?.into()),
            Part::Hole(..) => None,
        }),
    });
    found.unwrap_or(Value::Undefined)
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
                let path = url.split('?').next()?;
                let is_in = url::has_own_segment(text) && path.contains(text.trim_matches('/'));
                is_in.then_some(if text.contains('/') { Share::Path } else { Share::Word })
            })
            .max(),
        _ => None,
    });
    shares.flatten().max().unwrap_or(Share::Nothing)
}

/// Applies the defaults and interceptors of each client, which any code may have set.
pub(super) fn complete(engine: &mut Engine) -> Vec<Request> {
    let mut requests = Vec::new();
    for (note, client) in std::mem::take(&mut engine.domain.notes).0 {
        let lineage = client.as_ref().map_or(&[][..], |client| &client.lineage);
        let bases = match &note.base {
            Some(base) => vec![base.clone()],
            None => default_bases(engine, lineage),
        };
        let has_rival_base = bases.len() > 1;
        for base in bases {
            for (url, base) in intercept(engine, client.as_ref(), &note, base) {
                let is_joined = client.as_ref().is_some_and(|it| it.library == Library::Fetch)
                    && url.0.starts_with(&base.0);
                let whole = if is_joined { url } else { url.under(&base) };
                let is_anchored =
                    note.url.is_anchored() || note.url.0.is_empty() && whole.is_anchored();
                let (calls, method) = (note.calls.clone(), note.method.clone());
                requests.push(Request {
                    calls,
                    method,
                    target: whole.target(is_anchored),
                    is_sure: client.is_some(),
                    by_component: note.by_component,
                    has_rival_base,
                });
            }
        }
    }
    requests.sort_by(|a, b| {
        a.calls.iter().map(|it| it.0).cmp(b.calls.iter().map(|it| it.0)).then_with(|| a.cmp(b))
    });
    requests.dedup();
    requests
}

fn assigned(external: &Rc<External>, path: &[&str]) -> Option<Value> {
    path.iter().try_fold(Value::External(external.clone()), |owner, name| {
        owner.as_external()?.assigned(name)
    })
}

fn default_bases(engine: &mut Engine, lineage: &[Rc<External>]) -> Vec<Url> {
    let clients = &engine.domain.config.clients;
    let base = lineage.iter().find_map(|link| {
        let configured = || Some(clients.iter().find(|it| it.is(link))?.base.as_deref()?.into());
        assigned(link, &["defaults", "baseURL"]).or_else(configured)
    });
    let Some(base) = base else { return vec![Url(String::new())] };
    let bases: Vec<Url> = base.alternatives().map(|base| Url::of(engine, base)).unique().collect();
    // A setter that also ran out of context adds an unknown to what its callers gave.
    let is_known = |base: &Url| !base.0.chars().all(|it| it == url::HOLE || it == ORIGIN);
    if bases.iter().any(is_known) { bases.into_iter().filter(is_known).collect() } else { bases }
}

/// Each URL and base that the client's request interceptors may leave.
fn intercept(
    engine: &mut Engine,
    client: Option<&Client>,
    note: &Note,
    base: Url,
) -> Vec<(Url, Url)> {
    let own = client
        .and_then(|it| assigned(it.lineage.first()?, &["interceptors", "request", "handlers"]));
    let hooks = client
        .into_iter()
        .flat_map(|it| &it.options)
        .filter_map(|it| it.as_object()?.own("onRequest"));
    let handlers: Vec<Value> = (own.iter().flat_map(Value::alternatives).cloned().chain(hooks))
        .filter(|handler| rewrites_url(engine, handler))
        .unique_by(Value::place)
        .collect();
    if handlers.is_empty() {
        return vec![(note.url.clone(), base)];
    }
    engine.apart(|engine| {
        let mut config = engine.new_object(None, Some(Value::Unknown));
        config.define("url", note.url.0.as_str().into());
        config.define("baseURL", base.0.as_str().into());
        for handler in handlers {
            let options = Value::Object(config.clone());
            let is_axios = client.is_some_and(|it| it.library == Library::Axios);
            let argument =
                if is_axios { options } else { engine.object([("options".into(), options)]) };
            if let Value::Object(returned) = engine.call(&handler, &[argument]) {
                config = returned;
            }
        }
        let mut results = Vec::new();
        let [url, base] = ["url", "baseURL"].map(|name| config.own(name).unwrap_or("".into()));
        engine.each(&url, |engine, url| {
            engine.each(&base, |engine, base| {
                results.push((Url::of(engine, url), Url::of(engine, base)));
                Value::Unknown
            })
        });
        results
    })
}

fn rewrites_url(engine: &Engine, handler: &Value) -> bool {
    let code = handler.as_object().and_then(|it| it.function());
    let Some((script, function)) =
        code.and_then(|(file, it)| Some((engine.scripts.get(file)?, it)))
    else {
        return false;
    };
    let mut nodes = (script[function].first_node.0..script[function].node.0).map(NodeId);
    nodes.any(|node| {
        let name = match script[node] {
            Node::Assign { target, .. } => script.last_name(target).map(|name| &script[name]),
            Node::Property { key, .. } => script.string(key),
            _ => None,
        };
        matches!(name, Some("url" | "baseURL"))
    })
}
