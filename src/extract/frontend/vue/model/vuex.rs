//! Vuex stores: their modules, and their members by namespace.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Action, Apps, VueDomain, class_modules, option};
use crate::extract::{
    interpret::{Code, Evaluator, Place, Value},
    lang::script::Script,
    modules::Scripts,
    workspace::{FileId, paths},
};

/// The most modules read for one store, which bounds a module that holds itself.
const MAX_MODULES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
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
pub struct Stores {
    /// The file that creates each store. A module that no store is known to hold is a store with none.
    pub origins: Vec<Option<FileId>>,
    pub modules: Vec<Module>,
    /// By kind and full name. Modules without a namespace can share one.
    members: FxHashMap<(Kind, SmolStr), Vec<Member>>,
    /// The modules that each function is an action of.
    pub actions: FxHashMap<Code, Vec<usize>>,
    /// The files that were searched for modules which no store is known to hold.
    searched: FxHashSet<FileId>,
    /// The methods of class modules, which tell the calls that are worth evaluating.
    pub class_methods: FxHashSet<SmolStr>,
}

#[derive(Clone)]
pub struct Module {
    pub store: usize,
    /// What comes before the names of its members. Empty, or ending in a slash.
    pub namespace: String,
    /// The keys that lead to its state, each with a slash after it.
    pub keys: String,
    /// An object or a class.
    pub definition: Value,
}

#[derive(Clone)]
pub struct Member {
    pub module: usize,
    /// The object that holds it, such as the module's `actions`.
    pub group: Value,
    pub name: SmolStr,
    pub value: Value,
}

impl Module {
    fn new(store: usize, namespace: String, keys: String, definition: Value) -> Self {
        Self { store, namespace, keys, definition }
    }
}

impl Stores {
    fn open(&mut self, origin: Option<FileId>) -> usize {
        self.origins.push(origin);
        self.origins.len() - 1
    }

    /// The members with a full name, in any store.
    pub fn named(&self, kind: Kind, path: &str) -> &[Member] {
        self.members.get(&(kind, path.into())).map_or(&[], Vec::as_slice)
    }

    /// The members that a full name means in `file`; none if stores that are as close differ.
    pub fn find(&self, apps: &Apps, file: FileId, kind: Kind, path: &str) -> Vec<Member> {
        let by_store =
            self.named(kind, path).iter().into_group_map_by(|it| self.modules[it.module].store);
        let by_store = by_store
            .into_iter()
            .sorted_by_key(|it| it.0)
            .filter_map(|(store, members)| Some((self.origins[store]?, members)));
        let mut closest = apps.closest(file, by_store.collect());
        let places = |members: &Vec<&Member>| {
            members.iter().map(|it| it.value.place().or(it.group.place())).collect_vec()
        };
        let agree = closest.iter().map(places).all_equal();
        closest.pop().filter(|_| agree).into_iter().flatten().cloned().collect()
    }

    /// The members that a name means to the actions of a module: its own, or else those of its namespace.
    pub fn find_local(&self, module: usize, kind: Kind, name: &str) -> Vec<Member> {
        let Module { store, namespace, .. } = &self.modules[module];
        let members = self.named(kind, &format!("{namespace}{name}")).iter();
        members
            .filter(|it| self.modules[it.module].store == *store)
            .cloned()
            .max_set_by_key(|it| it.module == module)
    }
}

/// Reads the stores that start-up code has made, and those that folders and classes stand for.
pub fn read_stores(
    evaluator: &mut Evaluator<impl VueDomain>,
    apps: &Apps,
    scripts: &[(FileId, &Script)],
) {
    for action in [Action::Store, Action::StoreModule] {
        for setup in
            evaluator.domain.vue().setups.extract_if(.., |it| it.action == action).collect_vec()
        {
            let [first, second] = setup.arguments;
            if action == Action::Store {
                let store = evaluator.domain.vue().vuex.open(Some(setup.site.file));
                add_modules(evaluator, Module::new(store, String::new(), String::new(), first));
            } else {
                register_module(evaluator, apps, setup.site.file, &first, &second);
            }
        }
    }
    read_nuxt_stores(evaluator, apps.scripts);
    for (file, name, class) in class_modules::self_registering(evaluator, scripts) {
        register_module(evaluator, apps, file, &name, &class);
    }
}

/// `store.registerModule(path, module)`, in `file`.
fn register_module(
    evaluator: &mut Evaluator<impl VueDomain>,
    apps: &Apps,
    file: FileId,
    path: &Value,
    module: &Value,
) {
    let keys = evaluator.one_or_many(path);
    let Some(keys) =
        keys.iter().map(|it| Some(format!("{}/", it.as_str()?))).collect::<Option<String>>()
    else {
        return;
    };
    let namespace = if is_namespaced(evaluator, module) { keys.clone() } else { String::new() };
    let vuex = &mut evaluator.domain.vue().vuex;
    let stores =
        vuex.origins.iter().zip(0..).filter_map(|(origin, store)| Some(((*origin)?, store)));
    let mut stores = apps.closest(file, stores.collect());
    if stores.is_empty() {
        stores.push(vuex.open(Some(file)));
    }
    for store in stores {
        add_modules(evaluator, Module::new(store, namespace.clone(), keys.clone(), module.clone()));
    }
}

/// In Nuxt 2, each file of `store/` is a namespaced module, or one option of its folder's.
fn read_nuxt_stores(evaluator: &mut Evaluator<impl VueDomain>, scripts: Scripts) {
    let workspace = scripts.workspace;
    for nuxt in scripts.modules.nuxt_apps().iter().filter(|nuxt| nuxt.major < 3) {
        let Some(app) = nuxt.layers.first() else { continue };
        let folder = app.config.get("dir.store").as_str().unwrap_or("store");
        let Some(folder) = paths::join(&app.src_dir, folder) else { continue };
        let store = evaluator.domain.vue().vuex.open(Some(app.file));
        for file in workspace.files_under(&folder) {
            let path = paths::below(&folder, workspace.path(file)).unwrap_or_default();
            let Some(script) = scripts.get(file) else { continue };
            let exports = match script.export("default") {
                Some(_) => evaluator.default_export(file),
                None => Value::Module(file),
            };
            let (inner, stem) = (paths::parent(path), paths::stem(path));
            let (name, module) = match stem {
                "index" => ("", exports),
                _ if Kind::ALL.iter().any(|kind| kind.option() == stem) => {
                    ("", evaluator.object([(stem.into(), exports)]))
                }
                _ => (stem, exports),
            };
            let keys = [inner, name].into_iter().filter(|key| !key.is_empty());
            let path = keys.map(|key| format!("{key}/")).join("");
            add_modules(evaluator, Module::new(store, path.clone(), path, module));
        }
    }
}

/// A module that no store is known to hold can still name its own members.
pub fn read_loose_modules(
    evaluator: &mut Evaluator<impl VueDomain>,
    file: FileId,
    script: &Script,
) {
    let vuex = &mut evaluator.domain.vue().vuex;
    if !vuex.searched.insert(file)
        || script.functions().any(|(it, _)| vuex.actions.contains_key(&(file, it)))
    {
        return;
    }
    for (node, _) in script.nodes() {
        let is_module = script.has_key(node, &["actions"])
            && script.has_key(node, &["mutations", "namespaced"]);
        let is_known = |it: &Module| it.definition.place() == Some(Place { file, node });
        if is_module && !evaluator.domain.vue().vuex.modules.iter().any(is_known) {
            let (store, module) =
                (evaluator.domain.vue().vuex.open(None), evaluator.evaluate(file, node));
            add_modules(evaluator, Module::new(store, String::new(), String::new(), module));
        }
    }
}

fn is_namespaced(evaluator: &mut Evaluator<impl VueDomain>, module: &Value) -> bool {
    let options = class_modules::options(evaluator, module);
    evaluator.member(&options, "namespaced").truth() == Some(true)
}

/// Adds a module and those inside it.
fn add_modules(evaluator: &mut Evaluator<impl VueDomain>, root: Module) {
    let place = root.definition.place();
    let mut pending = vec![root];
    for _ in 0..MAX_MODULES {
        let Some(module) = pending.pop() else { return };
        let options = class_modules::options(evaluator, &module.definition);
        let children = evaluator.member(&options, "modules");
        for (key, child) in evaluator.entries(&children) {
            let own =
                if is_namespaced(evaluator, &child) { format!("{key}/") } else { String::new() };
            pending.push(Module::new(
                module.store,
                format!("{}{own}", module.namespace),
                format!("{}{key}/", module.keys),
                child,
            ));
        }
        let (index, namespace) =
            (evaluator.domain.vue().vuex.modules.len(), module.namespace.clone());
        evaluator.domain.vue().vuex.modules.push(module);
        for kind in Kind::ALL {
            let mut group = evaluator.member(&options, kind.option());
            if group.is_function() {
                group = evaluator.apart(|it| it.call(&group, &[]));
            }
            for (name, member) in evaluator.entries(&group) {
                let is_root = option(&member, "root").is_some_and(|it| it.truth() == Some(true));
                let path = if is_root { name.clone() } else { format!("{namespace}{name}").into() };
                let (vuex, value) = (
                    &mut evaluator.domain.vue().vuex,
                    option(&member, "handler").unwrap_or(member),
                );
                if let (Kind::Action, Some(code)) = (kind, value.function()) {
                    vuex.actions.entry(code).or_default().push(index);
                }
                vuex.members.entry((kind, path)).or_default().push(Member {
                    module: index,
                    group: group.clone(),
                    name,
                    value,
                });
            }
        }
    }
    if let Some(place) = place {
        evaluator.report_limit(place, "this makes too many store modules to read");
    }
}
