//! Results as workflow commands, which GitHub shows beside the code.

use std::path::Path;

use itertools::Itertools;
use relative_path::{PathExt, RelativePathBuf};

use super::words;
use crate::{
    eval::{Fault, Results, SuiteResult},
    files,
    report::github::{command, limited},
};

/// Files are named from `root`, which should be the top of the checkout. Known faults get none.
pub fn annotations(results: &Results, root: &Path) -> String {
    let title = format!("Assay on {}", results.extractor_name());
    let titled = |level, message: &str| command(level, &[("title", title.clone())], message);
    let scan_errors = results.scan_errors.iter().map(|it| format!("{}: {}", it.suite, it.message));
    let errors = scan_errors.chain(results.failures.clone()).map(|it| titled("error", &it));

    let failing_first =
        results.scorers.iter().sorted_by_key(|(_, suite)| suite.failures.is_empty());
    let warnings = failing_first.flat_map(|(name, suite)| {
        let unreviewed =
            suite.unreviewed.then(|| titled("warning", &format!("{name}: {}", words::UNREVIEWED)));
        let fixture = fixture_from(root, suite);
        let faults = suite.faults().into_iter().filter(|fault| !fault.known);
        unreviewed.into_iter().chain(faults.map(move |fault| at_fault(name, &fixture, &fault)))
    });
    let notices =
        results.against.iter().flat_map(words::history_notes).map(|it| titled("notice", &it));
    [limited("error", errors), limited("warning", warnings), limited("notice", notices)].concat()
}

fn fixture_from(root: &Path, suite: &SuiteResult) -> RelativePathBuf {
    let absolute = |path: &Path| files::real_path(path).ok();
    (absolute(Path::new(&suite.fixture)).zip(absolute(root)))
        .and_then(|(fixture, root)| fixture.relative_to(root).ok())
        .unwrap_or_default()
}

fn at_fault(suite: &str, fixture: &RelativePathBuf, fault: &Fault) -> String {
    let file = fault.sighting.file.as_ref().map(|it| fixture.join_normalized(it.as_str()));
    let line = fault.sighting.line.map(|line| ("line", line.to_string()));
    let properties =
        [file.map(|file| ("file", file.into_string())), line, Some(("title", suite.to_owned()))];
    command("warning", &properties.into_iter().flatten().collect_vec(), &words::fault(fault))
}
