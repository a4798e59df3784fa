//! The HTTP libraries: which values are their clients.

use std::rc::Rc;

use super::config::Config;
use crate::extract::interpret::{External, Root, Value};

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
    /// `HttpClient`.
    Angular,
}

#[derive(Clone)]
pub(super) struct Client {
    pub library: Library,
    /// The options that it was made with, the latest first.
    pub options: Vec<Value>,
    /// It, then what it was made from. Defaults and interceptors are set on these.
    pub lineage: Vec<Rc<External>>,
}

impl Client {
    /// One that no code can give defaults to.
    pub fn detached(library: Library, options: &[Value]) -> Self {
        Self { library, options: options.to_vec(), lineage: Vec::new() }
    }
}

/// The global that stands for AngularJS's `$http` service.
pub(super) const ANGULAR_JS: &str = "AngularJS $http";

fn package_library(specifier: &str) -> Option<Library> {
    Some(match specifier {
        "axios" | "redaxios" | "xior" | "apisauce" | "umi-request" => Library::Axios,
        "node-fetch" | "cross-fetch" | "isomorphic-fetch" | "unfetch" | "isomorphic-unfetch" => {
            Library::Fetch
        }
        "ky" | "ky-universal" | "@rails/request.js" => Library::Ky,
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
        "axios" | ANGULAR_JS if is_global => Library::Axios,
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
                | "@angular/common/http"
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

pub(super) fn client(config: &Config, external: &Rc<External>) -> Option<Client> {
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
        // A value that is declared with a class as its type counts as a result of that class.
        ("HttpClient", _) if root == "@angular/common/http" => Some(new(Library::Angular, &[])),
        ("inject", _) if root == "@angular/core" => {
            let token = arguments.first()?.as_external()?;
            (token.name() == Some("HttpClient")).then(|| new(Library::Angular, &[]))
        }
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

/// Whether a value is `$(…)`, or made from it.
pub(super) fn is_selection(external: &External) -> bool {
    let mut callees = external.chain().filter_map(|link| Some(link.as_call()?.0));
    callees.any(|callee| {
        client(&Config::default(), callee).is_some_and(|it| it.library == Library::JQuery)
    })
}
