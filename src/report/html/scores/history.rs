//! The floors at each commit, turned into the steps that each floor took.

use indexmap::IndexMap;
use serde::Serialize;

use crate::floors::{Kind, Moment};

#[derive(Serialize)]
pub(super) struct FloorHistory<'a> {
    /// Oldest first.
    commits: Vec<Commit<'a>>,
    floors: Vec<Series<'a>>,
}

#[derive(Serialize)]
struct Commit<'a> {
    id: &'a str,
    date: &'a str,
    subject: &'a str,
}

#[derive(Serialize)]
struct Series<'a> {
    suite: &'a str,
    scope: &'a str,
    metric: &'a str,
    kind: Kind,
    /// Each commit that changed the floor, with the new value; `None` where it was removed.
    steps: Vec<(usize, Option<f64>)>,
}

impl<'a> FloorHistory<'a> {
    pub fn new(timeline: &'a [Moment]) -> Self {
        let mut values = IndexMap::new();
        for (at, moment) in timeline.iter().enumerate() {
            for level in &moment.floors {
                let key = (&*level.suite, &*level.scope, level.metric, level.kind);
                let series = values.entry(key).or_insert_with(|| vec![None; timeline.len()]);
                series[at] = Some(level.value);
            }
        }
        let floors = values.into_iter().map(|((suite, scope, metric, kind), values)| {
            let mut steps: Vec<_> =
                values.into_iter().enumerate().skip_while(|(_, value)| value.is_none()).collect();
            steps.dedup_by_key(|(_, value)| *value);
            Series { suite, scope, metric, kind, steps }
        });
        let commits = timeline.iter().map(|it| Commit {
            id: &it.commit,
            date: &it.date,
            subject: &it.subject,
        });
        Self { commits: commits.collect(), floors: floors.collect() }
    }
}
