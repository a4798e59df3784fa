//! The domain, which the models report to.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Engine,
    events::{Event, RouteOptions, Site, add_mount, add_route, mount_unread, new_router, note},
    model_of,
    patterns::{HOLE, Syntax},
};
use crate::{
    extract::{
        frameworks::routers::Routers,
        interpret::{
            Call, Code, Domain, Place, Value, native, parts,
            python::{Arguments, HOST, Python, classes, present, settings, site_in_tree},
        },
        lang::script::{NodeId, Script},
        routes::{Join, RouterId},
    },
    facts::RouteStatus,
};

/// Its parts are its id, and how many uncertain imports were under way when it was made.
const ROUTER: &str = "router";
/// A package with one of these in its name is, or extends, a framework.
const EXTENDED: [&str; 6] = ["django", "fastapi", "flask", "ninja", "rest_framework", "starlette"];
#[derive(Default)]
pub(super) struct Server {
    pub routers: Routers,
    /// In order. Their paths are parsed at the end, when all converters are known.
    pub events: Vec<Event>,
    pub apps: Vec<(RouterId, Value)>,
    /// Django's patterns, and the routers that make them.
    pub made: Vec<Value>,
    /// The functions that run once an app has started.
    pub hooks: Vec<Value>,
    /// The calls in the tree whose callee was known.
    pub reached: FxHashSet<Place>,
    pub entered: FxHashSet<Code>,
    /// The best status that the code which is being run can give.
    pub status: RouteStatus,
}

impl Domain for Server {
    type Dialect = Python;
    type Conventions = ();

    const RUNS_IN_ORDER: bool = true;
    const STEPS: u32 = 5_000_000;

    fn call(py: &mut Engine, call: &Call) -> Option<Value> {
        py.domain.entered.extend(call.callee.function());
        let package = call.callee.package();
        if package == Some(HOST) {
            return for_model(py, call.callee.as_external()?.name()?, call);
        }
        // What an extension of a framework does with a call is not known.
        let is_extension = package.is_some_and(|it| EXTENDED.iter().any(|name| it.contains(name)));
        if !is_extension && !matches!(call.callee, Value::Unknown | Value::Undefined) {
            py.domain.reached.extend(call.site);
        }
        None
    }

    /// What a view or model of Django has, whichever package its base is from.
    fn member(py: &mut Engine, class: &Value, name: &str) -> Option<Value> {
        let (module, function) = match classes::name(class).and(Some(name))? {
            "as_view" => ("django.views", "as_view"),
            "_meta" => ("django.db.models", "Options"),
            _ => return None,
        };
        let (function, class) = (model_of(py, module, function), vec![class.clone()]);
        Some(if name == "_meta" {
            py.call(&function, &class)
        } else {
            py.bind(function, None, class)
        })
    }
}

/// The functions of the module [`HOST`] that are about routes. The dialect's `_assay.pyi` describes them.
fn for_model(py: &mut Engine, function: &str, call: &Call) -> Option<Value> {
    let arguments = Arguments::new(call.arguments);
    let (first, second, third) = (call.argument(0), call.argument(1), call.argument(2));
    let keyword = |name| arguments.keyword(name).unwrap_or(Value::Null);
    match function {
        "here" => {
            let place = spelling_site(py, call, first);
            return Some(native(py, "place", Vec::new(), place));
        }
        "new_router" => {
            let framework = ["fastapi", "flask", "starlette"]
                .into_iter()
                .find(|&it| first.as_str() == Some(it))?;
            let place = site_in_tree(py, call)?;
            let id = new_router(
                py,
                framework,
                arguments.positional.get(1).filter(|it| !it.is_nullish()),
                place.file,
            );
            py.domain.routers[id].app = py.domain.routers[id].is_app.then_some(place);
            if keyword("joins_as_written").truth() == Some(true) {
                py.domain.routers[id].join = Join::Concatenated;
            }
            let parts = [id.0 as i32, py.dialect.uncertain_imports as i32].map(Value::Number);
            return Some(native(py, ROUTER, parts.into(), None));
        }
        "made" => py.domain.made.push(first.clone()),
        "later" => py.domain.hooks.push(first.clone()),
        "route" | "mount" => {
            let place = keyword("at").place().or_else(|| spelling_site(py, call, second))?;
            if !first.alternatives().any(|it| parts(it, ROUTER).is_some()) {
                note(py, place, "this registers on a router that is not known");
            }
            for router in first.alternatives() {
                let Some(&[Value::Number(id), Value::Number(imports)]) = parts(router, ROUTER)
                else {
                    continue;
                };
                let may_skip = py.may_be_skipped(router.as_object()?)
                    || py.dialect.uncertain_imports as i32 > imports;
                let status = py.domain.status.max(if may_skip {
                    RouteStatus::Conditional
                } else {
                    RouteStatus::Live
                });
                let (id, site) = (RouterId(id as usize), Site { place, status }.unless_sure(third));
                let path = (
                    second,
                    if py.domain.routers[id].framework == "flask" {
                        Syntax::Flask
                    } else {
                        Syntax::Starlette
                    },
                );
                let (name, host) = (keyword("name"), keyword("host"));
                for target in present(third) {
                    if function == "route" {
                        let methods = Some(keyword("methods")).filter(|it| !it.is_nullish());
                        let is_loose = keyword("is_loose").truth() == Some(true);
                        let options = RouteOptions {
                            methods,
                            name: name.clone(),
                            host: host.clone(),
                            package: keyword("package"),
                            is_loose,
                        };
                        add_route(py, id, path, target, &options, site);
                    } else if let Some(child) = router_in(target, 4) {
                        add_mount(
                            py,
                            id,
                            path,
                            child,
                            (name.as_str().unwrap_or_default().into(), &host),
                            site,
                        );
                    } else if !target.is_nullish() {
                        mount_unread(py, id, path, target, site);
                    }
                }
            }
        }
        _ => return None,
    }
    Some(Value::Null)
}

/// The router of an app, also through the middleware around it.
fn router_in(app: &Value, depth: u32) -> Option<RouterId> {
    let inner = match app {
        Value::External(external) => external
            .as_call()?
            .1
            .iter()
            .flat_map(|it| [Some(it.clone()), it.own("app")])
            .flatten()
            .collect(),
        _ if let Some(&[Value::Number(id), _]) = parts(app, ROUTER) => {
            return Some(RouterId(id as usize));
        }
        _ => ["_router", "router", "app"].iter().filter_map(|name| app.own(name)).collect_vec(),
    };
    inner.iter().flat_map(present).find_map(|it| router_in(it, depth.checked_sub(1)?))
}

/// The call under way that has a part of the path among its arguments, or else the innermost.
fn spelling_site(py: &Engine, call: &Call, path: &Value) -> Option<Place> {
    fn spells(script: &Script, node: NodeId, path: &str, depth: u32) -> bool {
        let mut found = script.string(node).is_some_and(|it| {
            it == path
                || (it.len() > 1 && path.contains(it))
                || (path.len() > 1 && it.trim_end_matches('/') == path)
        });
        if depth > 0 {
            script
                .each_child(node, |child| found = found || spells(script, child, path, depth - 1));
        }
        found
    }
    let path = settings::default_of(path).unwrap_or(path).spelled(HOLE);
    let mut sites = py.sites_from(None).filter(|it| !py.dialect.prelude.holds(it.file));
    let spelling = sites.find(|site| {
        py.scripts.get(site.file).is_some_and(|script| spells(script, site.node, &path, 4))
    });
    spelling.or_else(|| site_in_tree(py, call))
}
