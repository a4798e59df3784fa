//! What the evaluator is told about a server: which calls belong to a router, and which are worth following.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    Engine, chi,
    detours::{self, Detour},
    echo,
    flavour::Flavour,
    gin, gorilla,
    handlers::{self, Wrappers},
    injection::{self, Container},
    net_http,
    router::{self, Handle, Root, View},
};
use crate::{
    extract::{
        frameworks::routers::Routers,
        interpret::{
            Call, Code, Domain, External, Place, Scripts, Value,
            go::{Go, results, structs, types},
            parts,
        },
        lang::script::Node,
        workspace::{FileId, Workspace, paths},
    },
    facts::Diagnostic,
};

/// What is known of a tree before anything runs.
pub(super) struct Survey {
    pub sites: FxHashSet<Place>,
    /// The folders of the packages that hold a site, or import one that does.
    pub leading: FxHashSet<SmolStr>,
    /// The routers that any file imports.
    pub flavours: FxHashSet<Flavour>,
}

/// The run of one program.
pub(super) struct Server {
    pub survey: Rc<Survey>,
    /// That of its module.
    pub folder: SmolStr,
    pub has_main: bool,
    pub routers: Routers,
    /// By `RouterId`.
    pub roots: Vec<Root>,
    pub views: Vec<View>,
    pub wrappers: Wrappers,
    pub container: Container,
    /// The functions that were given to another module, with what they have captured.
    pub callbacks: FxHashMap<Code, Value>,
    /// The sites that have run with a callee that was known.
    pub reached: FxHashSet<Place>,
    pub entered: FxHashSet<Code>,
    /// The functions whose callers have been looked for.
    pub climbed: FxHashSet<Code>,
    /// How many routers there were when the running function was woken. None for `main`.
    pub routers_before_waking: usize,
    /// No program uses the running code.
    pub is_unused: bool,
    pub notes: Vec<Diagnostic>,
    pub detour: Detour,
}

impl Server {
    pub fn new(survey: Rc<Survey>, folder: SmolStr, has_main: bool) -> Self {
        Self {
            survey,
            folder,
            has_main,
            routers: Routers::default(),
            roots: Vec::new(),
            views: Vec::new(),
            wrappers: Wrappers::default(),
            container: Container::default(),
            callbacks: FxHashMap::default(),
            reached: FxHashSet::default(),
            entered: FxHashSet::default(),
            climbed: FxHashSet::default(),
            routers_before_waking: 0,
            is_unused: false,
            notes: Vec::new(),
            detour: Detour::default(),
        }
    }

    pub fn leads_to_routes(&self, workspace: &Workspace, file: FileId) -> bool {
        self.survey.leading.contains(paths::parent(workspace.path(file)))
    }
}

impl Domain for Server {
    type Dialect = Go;
    type Conventions = ();

    const STEPS: u32 = 3_000_000;
    const RUNS_IN_ORDER: bool = true;

    fn call(go: &mut Engine, call: &Call) -> Option<Value> {
        let result = router_call(go, call);
        if let Some(site) = call.site.filter(|it| go.domain.survey.sites.contains(it))
            && (result.is_some() || is_no_registration(call))
        {
            go.domain.reached.insert(site);
        }
        result.or_else(|| match call.callee {
            Value::External(callee) => outside_call(go, callee, call),
            Value::Object(callee) if callee.is_from_open_scope().is_some() => {
                Some(detours::call(go, callee.function()?, call))
            }
            _ => None,
        })
    }

    fn runs_top_level(_: Scripts, _: FileId) -> bool {
        false
    }

    fn member(go: &mut Engine, object: &Value, name: &str) -> Option<Value> {
        match object {
            Value::External(package) => {
                match (Flavour::of(package.package().filter(|_| package.from.is_none())?)?, name) {
                    (Flavour::Http, "DefaultServeMux") => Some(Handle::DEFAULT_MUX.value(go)),
                    (Flavour::Echo, _) if router::VERBS.contains(&name) => Some(name.into()),
                    _ => None,
                }
            }
            _ => Some(Handle::of(object)?.member(go, name)),
        }
    }

    fn assign(go: &mut Engine, _: &Value, _: &str, value: &Value, _: Place) -> Option<()> {
        handlers::hand_over(go, value);
        None
    }

    fn argument(go: &mut Engine, of: Place, index: usize) -> Option<Value> {
        let Node::Function(function) = go.scripts.get(of.file)?[of.node] else { return None };
        let written = *types::signature(go, (of.file, function))[0].get(index)?;
        Some(injection::provide(go, written, 0))
    }
}

fn router_call(go: &mut Engine, call: &Call) -> Option<Value> {
    let (handle, name) = match call.callee {
        Value::External(callee) => {
            let (flavour, name, owner) =
                (Flavour::of(callee.package()?)?, callee.name()?, callee.owner()?);
            match (flavour, name) {
                _ if owner.from.is_some() => (router::stand_in(go, flavour, owner, call)?, name),
                (Flavour::Http, "Handle" | "HandleFunc") => (Handle::DEFAULT_MUX, name),
                _ => {
                    return flavour
                        .is_made_by(name, call)
                        .then(|| Handle::new(go, flavour, call.site).value(go));
                }
            }
        }
        _ => Handle::method_of(call.callee)?,
    };
    let arguments: Vec<_> = call.arguments.iter().flat_map(results).cloned().collect();
    let call = &Call { arguments: &arguments, ..*call };
    let result = match handle.flavour(go) {
        Flavour::Http => net_http::method(go, handle, name, call),
        Flavour::Chi => chi::method(go, handle, name, call),
        Flavour::Gin => gin::method(go, handle, name, call),
        Flavour::Echo => echo::method(go, handle, name, call),
        Flavour::Gorilla => gorilla::method(go, handle, name, call),
    };
    // What is not modelled may start the server.
    Some(result.map(|it| it.value(go)).unwrap_or_else(|| {
        handle.hand_over(go);
        if name == "BasePath" { handle.base_path(go) } else { Value::Unknown }
    }))
}

/// Whether a site turns out to call the tree's own code, or something such as an HTTP client.
fn is_no_registration(call: &Call) -> bool {
    let takes_function =
        call.arguments.iter().any(|it| it.is_function() || parts(it, structs::ABSTRACT).is_some());
    match call.callee {
        Value::External(callee) => {
            let is_of_router = |flavour| {
                flavour != Flavour::Http || callee.chain().any(|it| it.name() == Some("ServeMux"))
            };
            !takes_function && !callee.package().and_then(Flavour::of).is_some_and(is_of_router)
        }
        callee => callee.is_function() || (!takes_function && callee.as_object().is_some()),
    }
}

/// A call of another module. It may serve the routers and call the functions that it is given.
fn outside_call(go: &mut Engine, callee: &External, call: &Call) -> Option<Value> {
    let (package, name) = (callee.package()?, callee.name().unwrap_or_default());
    if let Some(result) = injection::call(go, package, name, call) {
        return Some(result);
    }
    let fields = call.argument(0).as_object().filter(|_| call.is_new).map(|it| it.own_entries());
    for argument in fields.iter().flatten().map(|it| &it.1).chain(call.arguments) {
        handlers::hand_over(go, argument);
        go.domain.callbacks.extend(argument.function().map(|it| (it, argument.clone())));
        if matches!(name, "Do" | "Go") && argument.is_function() {
            go.call(argument, &[Value::Unknown]);
        }
        if name.contains("Register") && Handle::of(argument).is_some() {
            router::note(
                go,
                call.site,
                format!("{package} is given a router, and the routes that it adds are not known"),
            );
        }
    }
    None
}
