//! Navigate edges: links, calls on a router, and the answers of guards.

use itertools::Itertools;

use super::{
    Vue,
    model::{self, option},
    names,
    options::is_store,
    route_table::{Destination, HOLE},
};
use crate::extract::{
    graph::EdgeType,
    interpret::{Place, Value},
    lang::{
        script::{CallSite, FunctionId, Node, NodeId, Script},
        sfc,
    },
    workspace::FileId,
};

/// Options whose value is a guard.
const GUARD_OPTIONS: [&str; 4] =
    ["beforeEnter", "beforeRouteEnter", "beforeRouteLeave", "beforeRouteUpdate"];

impl Vue<'_> {
    pub(super) fn link_navigation(&mut self, file: FileId, script: &Script) {
        if self.routers.all.is_empty() {
            return;
        }
        let may_hold_router = script.names().any(|name| name.contains("outer"));
        for (node, code) in script.nodes() {
            if let Node::Property { key, value, .. } = code
                && script.string(key).is_some_and(|key| GUARD_OPTIONS.contains(&key))
            {
                self.link_guards(file, value);
            }
            let Some(call) = script.call(node) else { continue };
            let (place, first) = (Place { file, node }, call.argument(0));
            let is_given = script.parameter(call.callee).is_some();
            match script.destructured_key(call.callee).unwrap_or(call.name) {
                sfc::LINK if script.string(first).is_some_and(|tag| self.is_link(file, tag)) => {
                    self.navigate(place, call.argument(1), None);
                }
                "push" | "replace" if may_hold_router && call.arguments.len() <= 3 => {
                    if let Some(router) = self.router_called(file, script, &call) {
                        self.navigate(place, first, self.routers.of(&router));
                    }
                }
                "navigateTo"
                    if matches!(self.evaluator.evaluate(file, call.callee), Value::External(_)) =>
                {
                    self.navigate(place, first, None);
                }
                "redirect" if is_given && self.scripts.modules.nuxt(file).is_some() => {
                    self.navigate(place, call.arguments.last().copied().unwrap_or_default(), None);
                }
                // Middleware that a guard hands its arguments to.
                "next" if is_guards_next(script, call.callee) => {
                    self.navigate(place, first, None);
                }
                "beforeEach" | "beforeResolve" if call.receiver.is_some() => {
                    self.link_guards(file, first);
                }
                "onBeforeRouteLeave" | "onBeforeRouteUpdate" | "defineNuxtRouteMiddleware" => {
                    self.link_guards(file, first);
                }
                _ => {}
            }
        }
    }

    /// Whether a tag with a `to` is a link. Those of component libraries hand it to the router.
    fn is_link(&mut self, file: FileId, tag: &str) -> bool {
        let name = names::pascalize(tag);
        let is_component =
            self.scripts.component(file).is_some_and(|it| it.tags.iter().any(|it| it.name == tag));
        matches!(name.as_str(), "RouterLink" | "NuxtLink")
            || (is_component
                && !name.contains("Portal")
                && !sfc::is_native_since_vue3(tag)
                && self.resolve_tag(file, tag).is_none_or(|files| files.is_empty()))
    }

    /// The router whose method a call is.
    fn router_called(&mut self, file: FileId, script: &Script, call: &CallSite) -> Option<Value> {
        if call.receiver.is_some_and(|it| script.word(it) == Some("$router")) {
            return Some(Value::Unknown);
        }
        if let Some(receiver) = call.receiver.filter(|&it| script.word(it) == Some("router")) {
            let is_of_store = matches!(script[receiver], Node::Member { object, .. }
                if self.instance(file, object).is_some_and(|it| is_store(&it)));
            if is_of_store || self.is_handed_router(file, script, receiver) {
                return Some(Value::Unknown);
            }
        }
        let callee = self.value(file, call.callee);
        let router = callee.alternatives().filter_map(|it| it.as_external()?.owner()).find(|it| {
            it.name() == Some("$router")
                || (it.result_of("useRouter").is_some() && !is_of_other_framework(it.root_name()))
                || it.as_call().is_some_and(|(maker, _)| model::makes_router(maker))
        });
        router.cloned().map(Value::External)
    }

    /// A plain parameter is Vue's router only where something besides its name says so.
    fn is_handed_router(&self, file: FileId, script: &Script, node: NodeId) -> bool {
        const SIGNS: [&str; 9] = [
            "vue",
            "vue-router",
            "addRoute",
            "addRoutes",
            "afterEach",
            "beforeEach",
            "beforeResolve",
            "currentRoute",
            "isReady",
        ];
        let is_plain = fellow_parameters(script, node).iter().any(|&it| script[it] == script[node]);
        script.is_handed(node, "router")
            && (!is_plain
                || self.scripts.is_component(file)
                || SIGNS.iter().any(|&sign| script.mentions(&[sign])))
    }

    /// Reads a guard, or a list of them.
    fn link_guards(&mut self, file: FileId, node: NodeId) {
        let value = self.evaluator.evaluate(file, node);
        let guards = if value.is_function() { vec![value] } else { self.evaluator.items(&value) };
        for (file, function) in guards.iter().filter_map(|it| it.function()) {
            self.link_guard(file, function);
        }
    }

    fn link_guard(&mut self, file: FileId, function: FunctionId) {
        let Some(script) = self.scripts.get(file) else { return };
        let guard = &script[function];
        let next = script[guard.parameters].get(2).map(|&next| script[next]);
        for node in guard.nodes() {
            let destination = match (script[node], script.call(node)) {
                (Node::Return(value), _) if script.function_of(node) == function => value,
                (_, Some(call)) if Some(script[call.callee]) == next => call.argument(0),
                _ => continue,
            };
            self.navigate(Place { file, node }, destination, None);
        }
    }

    fn navigate(&mut self, from: Place, destination: NodeId, router: Option<usize>) {
        let Some(script) = self.scripts.get(from.file) else { return };
        let value = self.evaluator.evaluate(from.file, destination);
        // A choice that is spelled out here leads to each page; one made elsewhere is computed.
        let is_spelled_out =
            matches!(script[destination], Node::If { .. } | Node::Binary { .. } | Node::Object(_));
        if matches!(value, Value::Either(_)) && !is_spelled_out {
            return;
        }
        for destination in destinations(&value) {
            let routers = self.routers.all.iter().enumerate();
            let routers = routers.filter(|(index, it)| {
                router.is_none_or(|router| router == *index) && it.table.has(&destination)
            });
            let pages = routers.map(|(_, it)| (it.origin, it.table.page(&destination)));
            let pages = match router {
                Some(_) => pages.map(|(_, page)| page).collect(),
                None => self.apps.closest(from.file, pages.collect()),
            };
            let page = pages.into_iter().all_equal_value().ok().flatten();
            if let Some(target) = page.and_then(|page| self.symbols.component(page)) {
                self.link(from, EdgeType::Navigate, target);
            }
        }
    }
}

/// Whether `next` is taken together with a guard's other arguments, unlike that of a server.
fn is_guards_next(script: &Script, next: NodeId) -> bool {
    let parameters = fellow_parameters(script, next);
    let is_route = |&it: &NodeId| {
        script.word(it).is_some_and(|name| matches!(name.trim_start_matches('_'), "to" | "from"))
    };
    let is_destructured = parameters.iter().all(|&it| script[it] != script[next]);
    parameters.iter().any(is_route)
        || (!parameters.is_empty() && is_destructured && script.mentions(&["to"]))
}

/// The parameters of the function that a name is given to.
fn fellow_parameters(script: &Script, name: NodeId) -> &[NodeId] {
    script.parameter(name).map_or(&[], |it| &script[script[script[it].function].parameters])
}

fn is_of_other_framework(package: &str) -> bool {
    package.starts_with("next") || package.contains("react") || package.starts_with("expo")
}

/// What a value can mean as the `to` of a link.
pub(super) fn destinations(value: &Value) -> Vec<Destination> {
    let mut found = Vec::new();
    for value in value.alternatives() {
        match (value, option(value, "name"), option(value, "path")) {
            (_, Some(name), _) if !name.is_nullish() => {
                let names = name.alternatives().filter_map(Value::as_str);
                found.extend(names.map(|name| Destination::Name(name.into())));
            }
            (_, _, Some(paths)) => found.extend(paths.alternatives().filter_map(path)),
            (Value::External(localised), ..) => {
                let call = localised.as_call().filter(|(callee, _)| {
                    matches!(callee.name(), Some("localePath" | "$localePath"))
                        || callee.result_of("useLocalePath").is_some()
                });
                match call.and_then(|(_, arguments)| arguments.first()) {
                    Some(Value::String(name)) if !name.starts_with('/') => {
                        found.push(Destination::Name(name.to_string()));
                    }
                    given => found.extend(given.into_iter().flat_map(destinations)),
                }
            }
            _ => found.extend(path(value)),
        }
    }
    found
}

fn path(value: &Value) -> Option<Destination> {
    let path = value.is_text().then(|| value.spelled(HOLE))?;
    // `/${page}` can be any route, and `/loans/${id}` only one.
    let route = path.split(['?', '#']).next().unwrap_or_default();
    let is_anchored = !route.contains(HOLE) || route.contains(|it| it != HOLE && it != '/');
    is_anchored.then_some(Destination::Path(path))
}
