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
    let unscored = |name: &str, case, output| TestSuite {
        name: name.to_owned(),
        seconds: 0.0,
        cases: vec![case],
        output,
    };
    for error in &results.scan_errors {
        let case =
            Case { name: "scan".to_owned(), problem: Some(("error", error.message.clone())) };
        suites.push(unscored(&error.suite, case, String::new()));
    }
    if let Some(history) = &results.against {
        let failures = history.unexplained().join("\n");
        let problem = (!failures.is_empty()).then_some(("failure", failures));
        let case = Case { name: "nothing was weakened".to_owned(), problem };
        suites.push(unscored("against", case, words::history_notes(history).join("\n")));
    }
    // Without this, a failure that belongs to no suite would leave the report green.
    let shows_a_problem = suites.iter().flat_map(|it| &it.cases).any(|case| case.problem.is_some());
    if !results.ok && !shows_a_problem {
        let problem = Some(("failure", results.failures.join("\n")));
        suites.push(unscored(
            "run",
            Case { name: "nothing else failed".to_owned(), problem },
            String::new(),
        ));
    }
    for suite in suites.iter_mut().filter(|_| results.extractor.is_some()) {
        suite.output = format!("{}\n{}", words::extractor(results), suite.output);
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
    let counts = format!(
        "Faults: {}. Facts not scored: {}.",
        words::fault_count(suite),
        words::unscored(suite)
    );
    let faults = suite.faults();
    let faults = faults.iter().filter(|fault| !fault.known).map(words::fault);
    let flips = suite.flips.iter().flatten().map(words::flip);
    TestSuite {
        name: if suite.unreviewed {
            format!("{name} (unreviewed labels)")
        } else {
            name.to_owned()
        },
        seconds: suite.seconds,
        cases: floors.chain(others).collect(),
        output: words::remarks(suite).chain([counts]).chain(faults).chain(flips).join("\n"),
    }
}
