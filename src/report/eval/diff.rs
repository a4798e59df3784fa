//! The report of `assay diff`.

use itertools::Itertools;

use super::{Page, words};
use crate::eval::diff::{Diff, SuiteDiff};

pub fn diff(diff: &Diff) -> Page {
    let mut page = Page::default();
    page.text(format!("Extractor: {}", diff.extractors.iter().dedup().format(", then ")));
    for SuiteDiff { suite, unreviewed, broke, fixed, removed, added } in &diff.suites {
        if broke.len() + fixed.len() + removed.len() + added.len() == 0 && !unreviewed {
            continue;
        }
        page.heading(suite.clone());
        if *unreviewed {
            page.text(words::UNREVIEWED);
        }
        page.lines("Broke", broke.iter().map(words::fault));
        page.lines("Fixed", fixed.iter().map(words::fault));
        page.lines("Labels removed", removed);
        page.lines("Labels added", added);
    }
    page.lines("Suites that only the old run scored", &diff.gone);
    page.lines("Suites that only the new run scored", &diff.new);
    let broke: usize = diff.suites.iter().map(|suite| suite.broke.len()).sum();
    let fixed: usize = diff.suites.iter().map(|suite| suite.fixed.len()).sum();
    page.text(format!("{broke} broke, {fixed} fixed"));
    page
}
