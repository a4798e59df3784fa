//! Writes JUnit XML.

use std::io;

use itertools::Itertools;
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use crate::text::printable;

pub(super) struct TestSuite {
    pub name: String,
    pub seconds: f64,
    pub cases: Vec<Case>,
    pub output: String,
}

pub(super) struct Case {
    pub name: String,
    /// `failure`, `error` or `skipped`, and its message.
    pub problem: Option<(&'static str, String)>,
}

pub(super) fn document(suites: &[TestSuite]) -> io::Result<String> {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = writer.create_element("testsuites").with_attribute(("name", "assay"));
    root.write_inner_content(|writer| suites.iter().try_for_each(|suite| suite.write(writer)))?;
    Ok(String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n")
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
