//! Finds where floors or labels ask for less than they did at an earlier revision.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

use anyhow::Context;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Bound, Floors, Scope, Spec, Suite, parse, revision::Revision};
use crate::score::{Entry, Labels, Reach, Standing, spelling};

/// The comparison with an earlier revision.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct History {
    pub revision: String,
    pub weakenings: Vec<Weakening>,
    /// What could not be compared.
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

/// A weakening in one suite: the rest of its key, and its message.
type Change = (String, String);

impl Floors {
    pub fn against(&self, revision: &str) -> anyhow::Result<History> {
        let mut history = History { revision: revision.to_owned(), ..History::default() };
        let found = Revision::find(&self.path, revision);
        let found = found.with_context(|| format!("--against {revision}"))?;
        let Some(text) = found.read(&self.path)? else {
            history.notes.push("the floors file did not exist then".to_owned());
            return Ok(history);
        };
        let old = parse::document(&text, &self.bases);
        history
            .notes
            .extend(old.problems.iter().map(|it| format!("not valid then: {}", it.message)));

        let missing = || io::Error::new(io::ErrorKind::NotFound, "they were not in the repository");
        let read = |path: &Path| Ok(found.read(path)?.ok_or_else(missing)?);
        for (_, spec) in &old.specs {
            let name = &spec.name;
            let changes = match self.suites.iter().find(|suite| suite.spec.name == *name) {
                Some(new) if new.spec.scorer.name == spec.scorer.name => {
                    let labels = spec.scorer.labels(&spec.labels, &read).inspect_err(|error| {
                        history.notes.push(format!("{name}: labels not compared: {error:#}"));
                    });
                    suite_changes(spec, labels.as_deref().ok(), new)
                }
                _ => vec![("suite".to_owned(), "the suite was removed".to_owned())],
            };
            for (key, message) in changes {
                let key = format!("{name}/{key}");
                let reason = self.reason_for(&key, &old.reasons);
                history.weakenings.push(Weakening {
                    key,
                    message: format!("{name}: {message}"),
                    reason,
                });
            }
        }
        Ok(history)
    }

    /// A reason that was there already explained an earlier change, and so does not count.
    fn reason_for(&self, key: &str, old_reasons: &BTreeMap<String, String>) -> Option<String> {
        let (_, reason) = self.reasons.iter().find(|&(written, reason)| {
            covers(written, key)
                && !reason.trim().is_empty()
                && old_reasons.get(written) != Some(reason)
        })?;
        Some(reason.clone())
    }
}

fn covers(written: &str, key: &str) -> bool {
    written == key || written.strip_suffix('*').is_some_and(|start| key.starts_with(start))
}

fn suite_changes(old: &Spec, old_labels: Option<&dyn Labels>, new: &Suite) -> Vec<Change> {
    let scopes: BTreeSet<&Scope> =
        old.bounds.iter().chain(&new.spec.bounds).map(|it| &it.scope).collect();
    let mut changes = Vec::new();
    for scope in scopes {
        for (before, after) in lowered(old, scope, &new.spec, scope) {
            let only_follows_every =
                before.scope != *scope && after.is_none_or(|it| it.scope != *scope);
            if only_follows_every {
                continue;
            }
            let Bound { metric, kind, floor, .. } = before;
            let fate = after.map_or("was removed".to_owned(), |it| format!("became {}", it.floor));
            let message = format!("{scope}: {kind} {} of {floor} {fate}", metric.name);
            changes.push((format!("{scope}/{}", metric.name), message));
        }
    }
    if old.options.strict_params && !new.spec.options.strict_params {
        changes.push(("strictParams".to_owned(), "strictParams was turned off".to_owned()));
    }
    if let Some(old_labels) = old_labels {
        changes.extend(label_changes(old, old_labels, new));
        changes.extend(reach_changes(&old_labels.reach(), &new.labels.reach()));
    }
    changes
}

/// Each bound that held in the old scope, and has no match in the new one, with what took its place.
fn lowered<'a>(
    old: &'a Spec,
    old_scope: &Scope,
    new: &'a Spec,
    new_scope: &Scope,
) -> Vec<(&'a Bound, Option<&'a Bound>)> {
    (old.bounds.iter().unique_by(|bound| (bound.metric.name, bound.kind)))
        .filter_map(|like| Some((old.bound_for(old_scope, like)?, new.bound_for(new_scope, like))))
        .filter(|(before, after)| {
            !after.is_some_and(|it| before.kind.allows(before.floor, it.floor))
        })
        .collect()
}

fn label_changes(old: &Spec, old_labels: &dyn Labels, new: &Suite) -> Vec<Change> {
    let (old_entries, new_entries) = (old_labels.entries(), new.labels.entries());
    let [old_by_id, new_by_id] = [&old_entries, &new_entries]
        .map(|entries| entries.iter().map(|it| (&it.id, it)).collect::<FxHashMap<_, _>>());
    let weakened = old_entries.iter().filter(|it| it.standing.is_scored()).filter_map(|before| {
        let fate = match new_by_id.get(&before.id) {
            Some(after) => {
                loss(before, after).or_else(|| demotion(old, before, &new.spec, after))?
            }
            None => "was deleted".to_owned(),
        };
        Some((&before.id, fate))
    });
    let optional = new_entries.iter().filter(|it| it.standing == Standing::Optional);
    let excusing = optional.filter_map(|after| {
        let fate = match old_by_id.get(&after.id) {
            None => "is new, and lets a wrong fact pass".to_owned(),
            Some(before) if before.standing.is_scored() => return None,
            Some(before) => edit(before, after)?,
        };
        Some((&after.id, fate))
    });
    let change = |(id, fate)| (format!("labels/{id}"), format!("label `{id}` {fate}"));
    weakened.chain(excusing).map(change).collect()
}

/// How a label stopped asking for what it did.
fn loss(before: &Entry, after: &Entry) -> Option<String> {
    if !after.standing.is_scored() {
        Some("was turned optional or ignored".to_owned())
    } else if after.standing != before.standing {
        Some("now expects the opposite".to_owned())
    } else {
        edit(before, after)
    }
}

/// An edited value can agree with a wrong fact, so it hides as much as a deleted label.
fn edit(before: &Entry, after: &Entry) -> Option<String> {
    before.claims.iter().find_map(|(name, old)| match after.claims.get(name) {
        None => Some(format!("no longer states its {name}")),
        Some(new) => (new != old).then(|| format!("changed its {name} from `{old}` to `{new}`")),
    })
}

fn demotion(old: &Spec, before: &Entry, new: &Spec, after: &Entry) -> Option<String> {
    let scope = |entry: &Entry| Scope::Pattern(entry.pattern.clone());
    let is_demoted = after.pattern != before.pattern
        && !lowered(old, &scope(before), new, &scope(after)).is_empty();
    is_demoted.then(|| format!("moved to `{}`, which has lower floors", after.pattern))
}

fn reach_changes(old: &Reach, new: &Reach) -> Vec<Change> {
    let added = new.exemptions.iter().filter(|exemption| !old.exemptions.contains(exemption));
    let mut changes = added
        .map(|it| (format!("exempt/{it}"), format!("fewer facts are judged: {it}")))
        .collect_vec();
    for (list, name) in old.listed.difference(&new.listed) {
        changes.push((format!("{list}/{name}"), format!("`{name}` is no longer scored")));
    }
    let whole_tree = [SmolStr::default()];
    let old_scope = if old.scope.is_empty() { &whole_tree[..] } else { &old.scope };
    if !old_scope.iter().all(|folder| spelling::in_scope(&new.scope, folder)) {
        changes.push(("scope".to_owned(), "the labels' scope was narrowed".to_owned()));
    }
    changes
}
