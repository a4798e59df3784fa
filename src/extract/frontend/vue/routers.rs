//! Reads route records into tables, with a `route` edge for each.

use rustc_hash::FxHashMap;

use super::{
    Vue,
    model::{Setup, option},
    navigation::destinations,
    route_table::{Destination, HOLE, Outcome, RouteTable},
};
use crate::extract::{
    graph::{Edge, EdgeType, Node},
    interpret::{Place, Value},
    workspace::FileId,
};

/// The deepest nesting of `children` that is read.
const MAX_NESTING: usize = 12;
/// How many records one literal can give, which bounds records that hold one another.
const MAX_REPEATS: usize = 5_000;

#[derive(Default)]
pub(super) struct Routers {
    pub all: Vec<Router>,
    /// The record literals that were read, and how often.
    read: FxHashMap<Place, usize>,
}

pub(super) struct Router {
    pub origin: FileId,
    /// The call that creates it, unless it is made from a folder of pages.
    pub site: Option<Place>,
    pub table: RouteTable,
    paths_by_name: FxHashMap<String, String>,
}

impl Routers {
    pub fn open(&mut self, origin: FileId, site: Option<Place>) -> usize {
        self.all.iter().position(|it| site.is_some() && it.site == site).unwrap_or_else(|| {
            let (table, paths_by_name) = Default::default();
            self.all.push(Router { origin, site, table, paths_by_name });
            self.all.len() - 1
        })
    }

    /// The router that a value is known to be.
    pub fn of(&self, router: &Value) -> Option<usize> {
        let site = router.as_external()?.site()?;
        self.all.iter().position(|router| router.site == Some(site))
    }
}

impl Vue<'_> {
    pub(super) fn add_router(&mut self, setup: &Setup) {
        let router = self.routers.open(setup.site.file, Some(setup.site));
        let records = self.evaluator.member(&setup.arguments[0], "routes");
        self.add_records(&[router], &records, "/", 0);
    }

    /// `router.addRoutes(records)` and `router.addRoute(parent?, record)`.
    pub(super) fn add_routes(&mut self, setup: &Setup) {
        let routers = match self.routers.of(&setup.receiver) {
            Some(router) => vec![router],
            None => self.closest_routers(setup.site.file),
        };
        match &setup.arguments {
            [Value::String(parent), record] => {
                let named = |&it: &usize| self.routers.all[it].paths_by_name.get(parent.as_str());
                let parent = routers.iter().find_map(named).cloned().unwrap_or(HOLE.into());
                self.add_records(&routers, record, &parent, 0);
            }
            [records, _] => self.add_records(&routers, records, "/", 0),
        }
    }

    /// Records that reach a router in a way that was not followed, such as a filter by role,
    /// count for the closest one.
    pub(super) fn add_loose_records(&mut self) {
        let mut loose = Vec::new();
        for (file, script) in self.app_scripts() {
            if !script.mentions(&["path"]) {
                continue;
            }
            let records = script.nodes().map(|(node, _)| node).filter(|&node| {
                script.has_key(node, &["path"])
                    && script.has_key(node, &["component", "components", "children", "redirect"])
                    && !self.routers.read.contains_key(&Place { file, node })
            });
            let records: Vec<_> = records.collect();
            // A parent follows its children. Menus have `path` and `children` too, but no component.
            if records.iter().any(|&node| script.has_key(node, &["component", "components"])) {
                loose.extend(records.into_iter().rev().map(|node| Place { file, node }));
            }
        }
        for absolute_only in [true, false] {
            for &place in &loose {
                if self.routers.read.contains_key(&place) {
                    continue;
                }
                let record = self.evaluator.evaluate(place.file, place.node);
                let path = option(&record, "path").unwrap_or_default();
                if !absolute_only || path.as_str().is_some_and(|path| path.starts_with('/')) {
                    let routers = self.closest_routers(place.file);
                    self.add_records(&routers, &record, &HOLE.to_string(), 0);
                }
            }
        }
    }

    fn closest_routers(&mut self, file: FileId) -> Vec<usize> {
        let routers = self.routers.all.iter().enumerate().map(|(index, it)| (it.origin, index));
        self.apps.closest(file, routers.collect())
    }

    /// Adds a record, or a list of them.
    fn add_records(&mut self, routers: &[usize], records: &Value, parent: &str, depth: usize) {
        for records in records.alternatives().filter(|_| depth < MAX_NESTING) {
            match records {
                Value::Object(list) if list.is_array() => {
                    let items = self.evaluator.items(records);
                    for item in items.iter().flat_map(Value::alternatives) {
                        self.add_record(routers, item, parent, depth);
                    }
                }
                Value::Object(_) => self.add_record(routers, records, parent, depth),
                // Wrappers from packages, such as `setupLayouts(routes)`, keep what they are given.
                Value::External(wrapper) => {
                    if let Some((_, [records])) = wrapper.as_call() {
                        self.add_records(routers, records, parent, depth + 1);
                    }
                }
                _ => {}
            }
        }
    }

    fn add_record(&mut self, routers: &[usize], record: &Value, parent: &str, depth: usize) {
        let Some(place) = record.place() else { return };
        let repeats = self.routers.read.entry(place).or_default();
        *repeats += 1;
        if *repeats > MAX_REPEATS {
            return self.doubt(place, "this makes too many routes to read");
        }
        let mut member = |key| self.evaluator.member(record, key);
        let [path, alias, name, children, redirect, component, views] =
            ["path", "alias", "name", "children", "redirect", "component", "components"]
                .map(&mut member);
        let aliases = self.evaluator.one_or_many(&alias);
        let paths: Vec<_> =
            std::iter::once(&path).chain(&aliases).map(|it| join(parent, it.as_str())).collect();
        // Children go first, so that one with an empty path wins over its parent.
        self.add_records(routers, &children, &paths[0], depth + 1);

        let mut views = self.evaluator.entries(&views);
        views.sort_by_key(|(name, _)| name != "default");
        let views = std::iter::once(component).chain(views.into_iter().map(|(_, view)| view));
        let files: Vec<_> = views.flat_map(|view| self.component_files(&view)).collect();
        let (source, line) = (Node::File(place.file), self.scripts.line(place));
        let targets = files
            .iter()
            .filter(|&&it| it != place.file)
            .filter_map(|&it| self.symbols.component(it));
        self.edges
            .extend(targets.map(|it| Edge::new(source, Node::Symbol(it), EdgeType::Route, line)));

        let outcome = self.outcome(&redirect, parent, files.first().copied());
        let name = name.as_str().map(str::to_owned);
        for &router in routers {
            let router = &mut self.routers.all[router];
            router.paths_by_name.extend(name.clone().map(|name| (name, paths[0].clone())));
            router.table.add(name.clone(), &paths, outcome.clone());
        }
    }

    pub(super) fn outcome(
        &mut self,
        redirect: &Value,
        parent: &str,
        page: Option<FileId>,
    ) -> Outcome {
        // Admin templates mark a parent that has no page of its own with `noRedirect`.
        if redirect.is_nullish()
            || redirect.as_str().is_some_and(|it| it.eq_ignore_ascii_case("noredirect"))
        {
            return page.map_or(Outcome::Elsewhere, Outcome::Page);
        }
        let redirect = match redirect.is_function() {
            true => self.evaluator.apart(|it| it.call(redirect, &[Value::Unknown])),
            false => redirect.clone(),
        };
        match &destinations(&redirect)[..] {
            [Destination::Path(path)] => {
                Outcome::Redirect(Destination::Path(join(parent, Some(path))))
            }
            [named] => Outcome::Redirect(named.clone()),
            _ => Outcome::Elsewhere,
        }
    }
}

/// A record's full path, which holds a [`HOLE`] if it is not known.
fn join(parent: &str, path: Option<&str>) -> String {
    match path {
        Some(path) if path.starts_with('/') => path.to_owned(),
        Some(path) => format!("{}/{path}", parent.trim_end_matches('/')),
        None => HOLE.into(),
    }
}
