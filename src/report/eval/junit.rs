//! Results as JUnit XML, with a test case for each floor.

use std::io;

use itertools::Itertools;
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use super::words;
use crate::{
    eval::{Results, SuiteResult},
    report::text::printable,
};

struct TestSuite {
    name: String,
    seconds: f64,
    cases: Vec<Case>,
    output: String,
}

struct Case {
    name: String,
    /// `failure` or `error`, and its message.
    problem: Option<(&'static str, String)>,
}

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
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = writer.create_element("testsuites").with_attribute(("name", "assay"));
    root.write_inner_content(|writer| suites.iter().try_for_each(|suite| suite.write(writer)))?;
    Ok(String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n")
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

impl TestSuite {
    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let name = xml_text(&self.name);
        let count =
            |kind| self.cases.iter().flat_map(|it| &it.problem).filter(|it| it.0 == kind).count();
        let element = writer.create_element("testsuite").with_attributes([
            ("name", name.as_str()),
            ("tests", &self.cases.len().to_string()),
            ("failures", &count("failure").to_string()),
            ("errors", &count("error").to_string()),
            ("time", &format!("{:.3}", self.seconds)),
        ]);
        element.write_inner_content(|writer| {
            self.cases.iter().try_for_each(|case| case.write(&name, writer))?;
            if !self.output.is_empty() {
                let output = xml_text(&self.output);
                writer.create_element("system-out").write_text_content(BytesText::new(&output))?;
            }
            Ok(())
        })?;
        Ok(())
    }
}

impl Case {
    fn write(&self, suite: &str, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let name = xml_text(&self.name);
        let element = writer
            .create_element("testcase")
            .with_attributes([("classname", suite), ("name", &name)]);
        let Some((kind, message)) = &self.problem else { return element.write_empty().map(drop) };
        let message = xml_text(message);
        element.write_inner_content(|writer| {
            let summary = ("message", message.lines().next().unwrap_or_default());
            let problem = writer.create_element(*kind).with_attribute(summary);
            problem.write_text_content(BytesText::new(&message)).map(drop)
        })?;
        Ok(())
    }
}

/// XML has no way to write control characters, or the last two code points of the first plane.
fn xml_text(text: &str) -> String {
    text.lines().map(printable).join("\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
