//! Finds where floors, labels or the record ask for less than they did.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Bound, Record, Scope, Spec, Suite, Unclaimed};
use crate::{
    score::{Entry, Labels, Reach, Standing, spelling},
    text::counted,
};

/// A weakening: its key under `$reasons`, and its message.
pub(super) type Change = (String, String);

/// Puts the name of their suite before changes.
pub(super) fn in_suite(suite: &str, changes: Vec<Change>) -> Vec<Change> {
    let named = |(key, message)| (format!("{suite}/{key}"), format!("{suite}: {message}"));
    changes.into_iter().map(named).collect()
}

/// `suites` are those that there were. The faults of a new suite were judged by nothing before.
pub(super) fn of_record<'a>(
    old: &Record,
    new: Option<&Record>,
    suites: impl Iterator<Item = &'a str>,
) -> Vec<Change> {
    let Some(new) = new else {
        return vec![("record".to_owned(), "the record was deleted".to_owned())];
    };
    let mut changes = Vec::new();
    if new.extractor != old.extractor {
        let message =
            format!("the record's extractor `{}` became `{}`", old.extractor, new.extractor);
        changes.push(("extractor".to_owned(), message));
    }
    for suite in suites {
        let mut known = Unclaimed::new(old.rows_of(suite));
        let added = new.rows_of(suite).iter().filter(|row| !known.claim(row)).collect_vec();
        if let Some(first) = added.first() {
            let message =
                format!("the record grew by {}, such as `{first}`", counted(added.len(), "fault"));
            changes.extend(in_suite(suite, vec![("record".to_owned(), message)]));
        }
    }
    changes
}

pub(super) fn of_floors(old: &Spec, new: &Spec) -> Vec<Change> {
    let scopes: BTreeSet<&Scope> =
        old.bounds.iter().chain(&new.bounds).map(|it| &it.scope).collect();
    let mut changes = Vec::new();
    for scope in scopes {
        for (before, after) in lowered(old, scope, new, scope) {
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
    if old.options.strict_params && !new.options.strict_params {
        changes.push(("strictParams".to_owned(), "strictParams was turned off".to_owned()));
    }
    changes
}

pub(super) fn of_labels(old: &Spec, old_labels: &dyn Labels, new: &Suite) -> Vec<Change> {
    let (old_reach, new_reach) = (old_labels.reach(), new.labels.reach());
    let mut changes = label_changes(old, old_labels, new);
    changes.extend(reach_changes(&old_reach, &new_reach));
    // Other globs can move a wrong fact to a pattern that has room for it.
    let bounds_patterns = old.bounds.iter().any(|bound| bound.scope != Scope::Total);
    if bounds_patterns && old_reach.pattern_globs != new_reach.pattern_globs {
        changes.push(("patternGlobs".to_owned(), "the globs of the patterns changed".to_owned()));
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
