//! An extractor with the name that reports and records know it by.

use super::Extractor;

/// The name of Assay's own extractor.
const OWN: &str = "assay";

/// A command is never its name, since it may hold a secret or a path of one machine.
const UNNAMED: &str = "(unnamed)";

#[derive(Clone)]
pub struct Tool {
    pub name: String,
    pub extractor: Extractor,
}

impl Default for Tool {
    fn default() -> Self {
        Self { name: OWN.to_owned(), extractor: Extractor::Own }
    }
}

impl Tool {
    /// Reads `assay`, `COMMAND` or `NAME=COMMAND`.
    pub fn parse(argument: &str) -> anyhow::Result<Self> {
        if argument.trim() == OWN {
            return Ok(Self::default());
        }
        let is_name = |name: &str| {
            let is_path = name.starts_with(['.', '/']);
            !name.is_empty()
                && !is_path
                && !name.contains(|it: char| it.is_whitespace() || "'\"".contains(it))
        };
        let named = argument.split_once('=').filter(|(name, _)| is_name(name));
        let (name, command) = named.unwrap_or((UNNAMED, argument));
        Ok(Self { name: name.to_owned(), extractor: Extractor::command(command)? })
    }

    pub fn is_named(&self) -> bool {
        self.name != UNNAMED
    }

    /// What to type so that a run has the tool of that name.
    pub(super) fn how_to_choose(name: &str) -> String {
        match name {
            OWN => "leave out --extractor".to_owned(),
            UNNAMED => "pass --extractor 'COMMAND {}'".to_owned(),
            _ => format!("pass --extractor {name}='COMMAND {{}}'"),
        }
    }
}
