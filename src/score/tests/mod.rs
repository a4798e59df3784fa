//! The scorers on deliberately wrong facts. Each figure is worked out from the comments beside them.

mod arch;
mod charging;
mod deps;
mod edges;
mod http;
mod marks;
mod properties;
mod refs;
mod routes;
mod spelling;

use std::{io, path::Path};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{
    Counts, Formula, Found, Labels, Options, SCORERS, Score, Scorer, Sighting, Store, WRONG_FACTS,
};
use crate::facts::Facts;

/// For `arch`, the keys of `labels` are the names of its files.
fn load(scorer: &str, labels: &Value) -> anyhow::Result<Box<dyn Labels>> {
    Scorer::named(scorer).unwrap().labels(
        Path::new("labels"),
        Store::of_files(&|path| {
            let file = match path.strip_prefix("labels")?.to_str().unwrap() {
                "" => Some(labels),
                name => labels.get(name),
            };
            Ok(file.ok_or(io::Error::from(io::ErrorKind::NotFound))?.to_string())
        }),
    )
}

/// Every path is a file, unless its name says otherwise.
fn look(path: &str) -> Found {
    match path {
        _ if path.contains("ghost") => Found::Nothing,
        _ if path.contains("folder") => Found::Folder,
        _ => Found::File,
    }
}

/// Gives every tree the same facts.
fn score_with(scorer: &str, labels: &Value, facts: &Value, options: Options) -> Score {
    let labels = load(scorer, labels).unwrap();
    let facts: Facts = serde_json::from_value(facts.clone()).unwrap();
    let trees = labels.trees();
    let mut score =
        labels.score(&trees.iter().map(|tree| (tree, &facts)).collect_vec(), options, &look);
    score.misses.sort();
    score.extras.sort();
    score
}

/// Holds the totals, and the misses as `id:aspect`. Returns all the rest, for a snapshot.
#[track_caller]
fn check(scorer: &str, labels: Value, facts: Value, totals: &str, misses: &str) -> String {
    let score = score_with(scorer, &labels, &facts, Options::default());
    assert_eq!(figures(scorer, &score.totals), totals);
    let missed = score.misses.iter().map(|miss| format!("{}:{}", miss.id, miss.aspect));
    assert_eq!(missed.sorted().join(" "), misses);
    let labels = load(scorer, &labels).unwrap();
    assert_eq!(labels.warnings(), [""; 0]);
    format!("{}\n\n{}", labels_text(&*labels), score_text(&score))
}

#[track_caller]
fn check_refused(scorer: &str, labels: Value, cause: &str) {
    let error = format!("{:#}", load(scorer, &labels).err().expect("the labels are refused"));
    assert!(error.contains("labels") && error.contains(cause), "{error}");
}

#[track_caller]
fn check_warned(scorer: &str, labels: Value, cause: &str) {
    let warning = load(scorer, &labels).unwrap().warnings().into_iter().exactly_one().unwrap();
    assert!(warning.contains(cause), "{warning}");
}

/// The ratios as fractions and the counts, without those that are zero.
fn figures(scorer: &str, counts: &Counts) -> String {
    let figures =
        Scorer::named(scorer).unwrap().metrics.iter().map(|metric| match metric.formula {
            Formula::Count => format!("{} {}", metric.name, counts.get(metric.name)),
            Formula::Ratio { part, whole, .. } => {
                format!("{} {}/{}", metric.name, counts.get(part), counts.get(whole))
            }
        });
    figures.filter(|it| !it.ends_with(" 0") && !it.ends_with(" 0/0")).join(", ")
}

fn labels_text(labels: &dyn Labels) -> String {
    let reach = labels.reach();
    let trees = labels.trees().into_iter().map(|it| (it.folder, it.repos)).collect_vec();
    let settings = [
        format!("unreviewed: {}", labels.status().unreviewed),
        format!("patterns: {}", labels.patterns().iter().join(" ")),
        format!("trees: {trees:?}"),
        format!("scope: {:?}", reach.scope),
        format!("exemptions: {:?}", reach.exemptions),
        format!("listed: {:?}", reach.listed),
    ];
    let entries = labels.entries().into_iter().map(|it| {
        let claims = it.claims.iter().map(|(name, value)| format!(" {name}={value}")).join(",");
        format!("label {} ({}) {:?}{claims}", it.id, it.pattern, it.standing)
    });
    settings.into_iter().chain(entries).join("\n")
}

fn score_text(score: &Score) -> String {
    let counts =
        |counts: &Counts| counts.iter().map(|(name, it)| format!("{name} {it}")).join(", ");
    let seen = |it: &Sighting| {
        let line = it.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{} at {}{line}", it.text, it.file.as_deref().unwrap_or("?"))
    };
    let near =
        |it: &Option<Sighting>| it.iter().map(|it| format!("\n  near {}", seen(it))).join("");
    let patterns =
        score.patterns.iter().map(|(name, it)| format!("pattern {name}: {}", counts(it)));
    let groups = score.groups.iter().flat_map(|(split, groups)| {
        groups.iter().map(move |(name, it)| format!("{split} {name}: {}", counts(it)))
    });
    let misses = score.misses.iter().map(|it| {
        let (expected, nearest) = (seen(&it.expected), near(&it.nearest));
        let how = if it.contradicted { "contradicted" } else { "miss" };
        format!("{how} {} ({}) {}: {expected}{nearest}", it.id, it.pattern, it.aspect)
    });
    let extras = score.extras.iter().map(|it| {
        let (id, reported) = (it.id.as_deref().unwrap_or("-"), seen(&it.reported));
        format!("extra {id} ({}) {}: {reported}{}", it.pattern, it.reason, near(&it.nearest))
    });
    let unscored = score
        .unscored
        .iter()
        .map(|(reason, it)| format!("unscored: {} {reason}: {}", it.count, seen(&it.example)));
    patterns
        .chain(groups)
        .chain(misses)
        .chain(extras)
        .chain(unscored)
        .chain(score.failures.clone())
        .join("\n")
}

/// A label with an id, the pattern `p` unless it has another, and the given fields.
fn label(id: &str, mut fields: Value) -> Value {
    fields["id"] = json!(id);
    fields.as_object_mut().unwrap().entry("pattern").or_insert(json!("p"));
    fields
}

#[test]
fn each_headline_names_metrics_of_its_scorer() {
    for scorer in SCORERS {
        let is_ratio = |name| scorer.metric(name).unwrap().is_ratio();
        let headline = &scorer.headline;
        assert!(is_ratio(headline.recall) && is_ratio(headline.precision));
        assert!(!is_ratio(headline.labels) && !is_ratio(WRONG_FACTS));
        assert!(scorer.metrics.iter().map(|metric| metric.name).all_unique());
    }
}

#[test]
fn labels_that_cannot_be_told_apart_are_refused() {
    for (id, pattern, cause) in [
        ("a", "p", "repeated label id `a`"),
        ("b", "P ", "differ only in case or spaces"),
        ("b", "", "cannot have the pattern ``"),
        ("b", "*", "cannot have the pattern `*`"),
        ("b", "$p", "cannot have the pattern `$p`"),
        ("b", "(unlabelled)", "cannot have the pattern"),
    ] {
        let labels = [label("a", json!({})), label(id, json!({ "pattern": pattern }))];
        check_refused("edges", json!({ "labels": labels }), cause);
    }
}
