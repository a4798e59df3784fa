//! Finds and runs the code that sets apps up.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::VueDomain;
use crate::extract::{
    interpret::{Evaluator, Place},
    lang::script::{CallSite, FunctionId, Node, Origin, Script},
    workspace::FileId,
};

/// Those of the calls that set an app up which are `wanted`, in the order in which to make them.
pub fn sites(scripts: &[(FileId, &Script)], wanted: fn(&CallSite) -> bool) -> Vec<Place> {
    let sites = scripts.iter().flat_map(|&(file, script)| {
        script
            .calls()
            .filter(wanted)
            .filter_map(move |call| Some((stage(script, &call)?, Place { file, node: call.node })))
    });
    sites.sorted_unstable().map(|(_, site)| site).collect()
}

/// Runs the functions around each call, from the outside in, until the call has been made.
pub fn reach(evaluator: &mut Evaluator<impl VueDomain>, sites: &[Place]) {
    sites.iter().for_each(|site| drop(evaluator.load(site.file)));
    let mut ran = FxHashSet::default();
    for &site in sites {
        let Some(script) = evaluator.scripts.get(site.file) else { continue };
        let functions: Vec<_> = script.functions_around(site.node).collect();
        for function in functions.into_iter().rev().filter(|&it| it != FunctionId::MODULE) {
            if !evaluator.domain.vue().reached.contains(&site) && ran.insert((site.file, function))
            {
                evaluator.run_function(site.file, function, true);
            }
        }
        if !evaluator.domain.vue().reached.contains(&site) {
            evaluator.evaluate(site.file, site.node);
        }
    }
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
