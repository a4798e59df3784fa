//! The outcome of an architecture check, for terminals and CI systems.

mod codeclimate;
mod explanation;
mod github;
mod junit;
mod markdown;
mod mermaid;
mod sarif;
mod table;

use std::{fmt, path::Path};

use relative_path::PathExt;

pub use self::explanation::explanation;
use crate::{
    arch::{Outcome, Strictness},
    facts::{Finding, FindingKind},
    files::pretty_json,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Sarif,
    Github,
    Codeclimate,
    Junit,
    Markdown,
    Mermaid,
}

/// An outcome, and what decides how it is shown.
pub struct Report<'a> {
    pub outcome: &'a Outcome,
    pub strictness: Strictness,
    /// The scanned folder, and the folder around it that paths start at. Both are absolute.
    pub root: &'a Path,
    pub origin: &'a Path,
}

/// The rule under which CI formats show why a run could not be judged.
const OBSTACLE_RULE: &str = "not-checked";

impl Report<'_> {
    pub fn render(&self, format: Format) -> anyhow::Result<String> {
        Ok(match format {
            Format::Table => table::render(self),
            Format::Json => pretty_json(self.outcome),
            Format::Sarif => pretty_json(&sarif::render(self)),
            Format::Github => github::render(self),
            Format::Codeclimate => pretty_json(&codeclimate::render(self)),
            Format::Junit => junit::render(self)?,
            Format::Markdown => markdown::render(self),
            Format::Mermaid => mermaid::render(self.outcome),
        })
    }

    /// The file and line to show a finding at. One without a file is shown at the rule file.
    fn place_of(&self, finding: &Finding) -> Location {
        match finding.source.as_ref().filter(|source| !source.file.is_empty()) {
            Some(source) => {
                self.place(source.line_file.as_ref().unwrap_or(&source.file), source.line)
            }
            None => self.place(&self.outcome.config_file, None),
        }
    }

    fn place(&self, file: &str, line: Option<u32>) -> Location {
        let path = self.root.join(file);
        let inside = path.starts_with(self.origin).then(|| path.relative_to(self.origin).ok());
        let file =
            inside.flatten().map_or_else(|| file.to_owned(), |it| it.normalize().into_string());
        Location { file, line }
    }

    fn level(&self, finding: &Finding) -> Level {
        match finding.kind {
            _ if self.strictness.fails(finding) => Level::Error,
            FindingKind::Skipped | FindingKind::Allowed => Level::Note,
            _ => Level::Warning,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Level {
    /// The finding causes an exit code other than 0.
    Error,
    Warning,
    Note,
}

/// An allowed finding has no rule, so its kind stands in.
fn rule_name(finding: &Finding) -> &'static str {
    finding.rule.map_or(finding.kind.into(), Into::into)
}

/// The message, with the edge type that tells it from its siblings.
fn message(finding: &Finding) -> String {
    match &finding.edge_type {
        Some(edge_type) => format!("{} [{edge_type}]", finding.message),
        None => finding.message.clone(),
    }
}

/// A file as seen from the checkout, and a line.
struct Location {
    file: String,
    line: Option<u32>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}
