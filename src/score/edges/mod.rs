//! Scores symbols and the edges between them.

mod claims;
mod file;
mod reported;

use std::path::Path;

use anyhow::{Context, bail};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::schema_for;

use self::{
    claims::{edge_sighting, match_edges, symbol_sighting},
    file::{EdgeClaim, EdgeLabelFile, Expect, Label, default_scored_types},
};
use super::{
    Entry, Extra, Found, Headline, Labels, Look, Metric, Miss, Options, Reach, Score, Scorer,
    Sighting, Standing, Status, Store, Tree, WRONG_FACTS,
    charging::{Charges, PatternGlobs},
    matching::Matching,
    nearest, reading,
    spelling::{self, Globs},
};
use crate::facts::{
    Edge, Facts,
    List::{Edges, Symbols},
    Symbol,
};

pub(super) static SCORER: Scorer = Scorer {
    name: "edges",
    lists: &[Symbols, Edges],
    metrics: &[
        Metric::recall("recall", Edges, "found", "labelled"),
        Metric::recall("renderRecall", Edges, "rendersFound", "rendersLabelled"),
        Metric::recall("callRecall", Edges, "callsFound", "callsLabelled"),
        Metric::recall("symbolRecall", Symbols, "symbolsFound", "symbolsLabelled"),
        Metric::precision("precision", Edges, "correct", "reported", "scoredLabelled"),
        Metric::count("labelled", Edges),
        Metric::count("found", Edges),
        Metric::count("reported", Edges),
        Metric::count("correct", Edges),
        Metric::count("negatives", Edges),
        Metric::count("falsePositives", Edges),
        Metric::count("unlabelled", Edges),
        Metric::count(WRONG_FACTS, Edges),
    ],
    headline: Headline {
        labels: "labelled",
        recall: "recall",
        precision: "precision",
        bounds_patterns: false,
    },
    default_labels: "expected.json",
    load,
    schemas: &[("edges-labels", || schema_for!(EdgeLabelFile))],
};

struct EdgeLabels {
    file: EdgeLabelFile,
    exclude: Globs,
    only: Option<Globs>,
    patterns: PatternGlobs,
}

fn load(path: &Path, store: Store) -> anyhow::Result<Box<dyn Labels>> {
    let mut file: EdgeLabelFile = reading::parse(path, store)?;
    file.respell();
    if let Some(label) = file.labels.iter().find(|it| it.edge.is_some() && it.symbol.is_some()) {
        bail!("{}: label `{}` has both an edge and a symbol; split it", path.display(), label.id);
    }
    let globs = |globs| Globs::of_paths(globs).with_context(|| path.display().to_string());
    let exclude = globs(&file.exclude)?;
    let only = file.only.as_ref().map(|_| globs(file.only.as_slice())).transpose()?;
    let patterns =
        PatternGlobs::new(&file.pattern_globs).with_context(|| path.display().to_string())?;
    Ok(Box::new(EdgeLabels { file, exclude, only, patterns }))
}

impl Labels for EdgeLabels {
    fn entries(&self) -> Vec<Entry> {
        let entry = |label: &Label| Entry {
            id: label.id.clone(),
            pattern: label.pattern.clone(),
            standing: match (label.expect, &label.edge) {
                (Expect::Present, _) => Standing::Required,
                (Expect::Absent, _) => Standing::Forbidden,
                (Expect::Optional, Some(edge)) if self.judges_source(edge).is_ok() => {
                    Standing::Optional
                }
                (Expect::Optional, _) => Standing::Ignored,
            },
            claims: label.claims(),
        };
        self.file.labels.iter().map(entry).collect()
    }

    fn trees(&self) -> Vec<Tree> {
        if self.file.roots.is_empty() {
            return vec![Tree::default()];
        }
        let roots = self.file.roots.iter().unique();
        roots.map(|root| Tree { folder: root.clone(), repos: Vec::new() }).collect()
    }

    fn reach(&self) -> Reach {
        let file = &self.file;
        let defaults = default_scored_types();
        let unscored = defaults.iter().filter(|it| !file.scored_types.contains(it));
        let exemptions = Reach::exempting("exclude", &file.exclude)
            .chain(Reach::exempting("only", file.only.as_slice()))
            .chain(unscored.map(|edge_type| format!("scoredTypes without {edge_type}")))
            .chain((!file.exact_metadata).then(|| "exactMetadata off".to_owned()));
        let further_types = file.scored_types.iter().filter(|it| !defaults.contains(it));
        let roots = self.trees().into_iter().map(|tree| spelling::shown(&tree.folder).into());
        let mut targets = file.labels.iter().filter_map(|it| Some(&it.edge.as_ref()?.target_file));
        let externals =
            targets.any(|it| spelling::is_external(it)).then(|| ("targets", "external".into()));
        let listed = (further_types.map(|edge_type| ("scoredTypes", edge_type.clone())))
            .chain(roots.map(|root| ("roots", root)))
            .chain(externals);
        Reach {
            scope: file.scope.clone(),
            exemptions: exemptions.collect(),
            listed: listed.collect(),
            pattern_globs: self.patterns.written.clone(),
        }
    }

    fn status(&self) -> Status {
        Status { unreviewed: self.file.unreviewed, partial: self.file.partial }
    }

    fn score(&self, scans: &[(&Tree, &Facts)], _: Options, look: Look) -> Score {
        let scanned = scans.iter().map(|(tree, _)| tree.folder.clone()).collect_vec();
        let is_whole = scans.len() == self.trees().len();
        let is_scanned = |label: &&Label| {
            is_whole || label.sighting().file.is_some_and(|it| spelling::in_scope(&scanned, &it))
        };
        let labels = self.file.labels.iter().filter(is_scanned).collect_vec();
        let (with_edge, others): (Vec<&Label>, Vec<&Label>) = labels
            .iter()
            .filter(|label| label.expect == Expect::Present)
            .partition(|label| label.edge.is_some());

        let mut score = Score::default();
        for label in labels.iter().filter(|label| label.expect == Expect::Absent) {
            label.count("negatives", &mut score);
        }
        let symbols = reported::symbols(scans);
        let edges = reported::edges(scans, &symbols, &self.file.labels, &mut score);
        self.score_edges(&with_edge, &labels, &edges, look, &mut score);
        self.score_symbols(&others, &reported::as_labelled(symbols, &others), &mut score);
        score
    }
}

impl EdgeLabels {
    fn enters_precision(&self, edge: &EdgeClaim) -> bool {
        self.judges_source(edge).is_ok() && self.fits_only(&edge.target_file)
    }

    /// Fails with the reason why no edge of this type and source enters precision.
    fn judges_source(&self, edge: &EdgeClaim) -> Result<(), &'static str> {
        let source = &edge.source_file;
        if !self.file.scored_types.contains(&edge.edge_type) {
            Err("of other types")
        } else if !spelling::in_scope(&self.file.scope, source) {
            Err("out of scope")
        } else if self.exclude.matches(source) || !self.fits_only(source) {
            Err("excluded")
        } else {
            Ok(())
        }
    }

    fn fits_only(&self, file: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.matches(file))
    }

    fn score_edges(
        &self,
        positives: &[&Label],
        all: &[&Label],
        edges: &[Edge],
        look: Look,
        score: &mut Score,
    ) {
        let claims = positives.iter().filter_map(|label| label.edge.as_ref()).collect_vec();
        let matching = match_edges(&claims, edges);
        for ((label, claim), edge) in positives.iter().zip(claims).zip(&matching.fact_of) {
            let split = match claim.edge_type.as_str() {
                "render" => Some(["rendersLabelled", "rendersFound"]),
                "call" | "navigate" => Some(["callsLabelled", "callsFound"]),
                _ => None,
            };
            label.score(edge.is_some(), split, "edge", None, score);
            score.count_if(self.enters_precision(claim), &label.pattern, "scoredLabelled");
        }
        self.score_precision(positives, all, edges, &matching, look, score);
        let missed = positives.iter().zip(&matching.fact_of).filter(|(_, edge)| edge.is_none());
        let spare = edges.iter().zip(&matching.label_of).filter(|(_, label)| label.is_none());
        nearest::fill(
            score,
            missed.map(|(label, _)| label.sighting()),
            spare.map(|(edge, _)| edge_sighting(edge)),
        );
    }

    fn score_precision(
        &self,
        positives: &[&Label],
        all: &[&Label],
        edges: &[Edge],
        matching: &Matching,
        look: Look,
        score: &mut Score,
    ) {
        // Reversed, so that the first of equal labels stays.
        let by_claim: FxHashMap<_, &Label> =
            all.iter().rev().filter_map(|&it| Some(((it.expect, it.edge.clone()?), it))).collect();
        let scored = all.iter().filter(|label| label.expect != Expect::Optional);
        let places = scored.map(|label| (label.sighting(), &label.pattern));
        let charges = Charges::new(&self.patterns, &self.file.roots, places);
        let mut tripped = FxHashSet::default();
        for (edge, paired) in edges.iter().zip(&matching.label_of) {
            let claims = EdgeClaim::all_of(edge);
            let covering = |expect| {
                claims.iter().find_map(|claim| by_claim.get(&(expect, claim.clone())).copied())
            };
            let label = paired.map(|label| positives[label]).or_else(|| {
                [Expect::Absent, Expect::Present, Expect::Optional].into_iter().find_map(covering)
            });
            // An edge to a file that does not exist is wrong, whatever `only` says of that file.
            let is_invented = || label.is_none() && look(&edge.target_file) == Found::Nothing;
            let judged = self.judges_source(&claims[0]).and_then(|()| {
                (self.fits_only(&edge.target_file) || is_invented()).then_some(()).ok_or("excluded")
            });
            let is_scored = judged.is_ok();
            let pattern =
                label.map_or_else(|| charges.pattern_of(&edge_sighting(edge)), |it| &it.pattern);
            let expect = label.map(|label| label.expect);
            score.count_if(is_scored && expect != Some(Expect::Optional), pattern, "reported");
            score.count_if(is_scored && expect == Some(Expect::Present), pattern, "correct");
            let reason = match label {
                Some(label) if label.expect == Expect::Absent => {
                    if tripped.insert(&label.id) {
                        label.count("falsePositives", score);
                    }
                    "labelled absent"
                }
                None if is_scored => {
                    score.count(pattern, "unlabelled");
                    "unlabelled"
                }
                Some(label) if label.expect == Expect::Present => continue,
                _ => {
                    score
                        .leave_unscored(judged.err().unwrap_or("optional"), || edge_sighting(edge));
                    continue;
                }
            };
            score.add_extra(Extra {
                reported: edge_sighting(edge),
                id: label.map(|label| label.id.clone()),
                pattern: pattern.into(),
                reason: reason.into(),
                nearest: label.map(Label::sighting),
                ..Extra::default()
            });
        }
    }

    fn score_symbols(&self, labels: &[&Label], symbols: &[Symbol], score: &mut Score) {
        let claim = |label: usize| labels[label].symbol.as_ref();
        let pair = |matching: &mut Matching, fits: &dyn Fn(usize, usize) -> bool| {
            // Named labels go first, so that a file with many symbols costs no more for each.
            for by_name in [true, false] {
                matching.extend(
                    |label| {
                        let claim = claim(label).filter(|claim| claim.name.is_some() == by_name)?;
                        Some((&claim.file, claim.name.as_ref()))
                    },
                    |it| Some((&symbols[it].file, by_name.then_some(&symbols[it].name))),
                    fits,
                );
            }
        };
        let mut matching = Matching::new(labels.len(), symbols.len());
        pair(&mut matching, &|label, symbol| {
            claim(label).is_some_and(|it| it.fits(&symbols[symbol], self.file.exact_metadata))
        });
        let found = matching.fact_of.iter().map(Option::is_some).collect_vec();
        pair(&mut matching, &|label, symbol| {
            claim(label).is_some_and(|it| it.names(&symbols[symbol]))
        });
        for ((label, found), symbol) in labels.iter().zip(found).zip(&matching.fact_of) {
            let split = label.symbol.as_ref().map(|_| ["symbolsLabelled", "symbolsFound"]);
            let nearest = symbol.filter(|_| !found).map(|it| symbol_sighting(&symbols[it]));
            label.score(found, split, symbol.map_or("symbol", |_| "metadata"), nearest, score);
        }
    }
}

impl Label {
    /// Counts under the label's version too.
    fn count(&self, counter: &'static str, score: &mut Score) {
        score.count(&self.pattern, counter);
        if let Some(version) = &self.version {
            score.group("version", version).add(counter);
        }
    }

    /// `split` names the counters of the label's own kind of recall.
    fn score(
        &self,
        is_found: bool,
        split: Option<[&'static str; 2]>,
        aspect: &str,
        nearest: Option<Sighting>,
        score: &mut Score,
    ) {
        self.count("labelled", score);
        if let Some([labelled, found]) = split {
            score.count(&self.pattern, labelled);
            score.count_if(is_found, &self.pattern, found);
        }
        if is_found {
            return self.count("found", score);
        }
        score.misses.push(Miss {
            expected: self.sighting(),
            id: self.id.clone(),
            pattern: self.pattern.clone(),
            aspect: aspect.into(),
            nearest,
            ..Miss::default()
        });
    }
}
