//! Results as JUnit XML, with a test case for each floor.

use std::io;

use itertools::Itertools;

use super::words;
use crate::{
    eval::{Results, SuiteResult},
    report::junit::{Case, TestSuite, document},
};

pub fn junit(results: &Results) -> io::Result<String> {
    let mut suites = results.scorers.iter().map(|(name, suite)| scored(name, suite)).collect_vec();
    let unscored = |name: &str, cases| TestSuite {
        name: name.to_owned(),
        seconds: 0.0,
        cases,
        output: String::new(),
    };
    for error in &results.scan_errors {
        let case =
            Case { name: "scan".to_owned(), problem: Some(("error", error.message.clone())) };
        suites.push(unscored(&error.suite, vec![case]));
    }
    if let Some(history) = &results.against {
        let failures = history.unexplained().join("\n");
        let problem = (!failures.is_empty()).then_some(("failure", failures));
        suites.push(unscored(
            "against",
            vec![Case { name: "nothing was weakened".to_owned(), problem }],
        ));
    }
    document(&suites)
}

fn scored(name: &str, suite: &SuiteResult) -> TestSuite {
    let floors = suite.checks.iter().map(|check| Case {
        name: format!("{}: {} {}", check.scope, check.kind, check.metric),
        problem: (!check.ok).then(|| ("failure", check.to_string())),
    });
    // A suite lists its failed checks first.
    let others = suite.failures.iter().skip(suite.checks.iter().filter(|check| !check.ok).count());
    let others = others.map(|it| Case { name: it.clone(), problem: Some(("failure", it.clone())) });
    let faults = suite.faults().iter().map(words::fault).collect_vec();
    TestSuite {
        name: if suite.unreviewed {
            format!("{name} (unreviewed labels)")
        } else {
            name.to_owned()
        },
        seconds: suite.seconds,
        cases: floors.chain(others).collect(),
        output: faults.into_iter().chain(suite.flips.iter().flatten().map(words::flip)).join("\n"),
    }
}
