//! Scores backend routes.

use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use smol_str::SmolStr;

use super::{
    Entry, Extra, Headline, Labels, Metric, Miss, Options, Reach, ReadText, Score, Scorer,
    Sighting, Standing, Tree, UNLABELLED, labels,
    matching::{Matching, ranked},
    nearest,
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
    ],
    headline: Headline {
        labels: "labelled",
        recall: "uriRecall",
        precision: "precision",
        false_positives: "falsePositives",
        bounds_patterns: false,
    },
    default_labels: "labels.json",
    load,
    schemas: &[("routes-labels", || schema_for!(RouteLabelFile))],
};

/// The routes that a backend registers.
#[derive(Deserialize, JsonSchema)]
struct RouteLabelFile {
    /// URI globs of routes that need no label.
    #[serde(default)]
    ignore: Vec<SmolStr>,
    /// The labels are a draft that nobody has checked.
    #[serde(default)]
    unreviewed: bool,
    labels: Vec<Label>,
}

#[derive(Deserialize, JsonSchema)]
struct Label {
    id: SmolStr,
    pattern: SmolStr,
    method: SmolStr,
    uri: SmolStr,
    handler: Option<SmolStr>,
    #[serde(default)]
    expect: Expect,
    /// Scored only when stated; null demands a route with no name.
    #[serde(default, deserialize_with = "labels::stated")]
    name: Option<Option<SmolStr>>,
    #[serde(default, deserialize_with = "labels::stated")]
    domain: Option<Option<SmolStr>>,
    dynamic: Option<bool>,
    file: Option<SmolStr>,
    line: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Expect {
    #[default]
    Live,
    Conditional,
    Overridden,
    Unreachable,
    Absent,
}

struct RouteLabels {
    file: RouteLabelFile,
    ignore: Globs,
}

fn load(path: &Path, read: ReadText) -> anyhow::Result<Box<dyn Labels>> {
    let mut file: RouteLabelFile = labels::parse(path, read)?;
    for label in &mut file.labels {
        label.method = spelling::method(&label.method);
        label.uri = spelling::uri(&label.uri);
        label.handler = label.handler.as_deref().map(spelling::handler);
        label.file = label.file.as_deref().map(spelling::path);
    }
    file.labels.sort_by(|a, b| a.id.cmp(&b.id));
    let ignore = Globs::of_uris(&file.ignore).with_context(|| path.display().to_string())?;
    Ok(Box::new(RouteLabels { file, ignore }))
}

impl Labels for RouteLabels {
    fn entries(&self) -> Vec<Entry> {
        let entry = |label: &Label| Entry {
            id: label.id.clone(),
            pattern: label.pattern.clone(),
            standing: label.status().map_or(Standing::Forbidden, |_| Standing::Required),
            aspects: label.aspects(None).map(|(aspect, _)| aspect).collect(),
        };
        self.file.labels.iter().map(entry).collect()
    }

    fn reach(&self) -> Reach {
        let exemptions = self.file.ignore.iter().map(|glob| format!("ignore {glob}")).collect();
        Reach { scope: Vec::new(), exemptions }
    }

    fn unreviewed(&self) -> bool {
        self.file.unreviewed
    }

    fn score(&self, scans: &[(&Tree, &Facts)], options: Options) -> Score {
        let labels = &self.file.labels;
        let routes = scans.iter().flat_map(|(_, facts)| facts.routes.iter().flatten());
        let routes = routes.map(respelled).sorted().collect_vec();
        let key = |method: &SmolStr, uri: &SmolStr| {
            (method.clone(), if options.strict_params { uri.clone() } else { spelling::shape(uri) })
        };
        let label_keys = labels.iter().map(|it| key(&it.method, &it.uri)).collect_vec();
        let route_keys = routes.iter().map(|it| key(&it.method, &it.uri)).collect_vec();

        let mut found = Matching::new(labels.len(), routes.len());
        let class = |status: RouteStatus| (!status.serves()).then_some(status);
        found.extend(
            |label| Some((&label_keys[label], class(labels[label].status()?))),
            |route| Some((&route_keys[route], class(routes[route].status))),
            |label, route| Some(labels[label].fit(&routes[route])),
        );
        let mut forbidden = Matching::new(labels.len(), routes.len());
        forbidden.extend(
            |label| (!labels[label].serves()).then_some(&label_keys[label]),
            |route| found.label_of[route].is_none().then_some(&route_keys[route]),
            |label, route| {
                let (label, route) = (&labels[label], &routes[route]);
                (route.status.serves() || label.expect == Expect::Absent).then(|| label.fit(route))
            },
        );

        let mut score = Score::default();
        for (label, route) in labels.iter().zip(&found.fact_of) {
            label.score(route.map(|route| &routes[route]), &mut score);
        }
        let colliding: FxHashMap<_, _> = label_keys.iter().zip(labels).rev().collect();
        for (index, route) in routes.iter().enumerate() {
            if found.label_of[index].is_some() {
                continue;
            }
            let forbidding = forbidden.label_of[index].map(|label| &labels[label]);
            let label = forbidding.or(colliding.get(&route_keys[index]).copied());
            let is_ignored = label.is_none() && self.ignore.matches(&spelling::shape(&route.uri));
            if forbidding.is_none() && (is_ignored || !route.status.serves()) {
                continue;
            }
            let pattern = label.map_or(UNLABELLED, |label| &label.pattern);
            score.count_if(route.status.serves(), pattern, "reported");
            score.count(pattern, forbidding.map_or("unlabelled", |_| "falsePositives"));
            score.extras.push(Extra {
                reported: sighting(route),
                id: forbidding.map(|label| label.id.clone()),
                pattern: pattern.into(),
                reason: match (forbidding, label) {
                    (Some(label), _) => format!("labelled {}", label.expect).into(),
                    (None, Some(_)) => "repeated".into(),
                    (None, None) => "unlabelled".into(),
                },
                nearest: label.map(Label::sighting),
            });
        }
        nearest::fill(&mut score, labels.iter().map(Label::sighting), routes.iter().map(sighting));
        score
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

    fn serves(&self) -> bool {
        self.status().is_some_and(RouteStatus::serves)
    }

    /// Each aspect that the label states, and whether the route has it.
    fn aspects(&self, route: Option<&Route>) -> impl Iterator<Item = (&'static str, bool)> {
        let host = |domain: &Option<SmolStr>| {
            domain.as_ref().map(|domain| spelling::shape(&domain.to_lowercase()))
        };
        let has = |same: &dyn Fn(&Route) -> bool| route.is_some_and(same);
        [
            self.handler.as_ref().map(|_| ("handler", has(&|it| it.handler == self.handler))),
            self.name.as_ref().map(|name| ("name", has(&|it| it.name == *name))),
            self.domain.as_ref().map(|own| ("domain", has(&|it| host(&it.domain) == host(own)))),
            self.dynamic.map(|dynamic| ("dynamic", has(&|it| it.dynamic == dynamic))),
        ]
        .into_iter()
        .flatten()
    }

    fn fit(&self, route: &Route) -> u32 {
        let has = |name| self.aspects(Some(route)).any(|aspect| aspect == (name, true));
        ranked([
            has("handler"),
            has("domain"),
            self.status() == Some(route.status),
            has("name"),
            has("dynamic"),
            self.uri == route.uri,
            (&self.file, self.line) == (&route.file, route.line),
        ])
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
        };
        score.count(pattern, "labelled");
        score.count_if(status.serves(), pattern, "servingLabelled");
        for (aspect, holds) in self.aspects(route) {
            let (labelled, found) = match aspect {
                "handler" => ("handlerLabelled", "handlerFound"),
                _ => ("attributesLabelled", "attributesFound"),
            };
            score.count(pattern, labelled);
            score.count_if(holds, pattern, found);
            if !holds && route.is_some() {
                score.misses.push(miss(aspect));
            }
        }
        let Some(route) = route else { return score.misses.push(miss("route")) };
        score.count(pattern, "uriFound");
        score.count_if(route.uri == self.uri, pattern, "exactParams");
        score.count_if(status != RouteStatus::Live && route.status == status, pattern, "flagged");
        score.count_if(status.serves(), pattern, "reported");
        score.count_if(status.serves(), pattern, "correct");
    }

    fn sighting(&self) -> Sighting {
        let route = Route {
            method: self.method.clone(),
            uri: self.uri.clone(),
            handler: self.handler.clone(),
            name: self.name.clone().flatten(),
            domain: self.domain.clone().flatten(),
            middleware: Vec::new(),
            status: self.status().unwrap_or_default(),
            dynamic: self.dynamic.unwrap_or_default(),
            file: self.file.clone(),
            line: self.line,
        };
        let mut sighting = sighting(&route);
        if self.expect == Expect::Absent {
            sighting.text.push_str(" (absent)");
        }
        sighting
    }
}

fn respelled(route: &Route) -> Route {
    Route {
        method: spelling::method(&route.method),
        uri: spelling::uri(&route.uri),
        handler: route.handler.as_deref().map(spelling::handler),
        name: route.name.clone(),
        domain: route.domain.clone(),
        middleware: Vec::new(),
        file: route.file.as_deref().map(spelling::path),
        ..*route
    }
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
