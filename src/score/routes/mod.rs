//! Scores backend routes.

mod file;

use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::schema_for;
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use self::file::{Expect, Label, RouteLabelFile};
use super::{
    Entry, Extra, Headline, Labels, Look, Metric, Miss, Options, Reach, Score, Scorer, Sighting,
    Standing, Status, Store, Tree, WRONG_FACTS,
    charging::{Charges, PatternGlobs},
    labels::{claims, or_none},
    matching::{Matching, Traits},
    nearest, reading,
    spelling::{self, Globs},
};
use crate::facts::{Facts, List::Routes, Route, RouteStatus};

pub(super) static SCORER: Scorer = Scorer {
    name: "routes",
    lists: &[Routes],
    metrics: &[
        Metric::recall("uriRecall", Routes, "uriFound", "labelled"),
        Metric::recall("handlerRecall", Routes, "handlerFound", "handlerLabelled"),
        Metric::recall("attributeRecall", Routes, "attributesFound", "attributesLabelled"),
        Metric::precision("precision", Routes, "correct", "reported", "servingLabelled"),
        Metric::count("labelled", Routes),
        Metric::count("reported", Routes),
        Metric::count("uriFound", Routes),
        Metric::count("handlerLabelled", Routes),
        Metric::count("handlerFound", Routes),
        Metric::count("attributesLabelled", Routes),
        Metric::count("attributesFound", Routes),
        Metric::count("exactParams", Routes),
        Metric::count("flagged", Routes),
        Metric::count("falsePositives", Routes),
        Metric::count("unlabelled", Routes),
        Metric::count(WRONG_FACTS, Routes),
    ],
    headline: Headline {
        labels: "labelled",
        recall: "uriRecall",
        precision: "precision",
        bounds_patterns: false,
    },
    default_labels: "labels.json",
    load,
    schemas: &[("routes-labels", || schema_for!(RouteLabelFile))],
};

/// What a label may state beside its method and URI.
const ASPECTS: [&str; 4] = ["handler", "domain", "name", "dynamic"];

struct RouteLabels {
    file: RouteLabelFile,
    ignore: Globs,
    patterns: PatternGlobs,
}

fn load(path: &Path, store: Store) -> anyhow::Result<Box<dyn Labels>> {
    let mut file: RouteLabelFile = reading::parse(path, store)?;
    file.respell();
    let ignore = Globs::of_uris(&file.ignore).with_context(|| path.display().to_string())?;
    let patterns =
        PatternGlobs::new(&file.pattern_globs).with_context(|| path.display().to_string())?;
    Ok(Box::new(RouteLabels { file, ignore, patterns }))
}

impl Labels for RouteLabels {
    fn entries(&self) -> Vec<Entry> {
        self.file.labels.iter().map(Label::entry).collect()
    }

    fn reach(&self) -> Reach {
        let exemptions = Reach::exempting("ignore", &self.file.ignore)
            .chain(self.file.any_serves_each.then(|| "anyServesEach".to_owned()));
        let slashes = self.file.keeps_slashes().then(|| ("spellings", "trailingSlashes".into()));
        Reach {
            scope: self.file.scope.clone(),
            exemptions: exemptions.collect(),
            listed: slashes.into_iter().collect(),
            pattern_globs: self.patterns.written.clone(),
        }
    }

    fn warnings(&self) -> Vec<String> {
        self.file
            .labels
            .iter()
            .filter_map(|it| reading::method_warning(&it.id, &it.method))
            .collect()
    }

    fn status(&self) -> Status {
        Status { unreviewed: self.file.unreviewed, partial: self.file.partial }
    }

    fn score(&self, scans: &[(&Tree, &Facts)], options: Options, _: Look) -> Score {
        let labels = &self.file.labels;
        let mut score = Score::default();
        let routes = self.routes(scans, &mut score);
        let key = |method: &SmolStr, uri: &SmolStr| {
            (method.clone(), if options.strict_params { uri.clone() } else { spelling::shape(uri) })
        };
        let label_keys = labels.iter().map(|it| key(&it.method, &it.uri)).collect_vec();
        let route_keys = routes.iter().map(|it| key(&it.method, &it.uri)).collect_vec();
        let label_traits = labels.iter().map(|it| traits(it.aspects(), &it.route())).collect_vec();
        let route_traits = routes.iter().map(|it| traits(aspects(it).map(Some), it)).collect_vec();

        let mut found = Matching::new(labels.len(), routes.len());
        // Live and conditional routes stand in for each other.
        let class = |status: RouteStatus| (!status.serves()).then_some(status);
        found.extend_by_likeness(
            |label| Some((&label_keys[label], class(labels[label].status()?))),
            |route| Some((&route_keys[route], class(routes[route].status))),
            &label_traits,
            &route_traits,
        );
        let spare_key =
            |route: usize| found.label_of[route].is_none().then_some(&route_keys[route]);
        let mut forbidden = Matching::new(labels.len(), routes.len());
        // Labels that forbid only a serving route go first, since an absent one takes any.
        forbidden.extend_by_likeness(
            |label| (!labels[label].status()?.serves()).then_some(&label_keys[label]),
            |route| spare_key(route).filter(|_| routes[route].status.serves()),
            &label_traits,
            &route_traits,
        );
        forbidden.extend_by_likeness(
            |label| (labels[label].expect == Expect::Absent).then_some(&label_keys[label]),
            spare_key,
            &label_traits,
            &route_traits,
        );

        for (label, route) in labels.iter().zip(&found.fact_of) {
            label.score(route.map(|route| &routes[route]), &mut score);
        }
        let colliding: FxHashMap<_, _> = label_keys.iter().zip(labels).rev().collect();
        let charges =
            Charges::new(&self.patterns, &[], labels.iter().map(|it| (it.sighting(), &it.pattern)));
        for (index, route) in routes.iter().enumerate() {
            if found.label_of[index].is_some() {
                continue;
            }
            let forbidding = forbidden.label_of[index].map(|label| &labels[label]);
            let label = forbidding.or(colliding.get(&route_keys[index]).copied());
            let is_ignored = label.is_none()
                && self.ignore.matches(&spelling::shape(&spelling::uri(&route.uri)));
            if forbidding.is_none() && (is_ignored || !route.status.serves()) {
                score.leave_unscored(if is_ignored { "ignored" } else { "not served" }, || {
                    sighting(route)
                });
                continue;
            }
            let reported = sighting(route);
            let pattern = label.map_or_else(|| charges.pattern_of(&reported), |it| &it.pattern);
            score.count_if(route.status.serves(), pattern, "reported");
            score.count(pattern, forbidding.map_or("unlabelled", |_| "falsePositives"));
            score.add_extra(Extra {
                reported,
                id: forbidding.map(|label| label.id.clone()),
                pattern: pattern.into(),
                reason: match (forbidding, label) {
                    (Some(label), _) => format!("labelled {}", label.expect).into(),
                    (None, Some(_)) => "repeated".into(),
                    (None, None) => "unlabelled".into(),
                },
                nearest: label.map(Label::sighting),
                ..Extra::default()
            });
        }
        nearest::fill(&mut score, labels.iter().map(Label::sighting), routes.iter().map(sighting));
        score
    }
}

impl RouteLabels {
    /// Those in scope, sorted, and spelt as the labels are. One with no file is in any scope.
    fn routes(&self, scans: &[(&Tree, &Facts)], score: &mut Score) -> Vec<Route> {
        let serving = self.file.labels.iter().filter(|_| self.file.any_serves_each);
        let verbs =
            serving.map(|it| (spelling::shape(&it.uri), &it.method)).unique().into_group_map();
        let mut routes = Vec::new();
        for route in scans.iter().flat_map(|(_, facts)| facts.routes.iter().flatten()) {
            let route = Route {
                method: spelling::method(&route.method),
                uri: self.file.uri(&route.uri),
                handler: route.handler.as_deref().map(spelling::handler),
                file: route.file.as_deref().map(spelling::path),
                ..route.clone()
            };
            let verbs = verbs.get(&spelling::shape(&route.uri)).filter(|_| route.method == "ANY");
            if route.file.as_ref().is_some_and(|it| !spelling::in_scope(&self.file.scope, it)) {
                score.leave_unscored("out of scope", || sighting(&route));
            } else if let Some(verbs) = verbs {
                routes
                    .extend(verbs.iter().map(|&it| Route { method: it.clone(), ..route.clone() }));
            } else {
                routes.push(route);
            }
        }
        routes.sort();
        routes
    }
}

impl Label {
    /// `None` for a route that must not be reported.
    fn status(&self) -> Option<RouteStatus> {
        match self.expect {
            Expect::Live => Some(RouteStatus::Live),
            Expect::Conditional => Some(RouteStatus::Conditional),
            Expect::Overridden => Some(RouteStatus::Overridden),
            Expect::Unreachable => Some(RouteStatus::Unreachable),
            Expect::Absent => None,
        }
    }

    /// Its value for each of the [`ASPECTS`] that it states.
    fn aspects(&self) -> [Option<SmolStr>; 4] {
        let [handler, domain, name, dynamic] = aspects(&self.route());
        [
            self.handler.is_some().then_some(handler),
            self.domain.is_some().then_some(domain),
            self.name.is_some().then_some(name),
            self.dynamic.is_some().then_some(dynamic),
        ]
    }

    fn entry(&self) -> Entry {
        let place = [("method", Some(self.method.clone())), ("uri", Some(self.uri.clone()))];
        let (standing, claims) = match self.status() {
            None => (Standing::Forbidden, claims(place)),
            Some(status) => {
                let aspects = ASPECTS.into_iter().zip(self.aspects());
                let status = [("status", Some(status.to_smolstr()))];
                (Standing::Required, claims(aspects.chain(place).chain(status)))
            }
        };
        Entry { id: self.id.clone(), pattern: self.pattern.clone(), standing, claims }
    }

    fn score(&self, route: Option<&Route>, score: &mut Score) {
        let pattern = &self.pattern;
        score.patterns.entry(pattern.clone()).or_default();
        let Some(status) = self.status() else { return };
        let miss = |aspect: &str| Miss {
            expected: self.sighting(),
            id: self.id.clone(),
            pattern: pattern.clone(),
            aspect: aspect.into(),
            nearest: route.map(sighting),
            ..Miss::default()
        };
        score.count(pattern, "labelled");
        score.count_if(status.serves(), pattern, "servingLabelled");
        let reported = route.map(aspects);
        for (index, wanted) in self.aspects().into_iter().enumerate() {
            let Some(wanted) = wanted else { continue };
            let aspect = ASPECTS[index];
            let holds = reported.as_ref().is_some_and(|reported| reported[index] == wanted);
            let (labelled, found) = match aspect {
                "handler" => ("handlerLabelled", "handlerFound"),
                _ => ("attributesLabelled", "attributesFound"),
            };
            score.count(pattern, labelled);
            score.count_if(holds, pattern, found);
            if let Some(reported) = reported.as_ref().filter(|_| !holds) {
                let contradicted = reported[index] != or_none(None);
                score.misses.push(Miss { contradicted, ..miss(aspect) });
            }
        }
        let Some(route) = route else { return score.misses.push(miss("route")) };
        score.count(pattern, "uriFound");
        score.count_if(route.uri == self.uri, pattern, "exactParams");
        score.count_if(status != RouteStatus::Live && route.status == status, pattern, "flagged");
        score.count_if(status.serves(), pattern, "reported");
        score.count_if(status.serves(), pattern, "correct");
    }

    /// The route that would satisfy it.
    fn route(&self) -> Route {
        Route {
            method: self.method.clone(),
            uri: self.uri.clone(),
            handler: self.handler.clone(),
            name: self.name.clone().flatten(),
            domain: self.domain.clone().flatten(),
            status: self.status().unwrap_or_default(),
            dynamic: self.dynamic.unwrap_or_default(),
            file: self.file.clone(),
            line: self.line,
            ..Route::default()
        }
    }

    fn sighting(&self) -> Sighting {
        let mut sighting = sighting(&self.route());
        if self.expect == Expect::Absent {
            sighting.text.push_str(" (absent)");
        }
        sighting
    }
}

/// Its value for each of the [`ASPECTS`].
fn aspects(route: &Route) -> [SmolStr; 4] {
    let host = route.domain.as_ref().map(|domain| spelling::shape(&domain.to_lowercase()));
    [
        or_none(route.handler.as_deref()),
        or_none(host.as_deref()),
        or_none(route.name.as_deref()),
        route.dynamic.to_smolstr(),
    ]
}

/// What tells the routes of one URI apart.
fn traits([handler, domain, name, dynamic]: [Option<SmolStr>; 4], route: &Route) -> Traits<7> {
    let place = format_smolstr!("{:?}", (&route.file, route.line));
    let status = route.status.to_smolstr();
    [handler, domain, Some(status), name, dynamic, Some(route.uri.clone()), Some(place)]
}

fn sighting(route: &Route) -> Sighting {
    let words = [
        Some(format!("{} {}", route.method, route.uri)),
        route.handler.as_ref().map(|handler| format!("-> {handler}")),
        route.name.as_ref().map(|name| format!("name={name}")),
        route.domain.as_ref().map(|domain| format!("domain={domain}")),
        route.dynamic.then(|| "(dynamic)".to_owned()),
        (route.status != RouteStatus::Live).then(|| format!("({})", route.status)),
    ];
    Sighting { file: route.file.clone(), line: route.line, text: words.iter().flatten().join(" ") }
}
