//! Scores any finding that has a kind, a file and a line.

mod comments;
mod file;

use std::path::Path;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::schema_for;
use smol_str::SmolStr;

use self::file::{Expect, Label, MarkLabelFile, MarkLabels};
pub use self::{comments::DIRECTIVE_PATTERN, file::NoLabels};
use super::{
    Entry, Extra, Headline, Labels, Look, Metric, Miss, Options, Reach, Score, Scorer, Sighting,
    Standing, Status, Store, Tree, UNLABELLED, WRONG_FACTS,
    charging::Charges,
    labels::{claims, is_reserved},
    nearest, spelling,
};
use crate::facts::{Facts, List::Marks, Mark};

/// The count of labels that are found, though they say that they are missed.
pub const TODO_FOUND: &str = "todoFound";

pub(super) static SCORER: Scorer = Scorer {
    name: "marks",
    lists: &[Marks],
    metrics: &[
        Metric::recall("recall", Marks, "found", "labelled"),
        Metric::precision("precision", Marks, "found", "reported", "labelled"),
        Metric::count("labelled", Marks),
        Metric::count("found", Marks),
        Metric::count("reported", Marks),
        Metric::count("missed", Marks),
        Metric::count("todo", Marks),
        Metric::count(TODO_FOUND, Marks),
        Metric::count("negatives", Marks),
        Metric::count("falsePositives", Marks),
        Metric::count(WRONG_FACTS, Marks),
    ],
    headline: Headline {
        labels: "labelled",
        recall: "recall",
        precision: "precision",
        bounds_patterns: false,
    },
    default_labels: "",
    load,
    schemas: &[("marks-labels", || schema_for!(MarkLabelFile))],
};

fn load(path: &Path, store: Store) -> anyhow::Result<Box<dyn Labels>> {
    Ok(Box::new(MarkLabels::load(path, store)?))
}

/// A file, a line, a kind and a key.
type Claim<'a> = (&'a str, u32, &'a str, Option<&'a str>);

impl Labels for MarkLabels {
    fn entries(&self) -> Vec<Entry> {
        let entry = |label: &Label| Entry {
            id: label.id.clone(),
            pattern: label.pattern.clone(),
            standing: match label.expect {
                _ if !self.judges(&label.file) => Standing::Ignored,
                Expect::Present | Expect::Todo => Standing::Required,
                Expect::Absent => Standing::Forbidden,
                Expect::Optional => Standing::Optional,
            },
            // The line is left out, since it moves with any edit of the fixture.
            claims: claims([
                ("file", Some(label.file.clone())),
                ("kind", Some(label.kind.clone())),
                ("key", label.key.clone()),
                (
                    "demand to be found now",
                    (label.expect == Expect::Present).then(SmolStr::default),
                ),
            ]),
        };
        self.file.labels.iter().map(entry).collect()
    }

    fn reach(&self) -> Reach {
        let exemptions = Reach::exempting("exclude", &self.file.exclude)
            .chain(Reach::exempting("ignore", &self.file.ignore));
        Reach {
            scope: self.file.scope.clone(),
            exemptions: exemptions.collect(),
            pattern_globs: self.patterns.written.clone(),
            ..Reach::default()
        }
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn status(&self) -> Status {
        Status { unreviewed: self.file.unreviewed, partial: self.file.partial }
    }

    fn score(&self, scans: &[(&Tree, &Facts)], _: Options, _: Look) -> Score {
        let mut score = Score::default();
        let labels = self.file.labels.iter().filter(|it| self.judges(&it.file)).collect_vec();
        let marks = self.marks(scans, &mut score);
        let mut spare: FxHashMap<Claim, Vec<usize>> = FxHashMap::default();
        for (index, mark) in marks.iter().enumerate().rev() {
            claims_of(mark).for_each(|claim| spare.entry(claim).or_default().push(index));
        }
        let mut is_taken = vec![false; marks.len()];
        // A label with a key fits fewer marks, so it chooses first; one that is to do chooses last.
        let order = |label: &&&Label| (label.key.is_none(), label.expect == Expect::Todo);
        for label in labels.iter().sorted_by_key(order) {
            match label.expect {
                Expect::Present | Expect::Todo => {
                    let fitting = spare.entry(label.claim()).or_default();
                    let mark = std::iter::from_fn(|| fitting.pop()).find(|&it| !is_taken[it]);
                    mark.inspect(|&mark| is_taken[mark] = true);
                    self.score_label(label, mark.is_some(), &mut score);
                }
                Expect::Absent => score.count(&label.pattern, "negatives"),
                Expect::Optional => {}
            }
        }
        let left = marks.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
        let left = left.map(|(mark, _)| mark).collect_vec();
        self.score_left(&left, &labels, &mut score);
        let missed = score.misses.iter().map(|miss| miss.expected.clone()).collect_vec();
        nearest::fill(&mut score, missed.into_iter(), left.iter().map(|it| self.seen_mark(it)));
        score
    }
}

impl MarkLabels {
    fn judges(&self, file: &str) -> bool {
        spelling::in_scope(&self.file.scope, file) && !self.exclude.matches(file)
    }

    /// Those that are judged, sorted, and spelt as the labels are.
    fn marks(&self, scans: &[(&Tree, &Facts)], score: &mut Score) -> Vec<Mark> {
        let semgreps = self.file.labels.iter().filter(|label| label.is_semgreps);
        let rules: FxHashSet<&str> = semgreps.map(|label| label.kind.as_str()).collect();
        let mut marks = Vec::new();
        for mark in scans.iter().flat_map(|(_, facts)| facts.marks.iter().flatten()) {
            // semgrep puts the path of a rule's file before its id.
            let written = mark.kind.trim();
            let mut ends = std::iter::successors(Some(written), |it| Some(it.split_once('.')?.1));
            let kind = ends.find(|end| rules.contains(end)).unwrap_or(written).into();
            let mark = Mark { kind, file: spelling::path(&mark.file), ..mark.clone() };
            if self.judges(&mark.file) {
                marks.push(mark);
            } else {
                score.leave_unscored("out of scope", || self.seen_mark(&mark));
            }
        }
        marks.sort();
        marks
    }

    fn score_label(&self, label: &Label, is_found: bool, score: &mut Score) {
        let (pattern, is_todo) = (&label.pattern, label.expect == Expect::Todo);
        score.count(pattern, "labelled");
        score.count_if(is_todo, pattern, "todo");
        if is_found {
            score.count(pattern, "found");
            score.count(pattern, "reported");
            return score.count_if(is_todo, pattern, TODO_FOUND);
        }
        score.count_if(!is_todo, pattern, "missed");
        score.misses.push(Miss {
            expected: self.seen(label),
            id: label.id.clone(),
            pattern: pattern.clone(),
            aspect: "mark".into(),
            known: is_todo,
            todo: is_todo,
            ..Miss::default()
        });
    }

    /// Scores the marks that no label took.
    fn score_left(&self, marks: &[&Mark], labels: &[&Label], score: &mut Score) {
        let by_claim: FxHashMap<_, _> =
            labels.iter().map(|it| ((it.expect, it.claim()), *it)).collect();
        let named = labels.iter().filter(|label| label.pattern != label.kind);
        let charges =
            Charges::new(&self.patterns, &[], named.map(|it| (self.seen(it), &it.pattern)));
        for mark in marks {
            let order = [Expect::Absent, Expect::Optional, Expect::Present, Expect::Todo];
            let mut fitting = order.into_iter().cartesian_product(claims_of(mark));
            let label = fitting.find_map(|key| by_claim.get(&key).copied());
            let reported = self.seen_mark(mark);
            let reason = match label.map(|label| (label.expect, label.is_semgreps)) {
                Some((Expect::Absent, _)) => Ok("labelled absent"),
                Some((Expect::Optional, _)) => Err("optional"),
                Some((_, true)) => Err("further on a labelled line"),
                Some((_, false)) => Ok("repeated"),
                None if self.file.ignore.contains(&mark.kind) => Err("ignored"),
                None => Ok("unlabelled"),
            };
            let reason = match reason {
                Ok(reason) => reason,
                Err(reason) => {
                    score.leave_unscored(reason, || reported);
                    continue;
                }
            };
            let pattern =
                match label.map_or_else(|| charges.pattern_of(&reported), |it| &it.pattern) {
                    UNLABELLED if !is_reserved(&mark.kind) => &mark.kind,
                    pattern => pattern,
                };
            let forbidding = label.filter(|label| label.expect == Expect::Absent);
            score.count(pattern, "reported");
            score.count(pattern, "falsePositives");
            score.add_extra(Extra {
                reported,
                id: forbidding.map(|label| label.id.clone()),
                pattern: pattern.into(),
                reason: reason.into(),
                ..Extra::default()
            });
        }
    }

    fn seen_mark(&self, mark: &Mark) -> Sighting {
        self.sighting(&mark.kind, mark.key.as_ref(), &mark.file, mark.line)
    }
}

impl Label {
    fn claim(&self) -> Claim<'_> {
        (&self.file, self.line, &self.kind, self.key.as_deref())
    }
}

/// Each claim that a mark satisfies, the narrower first.
fn claims_of(mark: &Mark) -> impl Iterator<Item = Claim<'_>> + Clone {
    let keys = mark.key.as_deref().map(Some).into_iter().chain([None]);
    keys.map(|key| (mark.file.as_str(), mark.line, mark.kind.as_str(), key))
}
