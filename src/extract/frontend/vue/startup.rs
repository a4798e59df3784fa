//! Runs the code that sets apps up, and fills the registries with what it registers.

use rustc_hash::FxHashSet;

use super::{Vue, apps, framework::Action};
use crate::extract::{
    interpret::Place,
    lang::script::{CallSite, FunctionId, Node, Origin, Script},
    manifests::is_test_by_name,
    modules::Scripts,
    workspace::FileId,
};

impl<'p> Vue<'p> {
    pub(super) fn start_up(&mut self) {
        let workspace = self.scripts.workspace;
        self.evaluator.domain.own_files = apps::framework_files(workspace);
        let mut sites = Vec::new();
        for (file, script) in self.app_scripts() {
            for call in script.calls() {
                let place = Place { file, node: call.node };
                sites.extend(stage(script, &call).map(|stage| (stage, place)));
                if call.name.contains("defineStore") {
                    self.note_pinia_store(place);
                }
            }
        }
        if !sites.is_empty() {
            self.scripts.iter().for_each(|(file, _)| self.name_compiled_component(file));
        }
        sites.sort_unstable();
        for (_, site) in &sites {
            self.evaluator.load(site.file);
        }
        let mut ran = FxHashSet::default();
        for (_, site) in sites {
            self.reach(site, &mut ran);
        }

        let mut setups = std::mem::take(&mut self.evaluator.domain.setups);
        setups.sort_by_key(|setup| setup.action);
        for setup in setups {
            match setup.action {
                Action::Component => self.register_component(&setup),
                Action::Mixin => self.register_mixin(&setup),
                Action::NuxtComponent => self.register_nuxt_component(&setup),
                Action::NuxtFolder => self.register_nuxt_folder(&setup),
                Action::Store => self.add_store(&setup),
                Action::StoreModule => self.add_store_module(&setup),
                Action::Router => self.add_router(&setup),
                Action::Routes => self.add_routes(&setup),
            }
        }
        self.add_nuxt_stores();
        self.add_class_modules();
        self.add_page_routers();
        self.add_loose_records();
    }

    /// The scripts that can be part of an app.
    pub(super) fn app_scripts(&self) -> Vec<(FileId, &'p Script)> {
        let is_foreign = |file| {
            is_test_by_name(self.scripts.workspace.path(file))
                || self.scripts.is_page(file)
                || self.evaluator.domain.own_files.contains(&file)
        };
        self.scripts.iter().filter(|&(file, _)| !is_foreign(file)).collect()
    }

    /// Runs the functions around a call, from the outside in, until the call has been made.
    fn reach(&mut self, site: Place, ran: &mut FxHashSet<Place>) {
        let Some(script) = self.scripts.get(site.file) else { return };
        let functions: Vec<_> = script.functions_around(site.node).collect();
        for function in functions.into_iter().rev().filter(|&it| it != FunctionId::MODULE) {
            if !self.evaluator.domain.reached.contains(&site)
                && ran.insert(Place { node: script[function].node, ..site })
            {
                self.evaluator.run_function(site.file, function, true);
            }
        }
        if !self.evaluator.domain.reached.contains(&site) {
            self.evaluator.evaluate(site.file, site.node);
        }
    }
}

/// False only if start-up is sure to find neither, which is quick to tell.
pub(super) fn may_have_stores_or_routers(scripts: Scripts) -> bool {
    let is_sign = |name: &str| {
        name.ends_with("defineStore")
            || matches!(
                name,
                "vuex"
                    | "Vuex"
                    | "registerModule"
                    | "vuex-module-decorators"
                    | "createRouter"
                    | "VueRouter"
                    | "vue-router"
                    | "vue-router/vite"
                    | "unplugin-vue-router/vite"
                    | "vite-plugin-pages"
            )
    };
    scripts.iter().any(|(_, script)| script.names().any(is_sign))
        || !scripts.modules.nuxt_apps().is_empty()
}

/// Entry points run first, as they give the helpers that register things their arguments.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Entry,
    Plugin,
    Registration,
}

fn stage(script: &Script, call: &CallSite) -> Option<Stage> {
    let is_method = call.receiver.is_some();
    let registers = match call.name {
        "createApp" | "createSSRApp" => return Some(Stage::Entry),
        "use" if is_method => {
            let signs = ["vue", "Vue", "vueApp", "enhanceApp", "boot", "defineBoot"];
            return script.mentions(&signs).then_some(Stage::Plugin);
        }
        "component" => is_method && call.arguments.len() == 2,
        "mixin" | "registerModule" | "addRoute" | "addRoutes" => is_method,
        "createStore" | "Store" => script.mentions(&["vuex", "Vuex"]),
        "addComponent" | "addComponentsDir" => script.mentions(&["@nuxt/kit", "nuxt/kit"]),
        "createRouter" | "VueRouter" => true,
        _ => {
            call.is_new
                && matches!(script[call.callee], Node::Local(binding)
                    if matches!(script[binding].origin, Origin::Import(import)
                        if &script[import.specifier] == "vue-router"))
        }
    };
    registers.then_some(Stage::Registration)
}
