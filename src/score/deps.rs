//! Scores dependencies between files.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::Context;
use relative_path::RelativePath;
use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use smol_str::SmolStr;

use super::{
    Entry, Extra, Found, Headline, Labels, Look, Metric, Miss, Options, Reach, Score, Scorer,
    Sighting, Standing, Status, Store, Tree, WRONG_FACTS,
    charging::{PatternGlobs, WrittenGlobs},
    nearest,
    reading::{self, Members},
    spelling::{self, Globs},
};
use crate::facts::{Facts, List::Dependencies};

pub(super) static SCORER: Scorer = Scorer {
    name: "deps",
    lists: &[Dependencies],
    metrics: &[
        Metric::recall("recall", Dependencies, "found", "labelled"),
        Metric::precision("precision", Dependencies, "found", "reported", "labelled"),
        Metric::count("labelled", Dependencies),
        Metric::count("reported", Dependencies),
        Metric::count("found", Dependencies),
        Metric::count("falsePositives", Dependencies),
        Metric::count(WRONG_FACTS, Dependencies),
    ],
    headline: Headline {
        labels: "labelled",
        recall: "recall",
        precision: "precision",
        bounds_patterns: false,
    },
    default_labels: "labels.json",
    load,
    schemas: &[("deps-labels", || schema_for!(DepsLabelFile))],
};

/// The files that each file depends on.
#[derive(Deserialize, JsonSchema)]
struct DepsLabelFile {
    /// The pattern of each file that no glob gives one. With `go`, targets are folders.
    language: SmolStr,
    #[serde(default)]
    scope: Vec<SmolStr>,
    #[serde(default)]
    exclude: Vec<SmolStr>,
    /// For a pattern, globs of the files whose dependencies count under it.
    #[serde(default, rename = "patternGlobs")]
    pattern_globs: WrittenGlobs,
    /// The labels are a draft that nobody has checked.
    #[serde(default)]
    unreviewed: bool,
    /// The labels list only some of what is there, so no fact is wrong.
    #[serde(default)]
    partial: bool,
    /// Every scored file is a key, even one with no targets.
    edges: Members<Vec<SmolStr>>,
    /// Dependencies that may be reported or not.
    #[serde(default)]
    optional: Members<Vec<SmolStr>>,
}

/// From a file, to a file or folder.
type Link = (SmolStr, SmolStr);

struct DepsLabels {
    language: SmolStr,
    patterns: PatternGlobs,
    /// Whether a target is a file or a folder.
    target_kind: Found,
    status: Status,
    scope: Vec<SmolStr>,
    exclude: Vec<SmolStr>,
    sources: BTreeSet<SmolStr>,
    targets: BTreeSet<SmolStr>,
    required: BTreeSet<Link>,
    optional: BTreeSet<Link>,
}

fn load(path: &Path, store: Store) -> anyhow::Result<Box<dyn Labels>> {
    let file: DepsLabelFile = reading::parse(path, store)?;
    let scope: Vec<SmolStr> = file.scope.iter().map(|folder| spelling::path(folder)).collect();
    let exclude = Globs::of_paths(&file.exclude).with_context(|| path.display().to_string())?;
    let sources: BTreeSet<SmolStr> = file
        .edges
        .names()
        .map(|source| spelling::path(source))
        .filter(|source| spelling::in_scope(&scope, source) && !exclude.matches(source))
        .collect();
    let is_go = file.language.eq_ignore_ascii_case("go");
    let as_target = |source: &SmolStr| match RelativePath::new(source.as_str()).parent() {
        Some(folder) if is_go => folder.as_str().into(),
        _ => source.clone(),
    };
    let (required, unscored): (BTreeSet<Link>, _) =
        links(&file.edges).partition(|(from, _)| sources.contains(from));
    let optional = links(&file.optional).filter(|link| !required.contains(link));
    let optional: BTreeSet<Link> = optional.chain(unscored).collect();
    let patterns =
        PatternGlobs::new(&file.pattern_globs).with_context(|| path.display().to_string())?;
    Ok(Box::new(DepsLabels {
        patterns,
        target_kind: if is_go { Found::Folder } else { Found::File },
        language: file.language,
        status: Status { unreviewed: file.unreviewed, partial: file.partial },
        scope,
        exclude: file.exclude,
        targets: sources.iter().map(as_target).collect(),
        sources,
        required,
        optional,
    }))
}

fn links(rows: &Members<Vec<SmolStr>>) -> impl Iterator<Item = Link> {
    rows.iter().flat_map(|(from, targets)| {
        targets.iter().map(|to| (spelling::path(from), spelling::path(to)))
    })
}

impl DepsLabels {
    fn pattern(&self, (from, _): &Link) -> &SmolStr {
        self.patterns.pattern_of(from).unwrap_or(&self.language)
    }

    /// Why a dependency that has no label is wrong, or else why it is not scored.
    fn fault(&self, link: &Link, look: Look) -> Result<&'static str, &'static str> {
        let (from, to) = link;
        if !self.sources.contains(from) {
            return Err("from unlabelled files");
        }
        if self.optional.contains(link) {
            return Err("optional");
        }
        if self.targets.contains(to) {
            return Ok("unlabelled");
        }
        match look(to) {
            found if [Found::File, self.target_kind].contains(&found) => Err("on unlabelled files"),
            _ => Ok("no such file"),
        }
    }
}

impl Labels for DepsLabels {
    fn entries(&self) -> Vec<Entry> {
        let entry = |link, standing| Entry {
            id: id(link),
            pattern: self.pattern(link).clone(),
            standing,
            // The id says it all.
            claims: BTreeMap::new(),
        };
        let required = self.required.iter().map(|link| entry(link, Standing::Required));
        let optional = self.optional.iter().map(|link| {
            entry(
                link,
                if self.sources.contains(&link.0) { Standing::Optional } else { Standing::Ignored },
            )
        });
        required.chain(optional).collect()
    }

    fn reach(&self) -> Reach {
        let files = self.sources.iter().map(|file| ("files", file.clone()));
        let targets = if self.target_kind == Found::File { "each file" } else { "each folder" };
        Reach {
            scope: self.scope.clone(),
            exemptions: Reach::exempting("exclude", &self.exclude).collect(),
            listed: files.chain([("targets", targets.into())]).collect(),
            pattern_globs: self.patterns.written.clone(),
        }
    }

    fn status(&self) -> Status {
        self.status
    }

    fn score(&self, scans: &[(&Tree, &Facts)], _: Options, look: Look) -> Score {
        let mut score = Score::default();
        let mut reported: BTreeSet<Link> = BTreeSet::new();
        for dependency in scans.iter().flat_map(|(_, facts)| facts.dependencies.iter().flatten()) {
            let from = spelling::path(&dependency.from);
            match (&dependency.to, &dependency.external) {
                (Some(to), _) => drop(reported.insert((from, spelling::path(to)))),
                (None, Some(name)) => {
                    score.leave_unscored("external", || sighting(&(from, name.clone())))
                }
                (None, None) => {
                    score.leave_unscored("without `to`", || sighting(&(from, "?".into())))
                }
            }
        }
        for link in &self.required {
            let pattern = self.pattern(link);
            score.count(pattern, "labelled");
            if reported.contains(link) {
                score.count(pattern, "found");
                score.count(pattern, "reported");
            } else {
                score.misses.push(Miss {
                    expected: sighting(link),
                    id: id(link),
                    pattern: pattern.clone(),
                    aspect: "dependency".into(),
                    ..Miss::default()
                });
            }
        }
        for link in reported.difference(&self.required) {
            match self.fault(link, look) {
                Ok(reason) => {
                    let pattern = self.pattern(link);
                    score.count(pattern, "reported");
                    score.count(pattern, "falsePositives");
                    score.add_extra(Extra {
                        reported: sighting(link),
                        pattern: pattern.clone(),
                        reason: reason.into(),
                        ..Extra::default()
                    });
                }
                Err(reason) => score.leave_unscored(reason, || sighting(link)),
            }
        }
        let missed = self.required.difference(&reported).map(sighting);
        nearest::fill(&mut score, missed, reported.difference(&self.required).map(sighting));
        score
    }
}

fn id((from, to): &Link) -> SmolStr {
    format!("{from} -> {}", spelling::shown(to)).into()
}

fn sighting(link: &Link) -> Sighting {
    Sighting { file: Some(link.0.clone()), line: None, text: id(link).into() }
}
