//! The evaluator's domain for HTTP, and the order in which a frontend is run.

use std::{cell::OnceCell, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    bases, components,
    config::Config,
    handed, libraries, named, platform, provided, queries,
    requests::Notes,
    signatures, sources,
    summaries::{self, Summaries},
    untraced, url, vuex,
};
use crate::extract::{
    frontend::{
        conventions::{self, Browser},
        reactive::as_state,
        vue::model::{self, Apps, Model, VueDomain, this},
    },
    interpret::{Call, Domain, Evaluator, Js, Place, Root, Value},
    lang::script::{FunctionId, Node},
    modules::Scripts,
    routes::{Backends, RouteTable},
    workspace::FileId,
};

pub(super) type Engine<'p, 'f> = Evaluator<'p, Frontend<'f>>;

pub(super) struct Frontend<'f> {
    pub scripts: Scripts<'f>,
    pub routes: &'f RouteTable,
    pub config: &'f Config,
    pub files: &'f [FileId],
    pub notes: Notes,
    pub summaries: Summaries,
    pub provided: provided::Provided,
    pub components: components::Components,
    pub model: Model,
    pub apps: Rc<Apps<'f>>,
    pub getters: vuex::Getters,
    /// Each default base of a global client, and a file that sets it.
    pub base_setters: FxHashSet<(url::Url, FileId)>,
    /// See [`sources::with_own_client`].
    pub with_own_client: OnceCell<FxHashSet<FileId>>,
    /// What start-up code passed to each function and class, as far as it is not data.
    wiring: FxHashMap<Place, Vec<Value>>,
}

impl<'f> Frontend<'f> {
    pub fn new(
        scripts: Scripts<'f>,
        routes: &'f RouteTable,
        config: &'f Config,
        files: &'f [FileId],
    ) -> Self {
        Self {
            scripts,
            routes,
            config,
            files,
            notes: Notes::default(),
            summaries: Summaries::default(),
            provided: provided::Provided::default(),
            components: components::Components::default(),
            model: Model::default(),
            apps: Rc::new(Apps::new(scripts, move || sources::imports(scripts, files))),
            getters: FxHashMap::default(),
            base_setters: FxHashSet::default(),
            with_own_client: OnceCell::new(),
            wiring: FxHashMap::default(),
        }
    }

    fn note_wiring(&mut self, call: &Call) {
        let Some(callee) = call.callee.place() else { return };
        let is_wiring = |value: &&Value| match value {
            Value::String(_) | Value::Text(_) => url::Url::is_base(value),
            Value::Object(object) if call.is_new => !object.is_array(),
            Value::Object(object) => {
                let holds_service = || {
                    object.own_entries().iter().any(|(_, it)| is_service(it) || it.is_function())
                };
                object.prototype().is_some() || holds_service()
            }
            other => is_service(other),
        };
        let kept =
            call.arguments.iter().map(|it| Some(it).filter(is_wiring).cloned().unwrap_or_default());
        let Some(known) = self.wiring.get_mut(&callee) else {
            self.wiring.insert(callee, kept.collect());
            return;
        };
        for (known, new) in known.iter_mut().zip(kept.chain(std::iter::repeat(Value::Unknown))) {
            // A factory that runs twice makes the same kind of client twice.
            let is_remade = call.is_new
                && known.place().is_some()
                && known.place() == new.place()
                && new.as_object().is_some_and(|it| it.has_methods());
            if !known.is_same(&new) && !is_remade {
                *known = Value::Unknown;
            }
        }
    }
}

/// The backends that a request can reach, if the code that is running makes one at `call`.
pub(super) fn backends<'f>(engine: &Engine<'_, 'f>, call: &Call) -> Backends<'f> {
    let file = call.site.map(|site| engine.scripts.workspace.path(engine.outermost(site).file));
    engine.domain.routes.backends_of(file.map_or("", |path| path))
}

/// Whether a value is a client, an instance or a module, rather than data.
pub(super) fn is_service(value: &Value) -> bool {
    match value {
        Value::External(external) => libraries::is_client(external),
        Value::Object(object) => object.prototype().is_some(),
        other => matches!(other, Value::Module(_)),
    }
}

/// Runs what sets the frontend up, then each file's top level, then each function that calls.
pub(super) fn run(engine: &mut Engine, files: &[FileId]) {
    let scripts = engine.domain.scripts;
    engine.domain.summaries.is_starting = true;
    for (file, function) in sources::setup(scripts, files) {
        engine.run_function(file, function, true);
    }
    vuex::start_up(engine);
    components::provide_options(engine);
    let window = engine.host_global("window");
    let is_provided = |name: &str| {
        let global = window.as_external().and_then(|window| window.assigned(name));
        engine.domain.provided.has_member(name)
            || global.is_some_and(|it| !matches!(it, Value::Unknown))
    };
    let files = sources::callers(scripts, files, engine.domain.config, is_provided);
    for &file in files.iter().filter(|&&file| !scripts.is_component(file)) {
        engine.load(file);
    }
    engine.domain.summaries.is_starting = false;
    engine.domain.summaries.clear();
    for (file, script) in scripts.among(&files) {
        // Other code seldom imports more of a component than the file itself.
        let is_private = scripts.is_component(file) && !engine.has_met(file);
        engine.load(file);
        summaries::run_all(engine, file, script);
        components::run_inherited(engine, file);
        engine.release(file);
        if is_private {
            engine.domain.summaries.forget(file, script);
            engine.domain.components.forget(file);
            engine.forget(file);
        }
    }
    vuex::run_made_actions(engine);
}

impl VueDomain for Frontend<'_> {
    fn vue(&mut self) -> &mut Model {
        &mut self.model
    }
}

impl Domain for Frontend<'_> {
    type Dialect = Js;
    type Conventions = Browser;

    const EXHAUSTIVE: bool = true;

    fn call(engine: &mut Evaluator<Self>, call: &Call) -> Option<Value> {
        if let Some(url) = named::call(engine, call) {
            return Some(url);
        }
        if call.callee.as_object().is_some() {
            if engine.is_lasting() {
                engine.domain.note_wiring(call);
            }
            // The app's own form class is given the first values of its fields.
            if call.is_new && call.name.is_some_and(|name| name.ends_with("Form")) {
                as_state(call.argument(0));
            }
            return summaries::shortcut(engine, call);
        }
        signatures::call(engine, call)
            .or_else(|| platform::call(engine, call))
            .or_else(|| queries::call(engine, call))
            .or_else(|| provided::call(engine, call))
            .or_else(|| vuex::call(engine, call))
            .or_else(|| components::store(engine, call))
            .or_else(|| model::call(engine, call))
            .or_else(|| {
                if libraries::makes_client(call) {
                    return None;
                }
                let is_handed = handed::call(engine, call).is_some();
                let result = conventions::helper(engine, call);
                if !is_handed && result.is_none() {
                    untraced::call(engine, call);
                }
                result
            })
    }

    fn element(engine: &mut Evaluator<Self>, element: &Call) {
        provided::element(engine, element);
        queries::element(engine, element);
        handed::element(engine, element);
    }

    fn global(engine: &mut Evaluator<Self>, _: FileId, name: &str) -> Option<Value> {
        let window = (name == "axios").then(|| engine.host_global("window"))?;
        Some(engine.member(&window, name))
    }

    fn missing_module(engine: &mut Evaluator<Self>, specifier: &str) -> Option<Value> {
        named::is_generated(specifier).then(|| engine.external(Root::Package(specifier.into())))
    }

    fn shares_globals(&self, file: FileId) -> bool {
        self.files.binary_search(&file).is_ok()
    }

    fn member(engine: &mut Evaluator<Self>, object: &Value, name: &str) -> Option<Value> {
        if object.is_text() {
            // Older versions of Ziggy give their text through `.url()`.
            return (name == "url").then(|| engine.constant(object.clone()));
        }
        provided::member(engine, object, name).or_else(|| vuex::member(engine, object, name))
    }

    fn assign(
        engine: &mut Evaluator<Self>,
        object: &Value,
        name: &str,
        value: &Value,
        target: Place,
    ) -> Option<()> {
        bases::assign(engine, object, name, value, target);
        provided::assign(engine, object, name, value, target);
        // A patch of the browser's own function adds a header or a spinner, and passes the call on.
        let is_patch = matches!(name, "fetch" | "XMLHttpRequest" | "EventSource");
        (is_patch && object.as_external()?.root_name() == "window").then_some(())
    }

    fn this(engine: &mut Evaluator<Self>, file: FileId, function: FunctionId) -> Option<Value> {
        if let Some([store, _]) = vuex::given(engine, file, function) {
            return Some(store);
        }
        let owner = this::of_function(engine, file, function)?;
        components::of(engine, owner)
    }

    fn argument(engine: &mut Evaluator<Self>, of: Place, index: usize) -> Option<Value> {
        let wired = engine.domain.wiring.get(&of).and_then(|arguments| arguments.get(index));
        if let Some(value) = wired.filter(|value| !matches!(value, Value::Unknown)) {
            return Some(value.clone());
        }
        let script = engine.scripts.get(of.file)?;
        let Node::Function(function) = script[of.node] else { return None };
        let parameter = *script[script[function].parameters].get(index)?;
        match script.identifier(parameter) {
            // `jQuery(function ($) {})` and its like pass jQuery itself.
            Some("$" | "jQuery") => Some(engine.external(Root::Global("jQuery".into()))),
            Some("$http") if script.mentions(&["angular", "$scope"]) => {
                Some(engine.external(Root::Global(libraries::ANGULAR_JS.into())))
            }
            _ if index > 0 => None,
            _ if let Some([_, context]) = vuex::given(engine, of.file, function) => Some(context),
            _ => this::of_expression(engine, of.file, parameter)
                .and_then(|it| components::of(engine, it)),
        }
    }
}
