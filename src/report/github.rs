//! Workflow commands, which GitHub shows beside the code.

use itertools::Itertools;

use crate::text::{printable, without_url_paths};

pub(super) fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let data =
        |text: &str| text.lines().map(|line| printable(line).replace('%', "%25")).join("%0A");
    let property = |(key, value): &(&str, String)| {
        format!("{key}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    format!(
        "::{level} {}::{}\n",
        properties.iter().map(property).format(","),
        data(&without_url_paths(message))
    )
}

/// GitHub shows only so many annotations of one level for each step.
const MAX_ANNOTATIONS: usize = 10;

/// The commands of one level. Where there are too many, the last one that is shown counts the rest.
pub(super) fn limited(level: &str, commands: impl Iterator<Item = String>) -> String {
    let mut commands = commands.collect_vec();
    if commands.len() > MAX_ANNOTATIONS {
        let rest = commands.split_off(MAX_ANNOTATIONS - 1).len();
        let title = ("title", "Assay".to_owned());
        commands.push(command(level, &[title], &format!("and {rest} more, which are in the log")));
    }
    commands.concat()
}

/// Text for the log, in which no scanned name can pass for a command.
pub(super) fn inert(text: &str) -> String {
    let line = |line: &str| {
        let guard = if line.trim_start().starts_with("::") { ">" } else { "" };
        format!("{guard}{}", line.replace("##[", r"##\["))
    };
    text.split_inclusive('\n').map(line).collect()
}
