//! What the evaluator is told about Node: which calls belong to a framework, and which run callbacks.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    express, fastify,
    handlers::Wrappers,
    hono, host, koa, nest,
    router::{Flavour, Handle, State},
};
use crate::{
    extract::{
        frameworks::routers::Routers,
        interpret::{Call, Code, Domain, Evaluator, Js, Place, Value},
        lang::script::{FunctionId, NodeId, Origin},
        workspace::FileId,
    },
    facts::Diagnostic,
};

/// The functions of packages and hosts that serve the router which they are given.
const SERVERS: [&str; 8] = [
    "createServer",
    "createSecureServer",
    "createAdaptorServer",
    "serve",
    "handle",
    "fire",
    "onRequest",
    "serverless-http",
];

pub(super) type Engine<'p> = Evaluator<'p, Server>;

#[derive(Default)]
pub(super) struct Server {
    pub routers: Routers,
    /// By `RouterId`.
    pub states: Vec<State>,
    pub nest_apps: Vec<nest::App>,
    pub wrappers: Wrappers,
    /// In each file, the calls that look as if they made a router or registered something, in order.
    pub sites: FxHashMap<FileId, Vec<NodeId>>,
    /// The calls that have run with a callee that was known.
    pub reached: FxHashSet<Place>,
    pub notes: Vec<Diagnostic>,
    /// The functions that have been called.
    pub entered: FxHashSet<Code>,
    /// The files that a manifest starts.
    pub entries: FxHashSet<FileId>,
    /// The folders of the packages that depend on a framework.
    pub folders: Vec<SmolStr>,
}

impl Domain for Server {
    type Dialect = Js;
    type Conventions = ();

    const STEPS: u32 = 3_000_000;
    const RUNS_IN_ORDER: bool = true;

    fn call(js: &mut Engine, call: &Call) -> Option<Value> {
        js.domain.entered.extend(call.callee.function());
        let result = router_method(js, call).or_else(|| package_function(js, call));
        let is_known =
            result.is_some() || call.callee.as_object().is_some() || is_of_a_client(call);
        if let Some(site) =
            call.site.filter(|it| is_known && js.domain.sites.contains_key(&it.file))
        {
            js.domain.reached.insert(site);
        }
        result.or_else(|| promise(js, call)).or_else(|| nest::setting(js, call)).or_else(|| {
            match call.callee {
                Value::Object(_) => Wrappers::call(js, call),
                _ => host::call(js, call)
                    .or_else(|| js.utility(call))
                    .or_else(|| outside_call(js, call)),
            }
        })
    }

    /// Other imports run when they are first read, but `import './routes'` is never read.
    fn loading(js: &mut Engine, file: FileId) {
        let Some(script) = js.scripts.get(file) else { return };
        let bound = script.bindings().filter_map(|(_, binding)| match binding.origin {
            Origin::Import(import) => Some(import.specifier),
            _ => None,
        });
        let bound: FxHashSet<_> = bound.chain(script.star_exports.iter().copied()).collect();
        let place = Place { file, node: script[FunctionId::MODULE].node };
        for &specifier in script.imports.iter().filter(|it| !bound.contains(it)) {
            if let Value::Module(imported) = js.import_named(file, script, specifier) {
                js.deeper(place, |js| js.load(imported));
            }
        }
    }

    fn global(js: &mut Engine, file: FileId, name: &str) -> Option<Value> {
        host::global(js, file, name)
    }

    /// Code that fills the environment from a file leaves each setting at its default.
    fn assign(_: &mut Engine, object: &Value, name: &str, value: &Value, _: Place) -> Option<()> {
        let is_setting = object.as_external()?.member(name).as_external()?.env_key().is_some();
        (is_setting && value.as_str().is_none()).then_some(())
    }

    fn member(js: &mut Engine, object: &Value, name: &str) -> Option<Value> {
        Handle::of(js, object).map(|handle| handle.member(js, name))
    }
}

fn router_method(js: &mut Engine, call: &Call) -> Option<Value> {
    let (handle, name) = Handle::method_of(js, call)?;
    let result = match handle.flavour(js) {
        Flavour::Express => express::method(js, &handle, &name, call),
        Flavour::Koa | Flavour::KoaRouter => koa::method(js, &handle, &name, call),
        Flavour::Fastify => fastify::method(js, &handle, &name, call),
        Flavour::Hono => hono::method(js, &handle, &name, call),
        Flavour::Nest => nest::method(js, &handle, &name, call),
    };
    // What is not modelled mostly returns the router, for a chain of calls.
    Some(result.unwrap_or_else(|| {
        run_callbacks(js, call);
        handle.object
    }))
}

fn package_function(js: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let package = callee.package()?.trim_start_matches("npm:").trim_start_matches("jsr:@hono/");
    // The package itself has the empty name, whatever it is imported as.
    let name = if callee.from.is_some() { callee.name()? } else { "" };
    [express::function, koa::function, fastify::function, hono::function, nest::function]
        .into_iter()
        .find_map(|function| function(js, package, name, call))
}

/// Whether the callee comes from a package that is no framework, as `get` of an HTTP client does.
fn is_of_a_client(call: &Call) -> bool {
    let package = call.callee.as_external().map(|callee| callee.root_name());
    package.is_some_and(|it| {
        !["express", "fastify", "koa", "hono"].iter().any(|name| it.contains(name))
    })
}

/// A call of code that is not in the tree.
fn outside_call(js: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.external_name().unwrap_or_default();
    if SERVERS.contains(&callee) {
        for argument in call.arguments {
            Handle::of(js, argument).inspect(|handle| handle.hand_over(js));
        }
    }
    // A promise stands for its value, so what comes after one runs at once.
    if call.name == Some("then") && call.argument(0).is_function() {
        return Some(js.call(call.argument(0), &[call.this.cloned().unwrap_or_default()]));
    }
    run_callbacks(js, call);
    None
}

/// Runs the callbacks that may be a part of the start: those that register something, and those that
/// an entry file hands out, as to a process manager or a parser of commands.
fn run_callbacks(js: &mut Engine, call: &Call) {
    let is_listener =
        matches!(call.name, Some("on" | "once" | "addListener" | "catch" | "addHook"));
    let is_start = !is_listener && call.site.is_some_and(|it| js.domain.entries.contains(&it.file));
    for argument in call.arguments {
        let options = argument
            .as_object()
            .filter(|it| is_start && it.prototype().is_none() && !it.is_function());
        let members = options.into_iter().flat_map(|it| it.own_entries()).map(|(_, member)| member);
        for callback in members.chain([argument.clone()]) {
            let Some((file, function)) = callback.function() else { continue };
            if is_start || super::sites::any_in(js, file, function) {
                js.call(&callback, &[const { Value::Unknown }; 3]);
            }
        }
    }
}

/// Start-up waits for its promises.
fn promise(js: &mut Engine, call: &Call) -> Option<Value> {
    (call.is_new && call.callee.as_external()?.name()? == "Promise")
        .then(|| js.new_promise(call.argument(0)))
}
