//! The HTTP libraries: which values are their clients, and how each takes a request.

use std::rc::Rc;

use super::{
    config::Config,
    frontend::Engine,
    requests::{self, Sender, Written},
};
use crate::extract::{
    lang::script::Node,
    scripts::{Call, External, Place, Root, Value},
};

pub(super) const VERBS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Library {
    Axios,
    /// `fetch`, and what takes a URL and options as it does.
    Fetch,
    Ky,
    JQuery,
    Xhr,
    Inertia,
    /// A form object whose verbs take a URL and send its fields.
    Form,
    Superagent,
}

#[derive(Clone)]
pub(super) struct Client {
    pub library: Library,
    /// The options that it was made with, the latest first.
    pub options: Vec<Value>,
    /// It, then what it was made from. Defaults and interceptors are set on these.
    pub lineage: Vec<Rc<External>>,
}

fn package_library(specifier: &str) -> Option<Library> {
    Some(match specifier {
        "axios" | "redaxios" | "xior" | "umi-request" => Library::Axios,
        "node-fetch" | "cross-fetch" | "isomorphic-fetch" | "unfetch" | "isomorphic-unfetch" => {
            Library::Fetch
        }
        "ky" | "ky-universal" => Library::Ky,
        "jquery" => Library::JQuery,
        "superagent" => Library::Superagent,
        _ if specifier.starts_with("axios/dist/") => Library::Axios,
        _ if specifier.starts_with("jquery/dist/") => Library::JQuery,
        _ => return None,
    })
}

/// The client that a global or an export is, by its name.
fn named_library(root: &Root, name: &str) -> Option<Library> {
    let (Root::Package(from) | Root::Global(from)) = root;
    let is_global = matches!(root, Root::Global(_));
    let is_inertia = from.starts_with("@inertiajs/");
    Some(match name {
        "axios" if is_global => Library::Axios,
        "http" if matches!(from.as_str(), "vue" | "Vue") => Library::Axios,
        "useAxios" if is_global || from.starts_with("@vueuse/") => Library::Axios,
        "fetch" | "$fetch" | "ofetch" | "useFetch" | "useLazyFetch" | "EventSource" => {
            let is_host = is_global || from.starts_with(['#', '@']) && name != "fetch";
            (is_host || from.ends_with("fetch") || from.starts_with("nuxt"))
                .then_some(Library::Fetch)?
        }
        "ky" if is_global => Library::Ky,
        "$" | "jQuery" if is_global || from == "jquery" => Library::JQuery,
        "router" | "Inertia" if is_inertia => Library::Inertia,
        "$inertia" | "Inertia" if is_global => Library::Inertia,
        "client" if from.starts_with("laravel-precognition") => Library::Axios,
        _ => return None,
    })
}

pub(super) fn is_client_package(name: &str) -> bool {
    package_library(name).is_some()
}

/// Whether a file that holds this identifier or string may reach a client.
pub(super) fn is_client_word(word: &str) -> bool {
    is_client_package(word)
        || ["@inertiajs/", "laravel-precognition", "vform", "form-backend-validation"]
            .iter()
            .any(|it| word.starts_with(it))
        || matches!(
            word,
            "fetch"
                | "$fetch"
                | "ofetch"
                | "useFetch"
                | "useLazyFetch"
                | "createFetch"
                | "useAxios"
                | "XMLHttpRequest"
                | "EventSource"
                | "sendBeacon"
                | "fetchBaseQuery"
                | "openapi-fetch"
                | "wretch"
                | "vue-resource"
                | "Nova"
                | "$"
                | "jQuery"
                | "$http"
                | "$axios"
                | "$inertia"
                | "Inertia"
        )
}

pub(super) fn is_client(external: &Rc<External>) -> bool {
    client(&Config::default(), external).is_some()
}

fn client(config: &Config, external: &Rc<External>) -> Option<Client> {
    let new = |library, options: &[Value]| Client {
        library,
        options: options.to_vec(),
        lineage: vec![external.clone()],
    };
    if config.clients.iter().any(|named| named.is(external)) {
        return Some(new(Library::Axios, &[]));
    }
    let root = external.root_name();
    let Some((callee, arguments)) = external.as_call() else {
        let library = match (external.owner(), external.package()) {
            (None, Some(specifier)) => package_library(specifier),
            (Some(owner), Some(_)) if owner.from.is_none() => {
                named_library(&external.root, external.name()?)
            }
            (None, None) => named_library(&external.root, root),
            _ => None,
        };
        return library.map(|library| new(library, &[]));
    };
    let first = arguments.get(..1).unwrap_or_default();
    let derived = |parent: &Rc<External>, options: &[Value]| {
        let mut client = client(config, parent)?;
        client.options.splice(..0, options.iter().cloned());
        client.lineage.insert(0, external.clone());
        Some(client)
    };
    let is_inertia = root.starts_with("@inertiajs/") || root == "$inertia";
    match (callee.name()?, callee.owner()) {
        ("create" | "extend" | "noConflict" | "agent", Some(owner)) => derived(owner, first),
        ("transform" | "reset" | "clearErrors" | "defaults" | "withPrecognition", Some(owner)) => {
            derived(owner, first).filter(|client| client.library == Library::Form)
        }
        ("XMLHttpRequest", _) => Some(new(Library::Xhr, &[])),
        ("Axios", _) if root == "axios" => Some(new(Library::Axios, first)),
        ("openapi-fetch", _) => Some(new(Library::Ky, first)),
        ("request", Some(_)) if root == "Nova" => Some(new(Library::Axios, &[])),
        ("createFetch", _) => Some(new(Library::Fetch, first)),
        ("useRequestFetch", _) => Some(new(Library::Fetch, &[])),
        ("useForm" | "useHttp" | "form", _) if is_inertia => Some(new(Library::Form, arguments)),
        ("InertiaForm", _) if is_inertia => Some(new(Library::Form, &[])),
        _ if matches!(root, "vform" | "form-backend-validation") && callee.chain().count() <= 2 => {
            Some(new(Library::Form, first))
        }
        // Middleware such as a cache or a rate limit returns the instance that it is given.
        _ if root.contains("axios") && root != "axios" => {
            derived(arguments.first()?.as_external()?, &[])
        }
        _ => None,
    }
}

/// Notes the request that a call makes, if it makes one.
pub(super) fn call(engine: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let config = engine.domain.config;
    let direct = client(config, callee).map(|client| (client, None));
    let found = direct.or_else(|| Some((client(config, callee.owner()?)?, callee.name())));
    let Some((client, member)) = found else { return other_request(engine, callee, call) };
    // With no argument, an instance requests its base.
    let has_base = client.library == Library::Axios && !client.options.is_empty();
    let blank = ["".into()];
    let call = match call.arguments {
        [] if has_base && member.is_some_and(|it| VERBS.contains(&it)) => {
            &Call { arguments: &blank, ..*call }
        }
        [] => return None,
        _ => call,
    };
    let mut written = read(engine, &client, member, call)?;
    if client.library == Library::Fetch && written.method.is_none() {
        written.method = call.site.and_then(|site| chained_verb(engine, site));
    }
    // Nuxt's `useFetch` can be given the client to use.
    let custom = written.options.own("$fetch");
    let custom = custom.and_then(|custom| self::client(config, custom.as_external()?));
    requests::note(engine, call, Sender::Client(&custom.unwrap_or(client)), &written);
    engine.run_callbacks(call);
    Some(Value::Unknown)
}

fn read(
    engine: &mut Engine,
    client: &Client,
    member: Option<&str>,
    call: &Call,
) -> Option<Written> {
    let [first, second, third] = [0, 1, 2].map(|index| call.argument(index).clone());
    let verb = member.and_then(|member| {
        let name = member.trim_start_matches('$').trim_end_matches("Form").to_ascii_lowercase();
        let name = name.as_str();
        // A member whose name is not known is taken for a verb that is not known.
        if member.is_empty() {
            Some(Value::Unknown)
        } else {
            VERBS.contains(&name).then(|| name.into())
        }
    });
    let has_body = verb
        .as_ref()
        .is_some_and(|verb| !matches!(verb.as_str(), Some("get" | "delete" | "head" | "options")));
    let request = |url: &Value, method: Option<Value>, options: &Value, body: &Value| Written {
        url: url.clone(),
        method,
        options: options.clone(),
        bodies: vec![body.clone()],
    };
    let none = &Value::Undefined;
    // `(url, options)`, or the options alone with a `url` among them.
    let configured = |engine: &mut Engine| {
        let is_options = |it: &Value| {
            it.as_object().is_some_and(|it| it.own("pathname").is_none() && !it.is_function())
        };
        if !first.alternatives().any(is_options) {
            let url =
                if first.is_function() { engine.call(&first, &[]) } else { engine.unref(&first) };
            return request(&url, None, &second, none);
        }
        match engine.unref(&first) {
            url if !url.is_same(&first) => request(&url, None, &second, none),
            _ => request(
                &engine.member(&first, "url"),
                None,
                if second.as_object().is_some() { &second } else { &first },
                none,
            ),
        }
    };
    let mut written = match (client.library, member, verb) {
        (
            Library::Axios | Library::Fetch | Library::Ky,
            None | Some("request" | "$request" | "raw" | "native"),
            _,
        )
        | (Library::JQuery, Some("ajax"), _)
        | (Library::Inertia, Some("visit"), _) => configured(engine),
        (Library::Axios, _, verb @ Some(_)) if has_body => request(&first, verb, &third, &second),
        (Library::Axios | Library::Ky, _, verb @ Some(_)) => request(&first, verb, &second, none),
        (Library::JQuery, Some(name @ ("get" | "post" | "getJSON" | "getScript" | "")), _) => {
            let method = match name {
                "" => Value::Unknown,
                "post" => "post".into(),
                _ => "get".into(),
            };
            Written { method: Some(method), bodies: vec![second.clone()], ..configured(engine) }
        }
        (Library::Xhr, Some("open"), _) | (Library::Superagent, None, _)
            if call.arguments.len() > 1 =>
        {
            request(&second, Some(first), none, none)
        }
        (Library::Form, Some("submit"), _)
            if call.arguments.len() > 1 && first.as_object().is_none() =>
        {
            request(&second, Some(first), none, none)
        }
        (Library::Form, Some("submit"), _) if first.own("url").is_some() => configured(engine),
        (Library::Inertia | Library::Form, _, verb @ Some(_)) if first.own("url").is_some() => {
            request(&engine.member(&first, "url"), verb, none, &second)
        }
        (Library::Inertia | Library::Form | Library::Superagent, _, verb @ Some(_)) => {
            request(&first, verb, none, &second)
        }
        (Library::Superagent, Some("del"), _) => request(&first, Some("delete".into()), none, none),
        _ => return None,
    };
    if client.library == Library::Form {
        for fields in &client.options {
            written.bodies.push(if fields.is_function() {
                engine.call(fields, &[Value::Unknown])
            } else {
                fields.clone()
            });
        }
        written.bodies.extend(client.lineage.iter().cloned().map(Value::External));
    }
    Some(written)
}

/// Requests that are not made through a client object.
fn other_request(engine: &mut Engine, callee: &Rc<External>, call: &Call) -> Option<Value> {
    let (first, root) = (call.argument(0), callee.root_name());
    let (url, method) = match callee.name()? {
        "sendBeacon" if root == "navigator" => (first, "post".into()),
        "load" if first.is_text() && is_selection(callee.owner()?) => {
            let sends = call.argument(1).as_object().is_some_and(|it| !it.is_function());
            (first, if sends { "post" } else { "get" }.into())
        }
        "useForm" if root.starts_with("laravel-precognition") && call.arguments.len() > 1 => {
            (call.argument(1), first.clone())
        }
        "use"
            if callee.chain().any(|it| it.name() == Some("interceptors"))
                && first.is_function() =>
        {
            engine.assign(
                &Value::External(callee.owner()?.clone()),
                "handlers",
                first.clone(),
                call.site?,
            );
            return Some(Value::Unknown);
        }
        _ if root == "wretch" => return wretch(engine, callee, call),
        _ => return jquery_plugin(engine, callee, call),
    };
    send(engine, call, url.clone(), method)
}

/// Whether a value is `$(…)`, or made from it.
pub(super) fn is_selection(external: &External) -> bool {
    let mut callees = external.chain().filter_map(|link| Some(link.as_call()?.0));
    callees.any(|callee| {
        client(&Config::default(), callee).is_some_and(|it| it.library == Library::JQuery)
    })
}

/// The app's own `$.fn.name`, called on a selection.
fn jquery_plugin(engine: &mut Engine, callee: &External, call: &Call) -> Option<Value> {
    let name = callee.name().filter(|_| callee.owner().is_some_and(|it| is_selection(it)))?;
    let roots =
        [Root::Global("jQuery".into()), Root::Global("$".into()), Root::Package("jquery".into())];
    let plugin = roots.into_iter().find_map(|root| {
        engine.external(root).as_external()?.assigned("fn")?.as_external()?.assigned(name)
    })?;
    Some(engine.invoke(&Call { callee: &plugin, ..*call }))
}

/// `wretch(base).url(path).get()`, whose URL is spread over the chain.
fn wretch(engine: &mut Engine, callee: &External, call: &Call) -> Option<Value> {
    let method = callee.name().filter(|name| VERBS.contains(name))?;
    let last = call.argument(usize::from(matches!(method, "post" | "put" | "patch")));
    let parts = callee
        .chain()
        .filter_map(|link| link.result_of("url").or(link.result_of("wretch"))?.first());
    let mut pieces: Vec<_> = std::iter::once(last)
        .chain(parts)
        .filter(|it| !it.is_nullish())
        .map(|it| (it.clone(), None))
        .collect();
    pieces.reverse();
    let url = engine.concatenate(&pieces);
    send(engine, call, url, method.into())
}

fn send(engine: &mut Engine, call: &Call, url: Value, method: Value) -> Option<Value> {
    let client = Client { library: Library::Xhr, options: Vec::new(), lineage: Vec::new() };
    let written =
        Written { url, method: Some(method), options: Value::Undefined, bodies: Vec::new() };
    requests::note(engine, call, Sender::Client(&client), &written);
    Some(Value::Unknown)
}

/// The verb in VueUse's `useFetch(url).json().post()`.
fn chained_verb(engine: &mut Engine, site: Place) -> Option<Value> {
    let script = engine.scripts.get(site.file)?;
    let mut call = site.node;
    loop {
        let member = engine.parent(site.file, call)?;
        let Node::Member { name, .. } = script[member] else { return None };
        match &script[name] {
            verb if VERBS.contains(&verb) => return Some(verb.into()),
            "json" | "text" | "blob" => call = engine.parent(site.file, member)?,
            _ => return None,
        }
    }
}
