//! Fills the registries with what the code that sets apps up registers.

use super::{
    Vue,
    model::{Action, startup, vuex},
};
use crate::extract::{
    interpret::Place, lang::script::Script, manifests::is_test_by_name, modules::Scripts,
    workspace::FileId,
};

impl<'p> Vue<'p> {
    pub(super) fn start_up(&mut self) {
        let scripts = self.app_scripts();
        for &(file, script) in &scripts {
            for call in script.calls().filter(|call| call.name.contains("defineStore")) {
                self.note_pinia_store(Place { file, node: call.node });
            }
        }
        let sites = startup::sites(&scripts, |_| true);
        if !sites.is_empty() {
            self.scripts.iter().for_each(|(file, _)| self.name_compiled_component(file));
        }
        startup::reach(&mut self.evaluator, &sites);
        vuex::read_stores(&mut self.evaluator, &self.apps, &scripts);

        let mut setups = std::mem::take(&mut self.evaluator.domain.model.setups);
        setups.sort_by_key(|setup| setup.action);
        for setup in setups {
            match setup.action {
                Action::Component => self.register_component(&setup),

                Action::NuxtComponent => self.register_nuxt_component(&setup),
                Action::NuxtFolder => self.register_nuxt_folder(&setup),
                Action::Store | Action::StoreModule => {}
                Action::Router => self.add_router(&setup),
                Action::Routes => self.add_routes(&setup),
            }
        }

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
