//! Scores a call graph against a compiler's, site by site.

mod file;
mod sites;

use std::{cell::LazyCell, path::Path};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::schema_for;

pub use self::file::CALL_TYPES;
use self::{
    file::{RefsLabelFile, RefsLabels, Row},
    sites::Site,
};
use super::{
    Entry, Extra, Found, Headline, Labels, Look, Metric, Miss, Options, Reach, Score, Scorer,
    Sighting, Standing, Status, Store, Tree, WRONG_FACTS, charging::Charges, reading::Ids,
};
use crate::facts::{Facts, List::Edges};

pub(super) static SCORER: Scorer = Scorer {
    name: "refs",
    lists: &[Edges],
    metrics: &[
        Metric::recall("recall", Edges, "found", "labelled"),
        Metric::precision("precision", Edges, "found", "reported", "labelled"),
        Metric::recall("callerRecall", Edges, "pairsFound", "pairsLabelled"),
        Metric::precision("callerPrecision", Edges, "pairsFound", "pairsReported", "pairsLabelled"),
        Metric::count("labelled", Edges),
        Metric::count("found", Edges),
        Metric::count("reported", Edges),
        Metric::count("falsePositives", Edges),
        Metric::count("foundByOtherTypes", Edges),
        Metric::count(WRONG_FACTS, Edges),
    ],
    headline: Headline {
        labels: "labelled",
        recall: "recall",
        precision: "precision",
        bounds_patterns: false,
    },
    default_labels: "refs.json",
    load,
    schemas: &[("refs-labels", || schema_for!(RefsLabelFile))],
};

fn load(path: &Path, store: Store) -> anyhow::Result<Box<dyn Labels>> {
    Ok(Box::new(RefsLabels::load(path, store)?))
}

/// A file, a function in it, and the file and name of what that calls.
type Pair<'a> = [&'a str; 4];

/// A site's file, its line and the name that is used there.
type Use<'a> = (&'a str, Option<u32>, &'a str);

impl Labels for RefsLabels {
    fn entries(&self) -> Vec<Entry> {
        let rows = self.rows.iter().map(|row| Entry {
            id: row.id.clone(),
            pattern: row.pattern.clone(),
            standing: Standing::Required,
            claims: self.claims(row),
        });
        let mut ids = Ids::default();
        let open_lines = [("unresolved", &self.open_lines), ("local", &self.locals)].into_iter();
        let open_lines = open_lines.flat_map(|(why, lines)| lines.iter().map(move |it| (why, it)));
        let open_lines = open_lines.filter(|(_, (file, _))| self.judges(file)).sorted();
        let open_lines = open_lines.map(|(why, (file, line))| Entry {
            id: ids.numbered(format!("{file} {} {why}", self.caller(file, *line))),
            pattern: why.into(),
            standing: Standing::Optional,
            claims: Default::default(),
        });
        rows.chain(open_lines).collect()
    }

    fn reach(&self) -> Reach {
        let every_type = || CALL_TYPES.into_iter().chain(["*"]).map_into().collect();
        let types = self.scored_types.clone().unwrap_or_else(every_type);
        let files = self.files.iter().flatten().map(|file| ("files", file.clone()));
        let exemptions = Reach::exempting("exclude", &self.exclude)
            .chain(self.files.as_ref().map(|_| "only the listed files".to_owned()));
        Reach {
            scope: self.scope.clone(),
            exemptions: exemptions.collect(),
            listed: types
                .into_iter()
                .map(|edge_type| ("edgeTypes", edge_type))
                .chain(files)
                .collect(),
            pattern_globs: self.patterns.written.clone(),
        }
    }

    fn status(&self) -> Status {
        self.status
    }

    fn score(&self, scans: &[(&Tree, &Facts)], _: Options, look: Look) -> Score {
        let sites = self.sites(scans.iter().flat_map(|(_, facts)| facts.edges.iter().flatten()));
        let mut score = Score::default();
        let missed = self.score_rows(&sites, &mut score);
        let wrong = self.score_sites(&sites, &missed, look, &mut score);
        self.score_pairs(&sites, &wrong, &mut score);
        score
    }
}

impl RefsLabels {
    /// Returns the rows that no site has.
    fn score_rows(&self, sites: &[Site], score: &mut Score) -> FxHashMap<Use<'_>, &Row> {
        let by_place: FxHashMap<_, &Site> = sites.iter().rev().map(|it| (it.place(), it)).collect();
        let by_use: FxHashMap<_, &Site> = sites.iter().map(|it| (it.usage(), it)).collect();
        let mut missed = FxHashMap::default();
        for row in &self.rows {
            score.count(&row.pattern, "labelled");
            if let Some(site) = by_place.get(&row.place()) {
                score.count(&row.pattern, "found");
                score.count(&row.pattern, "reported");
                score.count_if(site.is_free, &row.pattern, "foundByOtherTypes");
                continue;
            }
            missed.insert(row.usage(), row);
            score.misses.push(Miss {
                expected: self.sighting(row),
                id: row.id.clone(),
                pattern: row.pattern.clone(),
                aspect: "site".into(),
                nearest: by_use.get(&row.usage()).map(|site| with_target_line(site)),
                ..Miss::default()
            });
        }
        missed
    }

    /// Returns the wrong sites, each with its pattern.
    fn score_sites<'s>(
        &'s self,
        sites: &'s [Site],
        missed: &FxHashMap<Use<'s>, &'s Row>,
        look: Look,
        score: &mut Score,
    ) -> Vec<(&'s Site, &'s str)> {
        let places: FxHashSet<_> = self.rows.iter().map(Row::place).collect();
        let uses: FxHashSet<_> = self.rows.iter().map(|it| (it.usage(), &it.target_file)).collect();
        let pairs: FxHashSet<Pair> = self.rows.iter().map(|row| self.pair(row)).collect();
        let open_callers: FxHashSet<_> =
            self.open_lines.iter().map(|(file, it)| (&**file, self.caller(file, *it))).collect();
        let labelled = self.rows.iter().map(|row| (self.sighting(row), &row.pattern));
        let charges = LazyCell::new(|| Charges::new(&self.patterns, &[], labelled));
        let mut wrong = Vec::new();
        for site in sites.iter().filter(|site| !places.contains(&site.place())) {
            // What a tool leaves out cannot be wrong, but the rest of what it says can.
            let is_excused = match site.line {
                None => {
                    pairs.contains(&site.pair())
                        || open_callers.contains(&(&*site.file, &*site.caller))
                }
                Some(line) => {
                    let is_labelled = uses.contains(&(site.usage(), &site.target_file));
                    (site.target_line.is_none() && is_labelled)
                        || self.open_lines.contains(&(site.file.clone(), line))
                }
            };
            let displaced = missed.get(&site.usage()).copied();
            let is_local = site
                .target_line
                .is_some_and(|it| self.locals.contains(&(site.target_file.clone(), it)));
            let is_invented = || look(&site.target_file) == Found::Nothing;
            let unscored = match displaced {
                _ if is_excused => Some("too vague, or on unresolved lines"),
                Some(_) => None,
                None if is_local => Some("to local declarations"),
                None if site.is_free => Some("of other types"),
                None if !self.judges(&site.file) => Some("out of scope"),
                None => {
                    (!self.judges(&site.target_file) && !is_invented()).then_some("out of scope")
                }
            };
            if let Some(reason) = unscored {
                score.leave_unscored(reason, || site.sighting());
                continue;
            }
            let pattern =
                displaced.map_or_else(|| charges.pattern_of(&site.sighting()), |row| &row.pattern);
            score.count(pattern, "reported");
            score.count(pattern, "falsePositives");
            score.add_extra(Extra {
                reported: site.sighting(),
                pattern: pattern.into(),
                reason: displaced.map_or("unlabelled", |_| "wrong target").into(),
                nearest: displaced.map(|row| self.sighting(row)),
                ..Extra::default()
            });
            wrong.push((site, pattern));
        }
        wrong
    }

    fn score_pairs(&self, sites: &[Site], wrong: &[(&Site, &str)], score: &mut Score) {
        let lines: FxHashSet<_> = self.rows.iter().map(Row::usage).collect();
        // An edge of another type, such as a parameter's, stands for a call only on the call's line.
        let calls = sites.iter().filter(|site| !site.is_free || lines.contains(&site.usage()));
        let mut reported: FxHashSet<Pair> = calls.map(Site::pair).collect();
        let found: FxHashSet<_> = sites.iter().map(Site::place).collect();
        let found_rows = self.rows.iter().filter(|row| found.contains(&row.place()));
        reported.extend(found_rows.map(|row| self.pair(row)));
        let mut counted = FxHashSet::default();
        for row in self.rows.iter().filter(|row| counted.insert(self.pair(row))) {
            let is_found = reported.contains(&self.pair(row));
            score.count(&row.pattern, "pairsLabelled");
            score.count_if(is_found, &row.pattern, "pairsFound");
            score.count_if(is_found, &row.pattern, "pairsReported");
        }
        for (site, pattern) in wrong {
            score.count_if(counted.insert(site.pair()), pattern, "pairsReported");
        }
    }

    fn pair<'a>(&'a self, row: &'a Row) -> Pair<'a> {
        [&row.file, self.caller(&row.file, row.line), &row.target_file, &row.name]
    }
}

/// A site's file and line, and those of its target.
type Place<'a> = [(&'a str, Option<u32>); 2];

impl Row {
    fn place(&self) -> Place<'_> {
        [(&self.file, Some(self.line)), (&self.target_file, Some(self.target_line))]
    }

    fn usage(&self) -> Use<'_> {
        (&self.file, Some(self.line), &self.name)
    }
}

impl Site {
    fn place(&self) -> Place<'_> {
        [(&self.file, self.line), (&self.target_file, self.target_line)]
    }

    fn usage(&self) -> Use<'_> {
        (&self.file, self.line, &self.name)
    }

    fn pair(&self) -> Pair<'_> {
        [&self.file, &self.caller, &self.target_file, &self.name]
    }
}

fn with_target_line(site: &Site) -> Sighting {
    let mut sighting = site.sighting();
    sighting.text += &match site.target_line {
        Some(line) => format!(" on line {line}"),
        None => " with no targetLine".to_owned(),
    };
    sighting
}
