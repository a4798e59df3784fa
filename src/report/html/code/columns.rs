//! Compact forms of long lists. `assets/code/columns.js` reads them.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

/// A column that holds each of its values once.
#[derive(Serialize)]
pub(super) struct Repeated<T> {
    values: Vec<T>,
    /// For each row, the place of its value.
    picks: Vec<u32>,
}

impl<T: Hash + Eq> FromIterator<T> for Repeated<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut values = IndexSet::<_, FxBuildHasher>::default();
        let picks = rows.into_iter().map(|value| values.insert_full(value).0 as u32).collect();
        Self { picks, values: values.into_iter().collect() }
    }
}

/// For each row a set of numbers, as the steps from 0 through them in order.
#[derive(Serialize)]
pub(super) struct Lists(Vec<Vec<usize>>);

impl Lists {
    /// Each of the `entries` is a row and one of its numbers.
    pub fn new(rows: usize, mut entries: Vec<(usize, usize)>) -> Self {
        entries.sort_unstable();
        entries.dedup();
        let mut lists = vec![Vec::new(); rows];
        for row in entries.chunk_by(|a, b| a.0 == b.0) {
            let steps = row.windows(2).map(|pair| pair[1].1 - pair[0].1);
            lists[row[0].0] = [row[0].1].into_iter().chain(steps).collect();
        }
        Self(lists)
    }
}
