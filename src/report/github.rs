//! Workflow commands, which GitHub shows beside the code.

use itertools::Itertools;

use crate::text::printable;

pub(super) fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let data =
        |text: &str| text.lines().map(|line| printable(line).replace('%', "%25")).join("%0A");
    let property = |(key, value): &(&str, String)| {
        format!("{key}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    format!("::{level} {}::{}\n", properties.iter().map(property).format(","), data(message))
}
