//! The HTTP libraries: which values are their clients.

use std::rc::Rc;

use super::config::Config;
use crate::extract::interpret::{Call, External, Root, Value};

pub(super) const VERBS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Library {
    /// Also what copies its options, and the clients of `.assay/http.jsonc`.
    Axios,
    VueResource,
    AngularJs,
    /// `HttpClient`.
    Angular,
    Fetch,
    /// Also Nuxt's `$fetch` and `useFetch`.
    Ofetch,
    /// `useFetch` and `createFetch`.
    VueUse,
    /// `fetchBaseQuery`.
    RtkQuery,
    Ky,
    Umi,
    OpenApi,
    RequestJs,
    Mande,
    JQuery,
    Xhr,
    EventSource,
    Inertia,
    /// A form object whose verbs take a URL and send its fields.
    Form,
    Superagent,
}

impl Library {
    /// The options that give a base. Any other is ignored, as the library ignores it.
    pub fn base_options(self) -> &'static [&'static str] {
        match self {
            Self::Axios | Self::Ofetch => &["baseURL"],
            Self::VueUse | Self::RtkQuery | Self::OpenApi => &["baseUrl"],
            Self::Ky => &["prefixUrl", "prefix"],
            Self::Umi => &["prefix"],
            _ => &[],
        }
    }

    /// The options that give the method, the strongest first.
    pub fn method_options(self) -> &'static [&'static str] {
        match self {
            Self::JQuery => &["method", "type"],
            Self::EventSource => &[],
            _ => &["method"],
        }
    }

    /// Whether it fills in `{id}` from its options. Others send that as it is.
    pub fn fills_placeholders(self) -> bool {
        matches!(self, Self::OpenApi | Self::VueResource)
    }
}

#[derive(Clone)]
pub(super) struct Client {
    pub library: Library,
    /// The options that it was made with, the latest first.
    pub options: Vec<Value>,
    /// It, then what it was made from. Defaults and interceptors are set on these.
    pub lineage: Vec<Rc<External>>,
    /// The options of one request, for its interceptors.
    pub given: Value,
}

impl Client {
    /// One that no code can give defaults to.
    pub fn detached(library: Library, options: &[Value]) -> Self {
        Self { library, options: options.to_vec(), lineage: Vec::new(), given: Value::Undefined }
    }
}

/// The global that stands for AngularJS's `$http` service.
pub(super) const ANGULAR_JS: &str = "AngularJS $http";

fn package_library(specifier: &str) -> Option<Library> {
    Some(match specifier {
        "axios" | "redaxios" | "xior" | "apisauce" => Library::Axios,
        "umi-request" => Library::Umi,
        "node-fetch" | "cross-fetch" | "isomorphic-fetch" | "unfetch" | "isomorphic-unfetch" => {
            Library::Fetch
        }
        "ky" | "ky-universal" => Library::Ky,
        "@rails/request.js" => Library::RequestJs,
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
        ANGULAR_JS if is_global => Library::AngularJs,
        "http" if matches!(from.as_str(), "vue" | "Vue") => Library::VueResource,
        "useAxios" if is_global || from.starts_with("@vueuse/") => Library::Axios,
        "fetch" if is_global || from.ends_with("fetch") => Library::Fetch,
        "fetchEventSource" => Library::Fetch,
        "EventSource" if is_global => Library::EventSource,
        "useFetch" if from.starts_with("@vueuse/") => Library::VueUse,
        "$fetch" | "ofetch" | "useFetch" | "useLazyFetch" => {
            let is_nuxt = is_global || from.starts_with(['#', '@']) || from.starts_with("nuxt");
            (is_nuxt || from.ends_with("fetch")).then_some(Library::Ofetch)?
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
                | "mande"
                | "fetchEventSource"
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

/// Whether a call of a library's function gives a client, as `mande(base)` does.
pub(super) fn makes_client(call: &Call) -> bool {
    call.callee.package().is_some_and(is_client_word)
        && call.symbolic().as_external().is_some_and(is_client)
}

pub(super) fn client(config: &Config, external: &Rc<External>) -> Option<Client> {
    let new = |library, options: &[Value]| Client {
        lineage: vec![external.clone()],
        ..Client::detached(library, options)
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
        ("create" | "noConflict" | "agent", Some(owner)) => derived(owner, first),
        ("extend", Some(owner)) => derived(owner, first).filter(|it| it.library != Library::JQuery),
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
        ("openapi-fetch", _) => Some(new(Library::OpenApi, first)),
        ("mande", _) if root == "mande" => Some(new(Library::Mande, first)),
        ("request", Some(_)) if root == "Nova" => Some(new(Library::Axios, &[])),
        ("createFetch", _) if root == "ofetch" => {
            Some(new(Library::Ofetch, first.first().and_then(|it| it.own("defaults")).as_slice()))
        }
        ("createFetch", _) => Some(new(Library::VueUse, first)),
        ("useRequestFetch", _) => Some(new(Library::Ofetch, &[])),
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
