//! Names the likely cause when an extractor finds not one label.

use std::{collections::BTreeSet, sync::Arc};

use itertools::Itertools;
use smol_str::SmolStr;

use super::extractor::Scan;
use crate::{
    floors::{Measured, Suite},
    score::{Tree, spelling},
    text::counted,
};

/// Only so many keys are named.
const MAX_KEYS: usize = 5;

/// `None` when any label was found, or there is none.
pub(super) fn of_finding_nothing(
    suite: &Suite,
    scans: &[(&Tree, Arc<Scan>)],
    measured: &Measured,
) -> Option<String> {
    let score = &measured.score;
    let recall = suite.spec.scorer.metrics.first()?;
    if recall.value(&score.totals) != Some(0.0) {
        return None;
    }
    let labelled = score.misses.iter().filter_map(|miss| miss.expected.file.clone()).collect();
    let reported = scans.iter().flat_map(|(tree, scan)| paths(tree, scan)).collect();
    let unread =
        scans.iter().flat_map(|(_, scan)| &scan.unread_keys).sorted().dedup().take(MAX_KEYS);
    let unread = unread.map(|key| format!("`{key}`")).join(", ");
    let most_unscored = score.unscored.iter().max_by_key(|(_, it)| it.count);
    let cause = if let Some(prefix) = shared_prefix(&reported, &labelled) {
        format!("the facts' paths start with `{prefix}`, and the labels' do not")
    } else if let Some(prefix) = shared_prefix(&labelled, &reported) {
        format!("the labels' paths start with `{prefix}`, and the facts' do not")
    } else if !unread.is_empty() {
        format!("a key is misspelt, since Assay does not know {unread}; see `assay schema facts`")
    } else if let Some((reason, unscored)) = most_unscored.filter(|_| score.extras.is_empty()) {
        format!("no fact was scored: {} {reason}", unscored.count)
    } else if score.extras.is_empty() {
        "the extractor reported nothing".to_owned()
    } else {
        format!(
            "the facts are spelt another way; see the {}",
            counted(score.extras.len(), "wrong fact")
        )
    };
    Some(cause)
}

/// The paths that a scan names, as seen from the fixture.
fn paths(tree: &Tree, scan: &Scan) -> BTreeSet<SmolStr> {
    let mut paths = BTreeSet::new();
    scan.facts.clone().visit_places(|file, _| {
        paths.insert(spelling::path_in(&tree.folder, file));
    });
    paths
}

/// The folders that most often stand before one of the `short` paths in the `long` ones.
fn shared_prefix<'a>(long: &'a BTreeSet<SmolStr>, short: &BTreeSet<SmolStr>) -> Option<&'a str> {
    let splits =
        long.iter().flat_map(|path| path.match_indices('/').map(|(at, _)| path.split_at(at + 1)));
    let prefixes = splits.filter(|(_, rest)| short.contains(*rest)).map(|(prefix, _)| prefix);
    let (count, prefix) = prefixes.sorted().dedup_with_count().max()?;
    (count > long.intersection(short).count()).then_some(prefix)
}
