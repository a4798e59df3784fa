//! Vuex stores: their members by namespace, and the `dispatch` and `commit` calls that name them.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    Vue,
    framework::{self, Setup},
    options::option,
};
use crate::extract::{
    graph::SymbolId,
    interpret::Value,
    lang::script::{CallSite, FunctionId, Node, Script},
    workspace::{FileId, paths},
};

/// The most modules read for one store, which bounds a module that holds itself.
const MAX_MODULES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Action,
    Mutation,
    Getter,
    State,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Action, Self::Mutation, Self::Getter, Self::State];

    pub fn option(self) -> &'static str {
        match self {
            Self::Action => "actions",
            Self::Mutation => "mutations",
            Self::Getter => "getters",
            Self::State => "state",
        }
    }
}

#[derive(Default)]
pub(super) struct Stores {
    stores: Vec<Store>,
    modules: Vec<Module>,
    /// The modules that each function is an action of.
    actions: FxHashMap<(FileId, FunctionId), Vec<usize>>,
    /// The files that were searched for modules which no store is known to hold.
    searched: FxHashSet<FileId>,
    /// The methods of class modules, which tell the calls that are worth evaluating.
    pub class_methods: FxHashSet<SmolStr>,
}

#[derive(Default)]
struct Store {
    /// The file that creates it. A module that no store is known to hold is a store with none.
    origin: Option<FileId>,
    /// By kind and full name, each member with its module.
    members: FxHashMap<(Kind, SmolStr), Vec<(usize, SymbolId)>>,
}

struct Module {
    store: usize,
    /// Empty, or ending in a slash.
    namespace: String,
}

impl Stores {
    pub fn is_empty(&self) -> bool {
        self.stores.is_empty()
    }

    fn open(&mut self, origin: Option<FileId>) -> usize {
        self.stores.push(Store { origin, ..Store::default() });
        self.stores.len() - 1
    }

    fn members(&self, store: usize, kind: Kind, path: &str) -> &[(usize, SymbolId)] {
        self.stores[store].members.get(&(kind, path.into())).map_or(&[], Vec::as_slice)
    }
}

impl Vue<'_> {
    pub(super) fn add_store(&mut self, setup: &Setup) {
        let store = self.vuex.open(Some(setup.site.file));
        self.add_modules(store, String::new(), setup.arguments[0].clone());
    }

    /// `store.registerModule(path, module)`.
    pub(super) fn add_store_module(&mut self, setup: &Setup) {
        let [path, module] = &setup.arguments;
        self.register_module(setup.site.file, path, module);
    }

    pub(super) fn register_module(&mut self, file: FileId, path: &Value, module: &Value) {
        let keys = self.evaluator.one_or_many(path);
        let Some(keys) = keys.iter().map(Value::as_str).collect::<Option<Vec<_>>>() else { return };
        let namespace =
            if self.is_namespaced(module) { keys.join("/") + "/" } else { String::new() };
        let stores = self.vuex.stores.iter().enumerate();
        let stores = stores.filter_map(|(index, store)| Some((store.origin?, index))).collect();
        let mut stores = self.apps.closest(file, stores);
        if stores.is_empty() {
            stores.push(self.vuex.open(Some(file)));
        }
        for store in stores {
            self.add_modules(store, namespace.clone(), module.clone());
        }
    }

    /// In Nuxt 2, each file of `store/` is a namespaced module, or one option of its folder's.
    pub(super) fn add_nuxt_stores(&mut self) {
        let workspace = self.scripts.workspace;
        for nuxt in self.scripts.modules.nuxt_apps().iter().filter(|nuxt| nuxt.major < 3) {
            let Some(app) = nuxt.layers.first() else { continue };
            let folder = app.config.get("dir.store").as_str().unwrap_or("store");
            let Some(folder) = paths::join(&app.src_dir, folder) else { continue };
            let store = self.vuex.open(Some(app.file));
            for file in workspace.files_under(&folder) {
                let path = paths::below(&folder, workspace.path(file)).unwrap_or_default();
                let Some(script) = self.scripts.get(file) else { continue };
                let exports = match script.export("default") {
                    Some(_) => self.evaluator.default_export(file),
                    None => Value::Module(file),
                };
                let (inner, stem) = (paths::parent(path), paths::stem(path));
                let (name, module) = match stem {
                    "index" => ("", exports),
                    _ if Kind::ALL.iter().any(|kind| kind.option() == stem) => {
                        ("", self.evaluator.object([(stem.into(), exports)]))
                    }
                    _ => (stem, exports),
                };
                let keys = [inner, name].into_iter().filter(|key| !key.is_empty());
                self.add_modules(store, keys.map(|key| format!("{key}/")).join(""), module);
            }
        }
    }

    fn is_namespaced(&mut self, module: &Value) -> bool {
        let module = self.module_options(module);
        self.evaluator.member(&module, "namespaced").truth() == Some(true)
    }

    fn add_modules(&mut self, store: usize, namespace: String, root: Value) {
        let place = root.place();
        let mut pending = vec![(namespace, root)];
        for _ in 0..MAX_MODULES {
            let Some((namespace, module)) = pending.pop() else { return };
            let module = self.module_options(&module);
            let children = self.evaluator.member(&module, "modules");
            for (key, child) in self.evaluator.entries(&children) {
                let own =
                    if self.is_namespaced(&child) { format!("{key}/") } else { String::new() };
                pending.push((format!("{namespace}{own}"), child));
            }
            for kind in Kind::ALL {
                let group = self.evaluator.member(&module, kind.option());
                self.add_members(store, &namespace, kind, group);
            }
            self.vuex.modules.push(Module { store, namespace });
        }
        if let Some(place) = place {
            self.doubt(place, "this makes too many store modules to read");
        }
    }

    /// Adds the members of the module that is about to be listed.
    fn add_members(&mut self, store: usize, namespace: &str, kind: Kind, mut group: Value) {
        let module = self.vuex.modules.len();
        if group.is_function() {
            group = self.evaluator.apart(|it| it.call(&group, &[]));
        }
        for (name, member) in self.evaluator.entries(&group) {
            let is_root = option(&member, "root").is_some_and(|it| it.truth() == Some(true));
            let member = option(&member, "handler").unwrap_or(member);
            if let (Kind::Action, Some(code)) = (kind, member.function()) {
                self.vuex.actions.entry(code).or_default().push(module);
            }
            let symbol = match kind {
                Kind::State => self.symbol_of_key(&group, &name),
                _ => self.symbol_of(&member),
            };
            let path = if is_root { name } else { format!("{namespace}{name}").into() };
            if let Some(symbol) = symbol {
                let members = &mut self.vuex.stores[store].members;
                members.entry((kind, path)).or_default().push((module, symbol));
            }
        }
    }

    /// The members that a full name means in `file`. Modules without a namespace can share one.
    pub(super) fn vuex_targets(&mut self, file: FileId, kind: Kind, path: &str) -> Vec<SymbolId> {
        let stores = self.vuex.stores.iter().enumerate().filter_map(|(index, store)| {
            let members = self.vuex.members(index, kind, path);
            let symbols: Vec<_> = members.iter().map(|&(_, symbol)| symbol).collect();
            Some((store.origin?, symbols)).filter(|_| !members.is_empty())
        });
        let closest = self.apps.closest(file, stores.collect());
        closest.into_iter().all_equal_value().unwrap_or_default()
    }

    /// What a call runs, if its callee, called `name`, is a store's `dispatch` or `commit`.
    pub(super) fn dispatched(
        &mut self,
        file: FileId,
        script: &Script,
        call: &CallSite,
        name: &str,
    ) -> Option<Vec<SymbolId>> {
        let kind = match name {
            "dispatch" => Kind::Action,
            "commit" => Kind::Mutation,
            _ => return None,
        };
        self.add_loose_modules(file, script);
        let mut around = script.functions_around(call.node);
        let modules = around.find_map(|function| self.vuex.actions.get(&(file, function))).cloned();
        let source = call.receiver.or(script.declaration(call.callee).map(|it| it.1));
        // A class module has its context as `this.context`.
        let is_context = script.parameter(source.unwrap_or(call.callee)).is_some()
            || source.is_some_and(|it| script.word(it) == Some("context"));
        let is_local = modules.is_some() && is_context;
        let is_root = |source| match script[source] {
            Node::This => modules.is_some(),
            _ if script.word(source) == Some("$store") => true,
            _ => script.is_handed(source, "store"),
        };
        if !is_local && !source.is_some_and(is_root) && !self.is_of_store(file, call) {
            return None;
        }

        let given = self.evaluator.evaluate(file, call.argument(0));
        let (given, settings) = option(&given, "type").map_or((given, 2), |given| (given, 1));
        let settings = self.evaluator.evaluate(file, call.argument(settings));
        let is_local =
            is_local && option(&settings, "root").is_none_or(|it| it.truth() != Some(true));
        let mut targets = Vec::new();
        for path in given.alternatives().filter_map(Value::as_str) {
            let Some(modules) = modules.as_ref().filter(|_| is_local) else {
                targets.extend(self.vuex_targets(file, kind, path));
                continue;
            };
            for &index in modules {
                let Module { store, namespace } = &self.vuex.modules[index];
                let members = self.vuex.members(*store, kind, &format!("{namespace}{path}"));
                let own_first = members.iter().max_set_by_key(|(module, _)| *module == index);
                targets.extend(own_first.into_iter().map(|&(_, symbol)| symbol));
            }
        }
        Some(targets)
    }

    fn is_of_store(&mut self, file: FileId, call: &CallSite) -> bool {
        let callee = self.value(file, call.callee);
        callee.alternatives().filter_map(|it| it.as_external()?.owner()).any(|store| {
            store.name() == Some("$store")
                || store.result_of("useStore").is_some()
                || store.as_call().is_some_and(|(maker, _)| framework::makes_store(maker))
        })
    }

    /// A module that no store is known to hold can still name its own members.
    fn add_loose_modules(&mut self, file: FileId, script: &Script) {
        if !self.vuex.searched.insert(file)
            || script.functions().any(|(it, _)| self.vuex.actions.contains_key(&(file, it)))
        {
            return;
        }
        for (node, _) in script.nodes() {
            if script.has_key(node, &["actions"])
                && script.has_key(node, &["mutations", "namespaced"])
            {
                let (store, module) = (self.vuex.open(None), self.evaluator.evaluate(file, node));
                self.add_modules(store, String::new(), module);
            }
        }
    }
}
