//! Scores frontend calls, their URLs and the routes that they are paired with.

use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use smol_str::SmolStr;

use super::{
    Entry, Extra, Headline, Labels, Look, Metric, Miss, Options, Reach, Score, Scorer, Sighting,
    Standing, Status, Store, Tree, WRONG_FACTS,
    charging::{Charges, PatternGlobs, WrittenGlobs},
    labels::{claims, or_none},
    matching::{Matching, Traits},
    nearest, reading,
    spelling::{self, Globs},
};
use crate::facts::{Call, Facts, Line, List::Calls};

pub(super) static SCORER: Scorer = Scorer {
    name: "http",
    lists: &[Calls],
    metrics: &[
        Metric::recall("callSiteRecall", Calls, "found", "labelled"),
        Metric::precision("callSitePrecision", Calls, "found", "reported", "labelled"),
        Metric::recall("urlRecall", Calls, "urlResolved", "labelled"),
        Metric::recall("pairingRecall", Calls, "pairedCorrect", "pairLabelled"),
        Metric::precision("pairingPrecision", Calls, "pairedCorrect", "pairs", "pairLabelled"),
        Metric::count("labelled", Calls),
        Metric::count("reported", Calls),
        Metric::count("found", Calls),
        Metric::count("urlResolved", Calls),
        Metric::count("pairLabelled", Calls),
        Metric::count("pairedCorrect", Calls),
        Metric::count("unmatchedLabelled", Calls),
        Metric::count("unmatchedCorrect", Calls),
        Metric::count("wrongPairs", Calls),
        Metric::count("unlabelled", Calls),
        Metric::count(WRONG_FACTS, Calls),
    ],
    headline: Headline {
        labels: "labelled",
        recall: "pairingRecall",
        precision: "pairingPrecision",
        bounds_patterns: false,
    },
    default_labels: "labels.json",
    load,
    schemas: &[("http-labels", || schema_for!(HttpLabelFile))],
};

/// The HTTP calls that a frontend makes.
#[derive(Deserialize, JsonSchema)]
struct HttpLabelFile {
    /// The folders whose calls are scored; all by default.
    #[serde(default)]
    scope: Vec<SmolStr>,
    /// Globs, or `file:line`, of calls that are not scored.
    #[serde(default)]
    ignore: Vec<SmolStr>,
    /// For a pattern, globs of the files whose wrong facts count against it.
    #[serde(default, rename = "patternGlobs")]
    pattern_globs: WrittenGlobs,
    /// The labels are a draft that nobody has checked.
    #[serde(default)]
    unreviewed: bool,
    /// The labels list only some of what is there, so no fact is wrong.
    #[serde(default)]
    partial: bool,
    labels: Vec<Label>,
}

#[derive(Deserialize, JsonSchema)]
struct Label {
    id: SmolStr,
    pattern: SmolStr,
    file: SmolStr,
    #[serde(deserialize_with = "Line::required")]
    line: u32,
    method: SmolStr,
    /// Null when nothing can be known of it.
    #[serde(deserialize_with = "Option::deserialize")]
    url: Option<SmolStr>,
    /// `METHOD /uri`; null when the call must stay unpaired.
    #[serde(deserialize_with = "Option::deserialize")]
    route: Option<SmolStr>,
    /// Compared when the call states one too.
    handler: Option<SmolStr>,
}

struct HttpLabels {
    file: HttpLabelFile,
    ignore: Globs,
    patterns: PatternGlobs,
}

fn load(path: &Path, store: Store) -> anyhow::Result<Box<dyn Labels>> {
    let mut file: HttpLabelFile = reading::parse(path, store)?;
    file.scope = file.scope.iter().map(|folder| spelling::path(folder)).collect();
    file.labels.sort_by(|a, b| a.id.cmp(&b.id));
    let ignore = Globs::of_paths(&file.ignore).with_context(|| path.display().to_string())?;
    let patterns =
        PatternGlobs::new(&file.pattern_globs).with_context(|| path.display().to_string())?;
    Ok(Box::new(HttpLabels { file, ignore, patterns }))
}

impl HttpLabels {
    fn scores(&self, call: &Call) -> bool {
        spelling::in_scope(&self.file.scope, &call.file)
            && !self.ignore.matches(&call.file)
            && !self.ignore.matches(&format!("{}:{}", call.file, call.line))
    }
}

impl Labels for HttpLabels {
    fn entries(&self) -> Vec<Entry> {
        let entry = |label: &Label| {
            let call = label.call();
            Entry {
                id: label.id.clone(),
                pattern: label.pattern.clone(),
                standing: if self.scores(&call) { Standing::Required } else { Standing::Ignored },
                // The line is left out, since it moves with any edit of the fixture.
                claims: claims([
                    ("file", Some(call.file)),
                    ("method", Some(call.method)),
                    ("url", Some(or_none(call.url.as_deref()))),
                    ("route", Some(or_none(call.route.as_deref()))),
                    ("handler", call.handler),
                ]),
            }
        };
        self.file.labels.iter().map(entry).collect()
    }

    fn reach(&self) -> Reach {
        Reach {
            scope: self.file.scope.clone(),
            exemptions: Reach::exempting("ignore", &self.file.ignore).collect(),
            pattern_globs: self.patterns.written.clone(),
            ..Reach::default()
        }
    }

    fn warnings(&self) -> Vec<String> {
        self.file.labels.iter().filter_map(Label::warning).collect()
    }

    fn status(&self) -> Status {
        Status { unreviewed: self.file.unreviewed, partial: self.file.partial }
    }

    fn score(&self, scans: &[(&Tree, &Facts)], _: Options, _: Look) -> Score {
        let labels = self.file.labels.iter().map(|label| (label, label.call()));
        let (labels, wanted): (Vec<&Label>, Vec<Call>) =
            labels.filter(|(_, call)| self.scores(call)).unzip();
        let calls = scans.iter().flat_map(|(_, facts)| facts.calls.iter().flatten());
        let (calls, unscored): (Vec<Call>, Vec<Call>) =
            calls.map(respelled).sorted().partition(|call| self.scores(call));

        let mut matching = Matching::new(wanted.len(), calls.len());
        matching.extend_by_likeness(
            |label| Some((site(&wanted[label]), &wanted[label].method)),
            |call| Some((site(&calls[call]), &calls[call].method)),
            &wanted.iter().map(traits).collect_vec(),
            &calls.iter().map(traits).collect_vec(),
        );

        let mut score = Score::default();
        for call in &unscored {
            let in_scope = spelling::in_scope(&self.file.scope, &call.file);
            score.leave_unscored(if in_scope { "ignored" } else { "out of scope" }, || {
                sighting(call)
            });
        }
        for ((label, wanted), call) in labels.iter().zip(&wanted).zip(&matching.fact_of) {
            label.score(wanted, call.map(|call| &calls[call]), &mut score);
        }
        let colliding: FxHashMap<_, _> = wanted.iter().map(site).zip(0..wanted.len()).collect();
        let places = wanted.iter().map(sighting).zip(labels.iter().map(|label| &label.pattern));
        let charges = Charges::new(&self.patterns, &[], places);
        for (call, _) in calls.iter().zip(&matching.label_of).filter(|(_, label)| label.is_none()) {
            let label = colliding.get(&site(call)).copied();
            let reported = sighting(call);
            let pattern =
                label.map_or_else(|| charges.pattern_of(&reported), |it| &labels[it].pattern);
            score.count(pattern, "reported");
            score.count(pattern, "unlabelled");
            score.count_if(call.route.is_some(), pattern, "pairs");
            score.count_if(call.route.is_some(), pattern, "wrongPairs");
            score.add_extra(Extra {
                reported,
                pattern: pattern.into(),
                reason: label.map_or("unlabelled", |_| "not labelled at this site").into(),
                nearest: label.map(|label| sighting(&wanted[label])),
                ..Extra::default()
            });
        }
        nearest::fill(&mut score, wanted.iter().map(sighting), calls.iter().map(sighting));
        score
    }
}

impl Label {
    /// The call that would satisfy it.
    fn call(&self) -> Call {
        respelled(&Call {
            file: self.file.clone(),
            line: self.line,
            method: self.method.clone(),
            url: self.url.clone(),
            route: self.route.clone(),
            handler: self.handler.clone(),
        })
    }

    fn warning(&self) -> Option<String> {
        let Call { method, route, .. } = self.call();
        reading::method_warning(&self.id, &method).or_else(|| {
            let warning = reading::method_warning(&self.id, route?.split_once(' ')?.0)?;
            Some(format!("{warning}, since a `route` is `METHOD /uri`"))
        })
    }

    fn score(&self, wanted: &Call, call: Option<&Call>, score: &mut Score) {
        let pattern = &self.pattern;
        let miss = |aspect: &str, contradicted| Miss {
            expected: sighting(wanted),
            id: self.id.clone(),
            pattern: pattern.clone(),
            aspect: aspect.into(),
            nearest: call.map(sighting),
            contradicted,
            ..Miss::default()
        };
        let (labelled, correct) = match wanted.route {
            Some(_) => ("pairLabelled", "pairedCorrect"),
            None => ("unmatchedLabelled", "unmatchedCorrect"),
        };
        score.count(pattern, "labelled");
        score.count(pattern, labelled);
        let Some(call) = call else { return score.misses.push(miss("call", false)) };
        score.count(pattern, "found");
        score.count(pattern, "reported");
        score.count_if(call.route.is_some(), pattern, "pairs");
        if call.url == wanted.url {
            score.count(pattern, "urlResolved");
        } else {
            score.misses.push(miss("url", call.url.is_some()));
        }
        let handlers = call.handler.as_ref().zip(wanted.handler.as_ref());
        if call.route == wanted.route
            && handlers.is_none_or(|(reported, true_one)| reported == true_one)
        {
            score.count(pattern, correct);
        } else {
            score.count_if(call.route.is_some(), pattern, "wrongPairs");
            score.count_if(call.route.is_some(), pattern, WRONG_FACTS);
            score.misses.push(miss("pairing", call.route.is_some()));
        }
    }
}

fn site(call: &Call) -> (&str, u32) {
    (&call.file, call.line)
}

/// What tells the calls of one site apart. To agree on a route says more than to agree on none.
fn traits(call: &Call) -> Traits<4> {
    let (url, route) = (or_none(call.url.as_deref()), or_none(call.route.as_deref()));
    [call.route.clone(), call.handler.clone(), Some(url), Some(route)]
}

fn respelled(call: &Call) -> Call {
    let url = |written: &str| {
        let path = spelling::without_origin(written.trim());
        format!("/{}", spelling::shape(path.trim_matches('/')))
    };
    let route = |written: &str| {
        let (method, uri) = written.trim().split_once(' ').unwrap_or(("", written));
        format!("{} {}", spelling::method(method), url(uri)).into()
    };
    Call {
        file: spelling::path(&call.file),
        line: call.line,
        method: spelling::method(&call.method),
        url: call.url.as_deref().map(|written| url(written).into()),
        route: call.route.as_deref().map(route),
        handler: call.route.as_ref().and(call.handler.as_deref()).map(spelling::handler),
    }
}

fn sighting(call: &Call) -> Sighting {
    let url = call.url.as_deref().unwrap_or("(unknown URL)");
    let route = call.route.as_deref().unwrap_or("(no route)");
    let handler = call.handler.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
    let text = format!("{} {url} -> {route}{handler}", call.method);
    Sighting { file: Some(call.file.clone()), line: Some(call.line), text }
}
