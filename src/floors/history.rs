//! Compares floors, labels and the record with an earlier revision.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use anyhow::Context;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Bases, Floors, Record, Spec, Suite,
    parse::{self, Document},
    revision::Revision,
    weakening::{self, Change},
};
use crate::{files, score::Store};

/// The comparison with an earlier revision.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct History {
    pub revision: String,
    /// What asks for less than it did, and what could not be compared.
    pub weakenings: Vec<Weakening>,
    /// Files that are new or were moved, and the like. They fail nothing.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Weakening {
    /// The key under `$reasons` that explains it.
    pub key: String,
    pub message: String,
    /// Without one, the run fails.
    pub reason: Option<String>,
}

impl History {
    /// A failure for each weakening that has no reason.
    pub fn unexplained(&self) -> impl Iterator<Item = String> {
        self.weakenings.iter().filter(|it| it.reason.is_none()).map(
            |Weakening { key, message, .. }| {
                format!(
                    r#"{message}; if that is meant, say why under "{}": {{ {key:?}: "..." }}"#,
                    parse::REASONS
                )
            },
        )
    }
}

/// A floors file as it was at the revision.
struct Earlier {
    path: PathBuf,
    document: Document,
}

struct Comparison<'a> {
    floors: &'a Floors,
    revision: Revision,
    history: History,
}

impl Floors {
    /// Compares with the merge base of `HEAD` and a revision.
    pub fn against(&self, name: &str) -> anyhow::Result<History> {
        let mut history = History { revision: name.to_owned(), ..History::default() };
        let named = self.revision(name).with_context(|| format!("--against {name}"))?;
        let revision = named.merge_base().unwrap_or_else(|| {
            history.notes.push(format!("the clone has no merge base, so {name} itself is used"));
            named
        });
        let mut comparison = Comparison { floors: self, revision, history };
        comparison.run();
        Ok(comparison.history)
    }

    /// The root's repository comes first: if the floors are in a submodule, it says which ones count.
    fn revision(&self, name: &str) -> anyhow::Result<Revision> {
        let file = files::real_path(&self.path)?;
        let of_root = Revision::find(&self.bases.root, "HEAD").ok();
        match of_root.filter(|head| head.inside(&file).is_some()) {
            Some(head) => Revision::find(&head.repository, name),
            None => Revision::find(file.parent().unwrap_or(&file), name),
        }
    }
}

impl Comparison<'_> {
    fn run(&mut self) {
        let versions = match self.earlier_versions() {
            Ok(versions) => versions,
            Err(error) => return self.add(vec![not_compared("floors", error)], &BTreeMap::new()),
        };
        for earlier in versions {
            let Document { specs, reasons, problems } = &earlier.document;
            let invalid = problems.iter().map(|it| format!("not valid then: {}", it.message));
            let mut changes = invalid.map(|problem| not_compared("floors", problem)).collect_vec();
            for (_, old) in specs {
                changes.extend(weakening::in_suite(&old.name, self.suite_changes(old)));
            }
            changes.extend(self.record_changes(&earlier));
            self.add(changes, reasons);
        }
    }

    /// The floors file at its path, or else the one that it was moved from. None if it is new.
    fn earlier_versions(&mut self) -> anyhow::Result<Vec<Earlier>> {
        let Floors { path, bases, .. } = self.floors;
        if let Some(text) = self.revision.read(path)? {
            let document = parse::document(&text, bases);
            return Ok(vec![Earlier { path: path.clone(), document }]);
        }
        let origins = self.origins()?;
        for origin in &origins {
            let inside = self.revision.inside(&origin.path).unwrap_or_default();
            self.history.notes.push(format!("the floors file was {inside} then"));
        }
        if origins.is_empty() {
            anyhow::ensure!(self.revision.is_new(path), "git ignores the file");
            self.history.notes.push("the floors file did not exist then".to_owned());
        }
        Ok(origins)
    }

    /// The floors files that are gone, and have the most suites in common with this one. Git's own
    /// search for moves is no use here, as enough edits defeat it.
    fn origins(&self) -> anyhow::Result<Vec<Earlier>> {
        let mut origins = Vec::new();
        for path in self.revision.files_with("fixture") {
            if path.exists() && files::real_path(&path)? != files::real_path(&self.floors.path)? {
                continue;
            }
            let text = self.revision.read(&path)?.unwrap_or_default();
            let document = self.parse_moved(&path, &text);
            if !document.specs.is_empty() {
                origins.push(Earlier { path, document });
            }
        }
        Ok(origins.into_iter().max_set_by_key(|origin| {
            origin.document.specs.iter().filter(|(_, old)| self.suite_like(old).is_some()).count()
        }))
    }

    /// The root may have moved with the file, so it takes the root that leads to the most labels.
    fn parse_moved(&self, path: &Path, text: &str) -> Document {
        let now = &self.floors.bases;
        let folders =
            path.ancestors().skip(1).take_while(|it| it.starts_with(&self.revision.repository));
        let others = folders.map(|root| Bases {
            root: root.to_owned(),
            fixtures: now
                .fixtures
                .strip_prefix(&now.root)
                .map_or(now.fixtures.clone(), |it| root.join(it)),
        });
        let documents =
            [now.clone()].into_iter().chain(others).map(|it| parse::document(text, &it));
        let lost_labels = |document: &Document| {
            document.specs.iter().filter(|(_, spec)| !self.revision.has(&spec.labels)).count()
        };
        documents.min_by_key(lost_labels).unwrap_or_default()
    }

    fn suite_like(&self, old: &Spec) -> Option<&Suite> {
        let is_like = |new: &Spec| (&new.name, new.scorer.name) == (&old.name, old.scorer.name);
        self.floors.suites.iter().find(|suite| is_like(&suite.spec))
    }

    fn suite_changes(&mut self, old: &Spec) -> Vec<Change> {
        let Some(new) = self.suite_like(old) else {
            return vec![("suite".to_owned(), "the suite was removed".to_owned())];
        };
        let missing = || io::Error::new(io::ErrorKind::NotFound, "they were not in the repository");
        let read = |path: &Path| Ok(self.revision.read(path)?.ok_or_else(missing)?);
        let mut changes = weakening::of_floors(old, &new.spec);
        match old
            .scorer
            .labels(&old.labels, Store { read: &read, list: &|folder| self.revision.list(folder) })
        {
            Ok(labels) => changes.extend(weakening::of_labels(old, &*labels, new)),
            Err(_) if self.revision.is_new(&old.labels) => {
                self.history.notes.push(format!("{}: the labels did not exist then", old.name));
            }
            Err(error) => changes.push(not_compared("labels", error)),
        }
        changes
    }

    fn record_changes(&mut self, earlier: &Earlier) -> Vec<Change> {
        let text = self.revision.read(&Record::path_beside(&earlier.path));
        let old = text.and_then(|text| text.as_deref().map(Record::parse).transpose());
        let suites = earlier.document.specs.iter().map(|(_, spec)| spec.name.as_str());
        match (old, &self.floors.record) {
            (Ok(Some(old)), new) => weakening::of_record(&old, new.as_ref(), suites),
            (Ok(None), None) => Vec::new(),
            (Ok(None), Some(_)) if self.revision.is_new(&self.floors.record_path()) => {
                self.history.notes.push("the record did not exist then".to_owned());
                Vec::new()
            }
            (Ok(None), Some(_)) => vec![not_compared("record", "git ignores the file")],
            (Err(error), _) => vec![not_compared("record", error)],
        }
    }

    /// A reason that was there already explained an earlier change, and so does not count.
    fn add(&mut self, changes: Vec<Change>, old_reasons: &BTreeMap<String, String>) {
        for (key, message) in changes {
            let reason = self.floors.reasons.iter().find(|&(written, reason)| {
                covers(written, &key)
                    && !reason.trim().is_empty()
                    && old_reasons.get(written) != Some(reason)
            });
            let reason = reason.map(|(_, reason)| reason.clone());
            self.history.weakenings.push(Weakening { key, message, reason });
        }
    }
}

fn not_compared(what: &str, cause: impl std::fmt::Display) -> Change {
    (what.to_owned(), format!("the {what} could not be compared: {cause:#}"))
}

fn covers(written: &str, key: &str) -> bool {
    written == key || written.strip_suffix('*').is_some_and(|start| key.starts_with(start))
}
