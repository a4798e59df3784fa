//! The model of Vue, Vuex and Pinia that both edges and calls are found with.

mod apps;
mod class_modules;
mod classes;
pub mod definitions;
mod mapped;
mod markup;
pub mod pinia;

pub mod startup;
pub mod this;
pub mod vuex;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

pub use self::{
    apps::Apps,
    classes::declared_names,
    definitions::{Layers, option},
    mapped::Mapped,
};
use crate::extract::{
    interpret::{Call, Domain, Evaluator, External, Js, Place, Value},
    workspace::FileId,
};

/// A domain that lets [`call`] see the calls that leave the tree.
pub trait VueDomain: Domain<Dialect = Js> {
    fn vue(&mut self) -> &mut Model;
}

/// What start-up code has told Vue and its libraries.
#[derive(Default)]
pub struct Model {
    /// The calls that set an app up and are still to be read, in the order in which they ran.
    pub setups: Vec<Setup>,
    /// The sites of such calls, and of the others that start-up must reach.
    reached: FxHashSet<Place>,
    /// What each app is created from, by the call that does so.
    pub roots: BTreeMap<Place, Value>,
    /// The global mixins, each with the file that registers it.
    pub mixins: Vec<(FileId, Layers)>,
    pub vuex: vuex::Stores,
    /// What the function of each setup store of Pinia returns.
    set_up: BTreeMap<pinia::Key, Value>,
}

pub struct Setup {
    pub action: Action,
    pub site: Place,
    /// The file whose code led to the call.
    pub origin: FileId,
    pub receiver: Value,
    pub arguments: [Value; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Component,
    NuxtComponent,
    NuxtFolder,
    Store,
    StoreModule,
    Router,
    Routes,
}

pub fn call(evaluator: &mut Evaluator<impl VueDomain>, call: &Call) -> Option<Value> {
    let first = call.argument(0);
    let name = call.callee.external_name().or(call.name)?;
    match name {
        "defineComponent" | "defineNuxtComponent" => {
            // `defineComponent(setup, options)` has its options last.
            call.arguments.get(usize::from(first.is_function())).or(Some(first)).cloned()
        }
        "getModule" if first.as_object().is_some_and(|it| it.is_class()) => {
            Some(evaluator.member(first, "prototype"))
        }
        "extend" if call.arguments.len() == 1 => definitions::extend(evaluator, call),
        "mixins" | "Mixins" | "vue-typed-mixins" => {
            let mixins = evaluator.array(call.arguments.to_vec());
            Some(evaluator.object([("mixins".into(), mixins)]))
        }
        _ => mapped::helper(evaluator, call)
            .or_else(|| evaluator.is_lasting().then(|| set_up(evaluator, name, call))?),
    }
}

fn set_up(evaluator: &mut Evaluator<impl VueDomain>, name: &str, call: &Call) -> Option<Value> {
    let (first, receiver) = (call.argument(0), || call.this.cloned().unwrap_or_default());
    if name == "use" {
        evaluator.domain.vue().reached.extend(call.site);
        definitions::install(evaluator, call);
        return Some(receiver());
    }
    let site = call.site?;
    let origin = evaluator.outermost(site).file;
    if matches!(name, "createApp" | "createSSRApp")
        || (call.is_new && definitions::is_vue_itself(call.callee))
    {
        evaluator.domain.vue().reached.insert(site);
        evaluator.domain.vue().roots.insert(site, first.clone());
        return None;
    }
    let action = match name {
        "mixin" => {
            let mixin = (origin, definitions::layers(evaluator, first));
            evaluator.domain.vue().reached.insert(site);
            evaluator.domain.vue().mixins.push(mixin);
            return Some(receiver());
        }
        "component" if call.arguments.len() == 2 => Action::Component,
        "addComponent" => Action::NuxtComponent,
        "addComponentsDir" => Action::NuxtFolder,
        "registerModule" => Action::StoreModule,
        "addRoute" | "addRoutes" => Action::Routes,
        _ if makes_router(call.callee.as_external()?) => Action::Router,
        _ if makes_store(call.callee.as_external()?) => Action::Store,
        _ => return None,
    };
    let arguments = [first.clone(), call.argument(1).clone()];
    let model = evaluator.domain.vue();
    model.reached.insert(site);
    model.setups.push(Setup { action, site, origin, receiver: receiver(), arguments });
    // Vue 2's `Vue.component` gives the component, and Vue 3's `app.component` the app.
    (action == Action::Component).then(|| {
        if definitions::is_vue_itself(&receiver()) { call.argument(1).clone() } else { receiver() }
    })
}

pub fn makes_router(callee: &External) -> bool {
    match callee.name() {
        Some("createRouter") => !callee.root_name().contains("h3"),
        Some("vue-router" | "VueRouter") => true,
        Some("Router") => callee.root_name() == "vue-router",
        _ => false,
    }
}

pub fn makes_store(callee: &External) -> bool {
    matches!(callee.name(), Some("createStore" | "Store"))
        && (callee.package().is_none() || callee.root_name().contains("vuex"))
}
